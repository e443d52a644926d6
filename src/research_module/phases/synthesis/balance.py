"""What code adds to any writer's draft: an opening, caveats, both sides, and a length limit."""

from collections.abc import Iterator, Sequence

from research_module.contracts.evidence import Conflict, Evidence
from research_module.contracts.report import ReportBlock, Section, Statement
from research_module.phases.synthesis.desk import Desk
from research_module.phases.synthesis.sections import (
    claim_ids_in,
    rewritten,
    stated,
    statements_of,
    with_tables_joined,
    words_in,
)

_SHARE_FOR_DISAGREEMENTS = 1 / 3


def balanced(sections: Sequence[Section], desk: Desk) -> list[Section]:
    """Adds only checked claims, word for word, so the result needs no further check."""
    body = _without_repeats(_with_an_answer(sections))
    while True:
        whole = _with_disagreements(_with_caveats(body, desk), desk)
        if words_in(whole) <= desk.settings.words or len(statements_of(body)) <= 1:
            return [_with_rows_in_tables(section, desk) for section in whole]
        body = rewritten(body, {_most_dispensable(body): []})


def conflicts_of(desk: Desk) -> list[Conflict]:
    """One per pair of claims. What code found outranks what the writer noticed."""
    by_pair: dict[frozenset[str], Conflict] = {}
    for conflict in (*desk.ledger.conflicts, *desk.draft.conflicts):
        by_pair.setdefault(frozenset((conflict.claim_id, conflict.other_claim_id)), conflict)
    return list(by_pair.values())


def _with_an_answer(sections: Sequence[Section]) -> list[Section]:
    """When the opening failed its check, the first finding takes its place."""
    if not sections or any(section.role == "answer" for section in sections):
        return list(sections)
    first = sections[0].blocks[0]
    block = first.model_copy(update={"statements": first.statements[:1]})
    return [Section(role="answer", blocks=[block]), *rewritten(sections, {0: []})]


def _without_repeats(sections: Sequence[Section]) -> list[Section]:
    """The answer and the findings are written apart, and may hit on the same sentence."""
    first: dict[tuple[str, ...], int] = {}
    repeats = [
        index
        for index, statement in enumerate(statements_of(sections))
        if first.setdefault((statement.text, *statement.claim_ids), index) != index
    ]
    return rewritten(sections, dict.fromkeys(repeats, ()))


def _with_rows_in_tables(section: Section, desk: Desk) -> Section:
    """A table row that is quoted amid prose would mean nothing without its header."""
    if section.role == "disagreements":
        return section

    def row_behind(statement: Statement) -> Evidence | None:
        return desk.dossier.row_quoted(desk.claims[statement.claim_ids[0]], statement.text)

    def header(statement: Statement) -> tuple[str, ...]:
        return tuple(row.table_header) if (row := row_behind(statement)) else ()

    def split(block: ReportBlock) -> Iterator[ReportBlock]:
        for number, columns in enumerate(dict.fromkeys(map(header, block.statements))):
            statements = [each for each in block.statements if header(each) == columns]
            if columns:
                rows = [(s, row) for s in statements if (row := row_behind(s))]
                statements = [s.model_copy(update={"cells": row.cells}) for s, row in rows]
            kind, label = "table" if columns else block.kind, "" if number else block.label
            yield ReportBlock(kind=kind, statements=statements, label=label, header=list(columns))

    blocks = [b for old in section.blocks for b in ([old] if old.kind == "table" else split(old))]
    return section.model_copy(update={"blocks": with_tables_joined(blocks)})


def _with_caveats(sections: Sequence[Section], desk: Desk) -> list[Section]:
    """A figure is followed by its caveat, unless that section gives the caveat already."""
    caveats = [conflict for conflict in conflicts_of(desk) if conflict.kind == "caveat"]
    qualified: list[Section] = []
    for section in sections:
        shown = set(claim_ids_in([section]))
        changes: dict[int, list[Statement]] = {}
        for index, statement in enumerate(section.statements()):
            for caveat in () if statement.inferred else caveats:
                if caveat.claim_id in statement.claim_ids and caveat.other_claim_id not in shown:
                    shown.add(caveat.other_claim_id)
                    added = stated(desk.claims[caveat.other_claim_id])
                    changes.setdefault(index, [statement]).append(added)
        qualified += rewritten([section], changes)
    return qualified


def _with_disagreements(sections: Sequence[Section], desk: Desk) -> list[Section]:
    clashes = _clashes(sections, desk)
    if not clashes.blocks:
        return list(sections)
    sides = {side.text for side in clashes.statements()}
    kept: list[Section] = []
    for section in sections:
        said = enumerate(section.statements()) if section.role == "findings" else ()
        kept += rewritten([section], {i: [] for i, s in said if s.text in sides and not s.cells})
    plan_at = next((i for i, section in enumerate(kept) if section.role == "plan"), len(kept))
    return [*kept[:plan_at], clashes, *kept[plan_at:]]


def _clashes(sections: Sequence[Section], desk: Desk) -> Section:
    """Both sides of each contradiction that touches the report, the earliest mentioned first."""
    contradictions = [c for c in conflicts_of(desk) if c.kind == "contradiction"]
    pairs = [(conflict.claim_id, conflict.other_claim_id) for conflict in contradictions]
    touching = dict.fromkeys(p for shown in claim_ids_in(sections) for p in pairs if shown in p)
    section = Section(role="disagreements", blocks=[])
    listed: set[str] = set()
    for pair in touching:
        if listed.issuperset(pair):
            continue
        block = ReportBlock(kind="list", statements=[stated(desk.claims[each]) for each in pair])
        longer = section.model_copy(update={"blocks": [*section.blocks, block]})
        if section.blocks and words_in([longer]) > desk.settings.words * _SHARE_FOR_DISAGREEMENTS:
            break
        section = longer
        listed.update(pair)
    return section


def _most_dispensable(sections: Sequence[Section]) -> int:
    """The position of the last statement of the longest section. The answer goes last."""

    def dispensability(index: int) -> tuple[bool, bool, int, int]:
        section = sections[index]
        return len(section.statements()) > 1, section.role != "answer", words_in([section]), index

    chosen = max(range(len(sections)), key=dispensability)
    return len(statements_of(sections[: chosen + 1])) - 1
