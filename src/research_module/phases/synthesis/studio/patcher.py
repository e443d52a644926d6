"""A model proposes edits for the findings; code decides which are small enough."""

from collections.abc import Sequence

from research_module.contracts.models import Model
from research_module.contracts.report import Statement
from research_module.contracts.steps import Step
from research_module.phases.synthesis.desk import Desk
from research_module.phases.synthesis.sections import statements_of
from research_module.phases.synthesis.studio.briefing import (
    CitedSentence,
    ClaimSheet,
    assignment,
    instructions,
    lines,
)
from research_module.phases.synthesis.studio.critics import Finding
from research_module.phases.synthesis.studio.patches import (
    MOST_CHANGED_WORDS,
    MOST_INSERTED_WORDS,
    Action,
    Edit,
    Patch,
    apply_edits,
)
from research_module.prompting.ask import Prompt, ask_in_batches
from research_module.prompting.fence import fence
from research_module.prompting.replies import Reply

_SENTENCES_PER_CALL = 12
_MOST_CLAIMS = 7


class SentenceEdit(CitedSentence):
    n: int
    action: Action


class SentenceEdits(Reply):
    edits: list[SentenceEdit]


async def patch(model: Model, desk: Desk, findings: Sequence[Finding], step: Step) -> Patch:
    sheet = ClaimSheet(desk)
    statements = statements_of(desk.draft.sections)
    named: dict[int, list[Finding]] = {}
    for finding in findings:
        if finding.position is not None:
            named.setdefault(finding.position, []).append(finding)
    prompt = Prompt(
        system=instructions(
            "patch", "house_rules", changed=MOST_CHANGED_WORDS, inserted=MOST_INSERTED_WORDS
        ),
        material=[_fenced(at, statements, named[at], sheet) for at in sorted(named)],
        task=assignment(desk),
    )
    replies = await ask_in_batches(
        step, model, prompt, SentenceEdits, most_items=_SENTENCES_PER_CALL
    )
    edits = [
        Edit(position=edit.n - 1, action=edit.action, statement=sheet.statement(edit))
        for reply in replies
        for edit in reply.edits
        if edit.action == "delete" or sheet.statements([edit])
    ]
    result = apply_edits(desk.draft, edits, named)
    unmended = {r.edit.position for r in result.refused} - {e.position for e in result.applied}
    structural = [f.problem for f in findings if f.position is None or f.position in unmended]
    return result.model_copy(update={"structural": structural})


def _fenced(
    position: int, statements: Sequence[Statement], findings: Sequence[Finding], sheet: ClaimSheet
) -> str:
    statement = statements[position]
    suggested = [each for finding in findings for each in finding.claim_ids]
    claim_ids = list(dict.fromkeys([*statement.claim_ids, *suggested]))[:_MOST_CLAIMS]
    case = lines(
        follows=statements[position - 1].text if position else "",
        sentence=statement.text,
        its_claims=str(sheet.numbers(statement.claim_ids)),
        inference="yes" if statement.inferred else "",
        fault=" ".join(finding.problem for finding in findings),
    )
    return fence(f"{case}\n{sheet.listing(claim_ids)}", n=position + 1)
