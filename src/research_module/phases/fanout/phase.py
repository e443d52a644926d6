"""The Fan-out phase: confirm, canary, rounds of parallel tasks, and the registries."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from research_module.contracts.base import Artifact, Slot
from research_module.contracts.layout import BRIEF, BRIEFINGS, COVERAGE, PLAN
from research_module.contracts.plan import SubQuestion
from research_module.contracts.settings import RunSettings
from research_module.contracts.steps import Run, Step, StopRequested
from research_module.gather.gatherer import Gatherer
from research_module.gather.holdings import held_ids, holding_slots
from research_module.gather.viewing import remove_other_views
from research_module.phases.fanout.canary import CANARY, send_canary
from research_module.phases.fanout.edits import current_briefings
from research_module.phases.fanout.ledger import Ledger
from research_module.phases.fanout.loop import Judges, Loop
from research_module.phases.fanout.outcome import hand_on, why_no_evidence
from research_module.phases.fanout.tasks import Tasks
from research_module.text.counting import counted


class Confirmation(Artifact):
    artifact_kind = "confirmation"

    ceiling_usd: float


_CONFIRMATION = Slot("02-dossier/confirmation.json", Confirmation)


@dataclass(frozen=True, kw_only=True)
class FanoutPhase:
    settings: RunSettings
    gatherer: Gatherer
    judges: Judges
    canaries: Sequence[str]  # researchers, the cheapest first
    ceiling_usd: float  # of the rest of the run

    async def __call__(self, run: Run) -> None:
        if self.ceiling_usd:
            work = partial(_confirm, run, self.ceiling_usd)
            await run.step("confirm", _CONFIRMATION, work, title="Confirm the spending")
        drafted = run.read(BRIEFINGS).briefings if run.has(BRIEFINGS) else []
        briefings = current_briefings(run.read(PLAN).questions, drafted)
        questions = [briefing.question for briefing in briefings]
        ledger = Ledger([BRIEF, PLAN, *([BRIEFINGS] if drafted else []), *holding_slots(run)])
        tasks = Tasks(
            run=run,
            settings=self.settings,
            gatherer=self.gatherer,
            ledger=ledger,
            briefings={briefing.question.id: briefing for briefing in briefings},
        )
        if self.settings.canary_first:
            await self._probe_the_web(run, tasks, questions)

        loop = Loop(tasks, self.judges)
        # With no web to probe, the first task is the canary.
        first_alone = self.settings.canary_first and tasks.canary is None
        last = await loop.go_round(questions, first_alone=first_alone)
        if not ledger.evidence:
            raise why_no_evidence(run, self.settings, ledger)
        if last.stop_reason != "limit":
            await loop.challenge()
        remove_other_views(run.root, "02-dossier", tasks.names)
        work = partial(hand_on, run, self.settings, ledger, last)
        await run.step("coverage", COVERAGE, work, inputs=ledger.slots, title="Merge the evidence")

    async def _probe_the_web(
        self, run: Run, tasks: Tasks, questions: Sequence[SubQuestion]
    ) -> None:
        question = next(filter(tasks.goes_to_the_web, questions), None)
        if self.gatherer.web is None or question is None:
            return
        assignment = tasks.assignment(question, new_sources=1)
        work = partial(send_canary, run, self.gatherer.web, self.canaries, assignment)
        inputs = list(tasks.ledger.slots)
        tasks.canary = await run.step("canary", CANARY, work, inputs=inputs, title="Canary")
        tasks.ledger.slots.append(CANARY)
        if tasks.canary.passed_by is None and not held_ids(run):
            raise why_no_evidence(run, self.settings, tasks.ledger)


async def _confirm(run: Run, ceiling: float, step: Step) -> Confirmation:
    context = (
        f"The plan has {counted(len(run.read(PLAN).questions), 'question')}. "
        f"Researching and writing is estimated at no more than ${ceiling:,.2f}, and usually costs "
        f"far less. The cap is ${run.budget_cap_usd:,.2f}, of which ${run.spent_usd:,.2f} is spent."
    )
    if await step.ask("Go on?", default="yes", context=context, yes_no=True) == "no":
        raise StopRequested
    step.summarise(f"at most ${min(ceiling, run.budget_cap_usd):,.2f}")
    return Confirmation(ceiling_usd=float(ceiling))
