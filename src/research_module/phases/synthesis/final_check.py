"""The gate runs last, over all that a reader will see."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from research_module.contracts.report import Rejected, Section, Statement
from research_module.contracts.steps import Step
from research_module.contracts.web import Scholar
from research_module.evidence.inference import check_inference
from research_module.evidence.retractions import blocked_by_retraction, check_retractions
from research_module.phases.synthesis.artifacts import CheckedDraft
from research_module.phases.synthesis.balance import balanced
from research_module.phases.synthesis.desk import Desk
from research_module.phases.synthesis.examiner import Examiner, Exhibit, Outcome, uncited
from research_module.phases.synthesis.labels import with_checked_labels
from research_module.phases.synthesis.sections import rewritten, stated, statements_of
from research_module.phases.synthesis.verification import (
    nothing_to_report,
    retracted,
    summarise_checks,
)


@dataclass(frozen=True)
class FinalCheck:
    examiner: Examiner
    scholar: Scholar | None

    async def __call__(self, desk: Desk) -> Desk:
        checked, after = await desk.step(
            "checked_draft", CheckedDraft, lambda s: self._check(s, desk), "Checking the report"
        )
        rejected = list(dict.fromkeys([*desk.ledger.rejected, *checked.rejected]))
        if not checked.draft.sections:
            raise nothing_to_report(rejected)
        sources = {**desk.dossier.sources, **{source.id: source for source in checked.sources}}
        return replace(
            after,
            draft=checked.draft,
            ledger=desk.ledger.model_copy(update={"rejected": rejected}),
            dossier=replace(desk.dossier, sources=sources),
        )

    async def _check(self, step: Step, desk: Desk) -> CheckedDraft:
        draft, bad_labels = with_checked_labels(desk.draft, desk)
        statements = statements_of(draft.sections)
        outcomes = await self._examine(step, desk, statements)
        failed = [o.rejected(desk.dossier) for o in outcomes.values() if not o.passed]
        sections = rewritten(draft.sections, _changes(desk, statements, outcomes))
        sections = balanced(sections, desk)

        cited = [desk.claims[each] for s in statements_of(sections) for each in s.claim_ids]
        sources = await check_retractions(
            step, self.scholar, desk.dossier.sources_of(cited), "final"
        )
        current = replace(desk.dossier, sources={source.id: source for source in sources})
        sections, blocked = _without_retracted(sections, replace(desk, dossier=current))

        rejected = [*failed, *blocked]
        summarise_checks(step, len(statements_of(sections)), rejected)
        draft = draft.model_copy(update={"sections": sections})
        return CheckedDraft(
            draft=draft, rejected=rejected, rejected_labels=bad_labels, sources=sources
        )

    async def _examine(
        self, step: Step, desk: Desk, statements: Sequence[Statement]
    ) -> dict[int, Outcome]:
        """By position. A statement that is a checked claim, word for word, needs no outcome."""
        outcomes: dict[int, Outcome] = {}
        inferences: dict[int, Statement] = {}
        exhibits: dict[int, Exhibit] = {}
        for index, statement in enumerate(statements):
            if not statement.claim_ids:
                outcomes[index] = uncited(statement.text)
            elif statement.inferred:
                inferences[index] = statement
            elif [statement.text] != [desk.claims[each].text for each in statement.claim_ids]:
                exhibits[index] = _exhibit(statement, desk)
        examined, reasoned = await asyncio.gather(
            self.examiner.examine(step, desk.dossier, list(exhibits.values())),
            self._examine_inferences(step, desk, list(inferences.values())),
        )
        outcomes.update(zip([*exhibits, *inferences], [*examined, *reasoned], strict=True))
        return dict(sorted(outcomes.items()))

    async def _examine_inferences(
        self, step: Step, desk: Desk, inferences: Sequence[Statement]
    ) -> list[Outcome]:
        outcomes = [_inference_outcome(statement, desk) for statement in inferences]
        failed = [index for index, outcome in enumerate(outcomes) if not outcome.passed]
        wording = await self.examiner.repair(step, [outcomes[index] for index in failed])
        for at, text in wording.items():
            repaired = inferences[failed[at]].model_copy(update={"text": text})
            if (outcome := _inference_outcome(repaired, desk)).passed:
                outcomes[failed[at]] = outcome
        return outcomes


def _exhibit(statement: Statement, desk: Desk) -> Exhibit:
    evidence = desk.dossier.evidence_for(desk.claims[each] for each in statement.claim_ids)
    quoted = any(statement.text == item.quote for item in evidence[:1])
    return Exhibit(statement.text, evidence, quoted, repairable=not statement.cells)


def _inference_outcome(statement: Statement, desk: Desk) -> Outcome:
    premises = [desk.claims[each].text for each in statement.claim_ids]
    known = [*premises, *desk.dossier.own_words]
    ruling = check_inference(statement.text, known, desk.dossier.brief.language)
    return Outcome(_exhibit(statement, desk), ruling)


def _changes(
    desk: Desk, statements: Sequence[Statement], outcomes: Mapping[int, Outcome]
) -> dict[int, list[Statement]]:
    """Repairs are taken in, and a failed sentence gives way to the checked claims behind it."""
    failed = {index for index, outcome in outcomes.items() if not outcome.passed}
    standing = (s for i, s in enumerate(statements) if i not in failed and not s.inferred)
    shown = {each for statement in standing for each in statement.claim_ids}
    changes: dict[int, list[Statement]] = {}
    for index, outcome in outcomes.items():
        statement = statements[index]
        if outcome.passed:
            changes[index] = [statement.model_copy(update={"text": outcome.exhibit.text})]
            continue
        missing = [] if statement.inferred else [c for c in statement.claim_ids if c not in shown]
        changes[index] = [stated(desk.claims[each]) for each in missing]
        shown.update(missing)
    return changes


def _without_retracted(
    sections: Sequence[Section], desk: Desk
) -> tuple[list[Section], list[Rejected]]:
    blocked: dict[int, Rejected] = {}
    for index, statement in enumerate(statements_of(sections)):
        sources = desk.dossier.sources_of(desk.claims[each] for each in statement.claim_ids)
        if reason := blocked_by_retraction(statement.text, sources):
            blocked[index] = retracted(_exhibit(statement, desk), reason).rejected(desk.dossier)
    return rewritten(sections, dict.fromkeys(blocked, ())), list(blocked.values())
