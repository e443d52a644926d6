"""Four critics read the draft side by side, each for one kind of fault."""

from collections.abc import Iterator, Sequence
from itertools import count

from research_module.contracts.base import Artifact, Record
from research_module.contracts.models import Model
from research_module.contracts.report import Section, Statement
from research_module.contracts.steps import Step
from research_module.phases.synthesis.desk import Desk
from research_module.phases.synthesis.sections import claim_ids_in, statements_of
from research_module.phases.synthesis.studio.briefing import (
    ClaimSheet,
    assignment,
    clipped,
    instructions,
    lines,
)
from research_module.prompting.ask import Prompt, ask_in_batches
from research_module.prompting.fence import fence
from research_module.prompting.fitting import fitting_count
from research_module.prompting.replies import Reply
from research_module.text.counting import counted

CRITICS = ("coverage", "logic", "counter_evidence", "clarity")
_WEIGH_THE_EVIDENCE = ("coverage", "counter_evidence")
_MOST_FAULTS = 4
_MOST_UNUSED_CLAIMS = 5
_ITEM_TOKENS = 1500


class DraftFault(Reply):
    sentence: int
    problem: str
    claims: list[int]
    structural: bool


class DraftReview(Reply):
    faults: list[DraftFault]
    search: str


class Finding(Record):
    position: int | None  # of the statement, from 0; None when no small edit can mend it
    problem: str
    claim_ids: list[str] = []


class Critique(Artifact):
    artifact_kind = "critique"

    findings: list[Finding]
    search: str = ""  # for evidence that is missing


async def criticise(model: Model, desk: Desk, name: str, step: Step) -> Critique:
    sheet = ClaimSheet(desk)
    weighs = name in _WEIGH_THE_EVIDENCE
    prompt = Prompt(
        system=instructions("critic"),
        material=list(_numbered_draft(desk, sheet, with_unused=weighs)),
        task="\n".join([assignment(desk), *_scope(desk, name), instructions(f"critic_{name}")]),
        max_output_tokens=900,
        shared=True,
    )
    reviews = await ask_in_batches(step, model, prompt, DraftReview)
    total = len(statements_of(desk.draft.sections))
    findings = [
        Finding(
            position=f.sentence - 1 if 1 <= f.sentence <= total and not f.structural else None,
            problem=clipped(f.problem),
            claim_ids=sheet.ids(f.claims)[:_MOST_UNUSED_CLAIMS],
        )
        for review in reviews
        for f in review.faults[:_MOST_FAULTS]
    ]
    searches = [review.search for review in reviews if weighs and review.search.strip()]
    step.summarise(counted(len(findings), "finding"), findings=len(findings))
    return Critique(findings=findings, search=clipped(searches[0], 200) if searches else "")


def _scope(desk: Desk, name: str) -> list[str]:
    if name != "coverage":
        return []
    brief = desk.dossier.brief
    return [
        lines(
            key_questions=" ".join(brief.key_questions),
            success_criteria="; ".join(brief.success_criteria),
            all_sections="; ".join(section.heading for section in desk.outline.sections),
        )
    ]


def _numbered_draft(desk: Desk, sheet: ClaimSheet, *, with_unused: bool) -> Iterator[str]:
    numbers = count(1)
    used = set(claim_ids_in(desk.draft.sections))
    for section in desk.draft.sections:
        rest = [_line(next(numbers), statement, sheet) for statement in section.statements()]
        if with_unused:
            rest += [f"Unused: {sheet.line(each)}" for each in _unused(section, desk, used)]
        while rest:
            size = fitting_count(rest, _ITEM_TOKENS)
            yield fence("\n".join(rest[:size]), section=section.heading or section.role)
            rest = rest[size:]


def _line(number: int, statement: Statement, sheet: ClaimSheet) -> str:
    how = "inferred from " if statement.inferred else ""
    return f"S{number} {clipped(statement.text)} {how}{sheet.numbers(statement.claim_ids)}"


def _unused(section: Section, desk: Desk, used: set[str]) -> Sequence[str]:
    own = (claim for claim in desk.ledger.claims if claim.question_id in section.question_ids)
    return [claim.id for claim in own if claim.id not in used][:_MOST_UNUSED_CLAIMS]
