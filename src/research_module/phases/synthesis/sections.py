"""Reads and rewrites a draft statement by statement."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import count

from research_module.contracts.evidence import Claim
from research_module.contracts.report import ReportBlock, Section, Statement
from research_module.text.sentences import count_words


def statements_of(sections: Iterable[Section]) -> list[Statement]:
    return [statement for section in sections for statement in section.statements()]


def claim_ids_in(sections: Iterable[Section]) -> list[str]:
    """Those stated, in order. A premise is not stated by the inference that rests on it."""
    stated = (statement for statement in statements_of(sections) if not statement.inferred)
    return list(dict.fromkeys(each for statement in stated for each in statement.claim_ids))


def words_in(sections: Iterable[Section]) -> int:
    return sum(count_words(" ".join(s.cells) or s.text) for s in statements_of(sections))


def stated(claim: Claim) -> Statement:
    return Statement(text=claim.text, claim_ids=[claim.id])


def table_row(header: Sequence[str], cells: Sequence[str], claim_ids: Sequence[str]) -> Statement:
    """Its text gives each cell with its header, so that the gate can read it as a sentence."""
    pairs = zip(map(_uncapitalised, header[1:]), cells[1:], strict=True)
    text = f"{cells[0]}: " + "; ".join(f"{name}: {cell}" for name, cell in pairs if cell)
    return Statement(text=text, claim_ids=list(claim_ids), cells=list(cells))


def _uncapitalised(name: str) -> str:
    """Headers are checked apart. Mid-sentence, the gate would take their capital for a name's."""
    return name[0].lower() + name[1:] if name.partition(" ")[0].istitle() else name


def paragraph(statements: Sequence[Statement]) -> ReportBlock:
    return ReportBlock(kind="paragraph", statements=list(statements))


def rewritten(
    sections: Sequence[Section], changes: Mapping[int, Sequence[Statement]]
) -> list[Section]:
    """Statements, counted from 0 through all sections, give way to their `changes`.

    A sentence cannot stand in a table or in code, so it follows the block. What is left empty goes.
    """
    position = count()

    def rewrite(block: ReportBlock) -> list[ReportBlock]:
        inside: list[Statement] = []
        after: list[Statement] = []
        for old in block.statements:
            for new in changes.get(next(position), [old]):
                fits = block.kind in ("paragraph", "list") or new == old
                (inside if fits else after).append(new)
        blocks = [block.model_copy(update={"statements": inside}), paragraph(after)]
        return [each for each in blocks if each.statements]

    edited = [
        section.model_copy(update={"blocks": [b for old in section.blocks for b in rewrite(old)]})
        for section in sections
    ]
    return [section for section in edited if section.blocks]


def with_tables_joined(blocks: Iterable[ReportBlock]) -> list[ReportBlock]:
    """A table that directly follows one with the same columns continues it."""
    joined: list[ReportBlock] = []
    for block in blocks:
        last = joined[-1] if joined else None
        is_table = block.kind == "table" and not block.label
        if last and is_table and (last.kind, last.header) == (block.kind, block.header):
            rows = [*last.statements, *block.statements]
            joined[-1] = last.model_copy(update={"statements": rows})
        else:
            joined.append(block)
    return joined
