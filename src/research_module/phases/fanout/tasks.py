"""Runs a round's questions as parallel steps, each with its share of sources and researchers."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from research_module.contracts.base import Slot
from research_module.contracts.briefings import Briefing
from research_module.contracts.layout import BRIEF
from research_module.contracts.plan import SubQuestion
from research_module.contracts.settings import OWN_SEARCH, RunSettings
from research_module.contracts.steps import Run, Step
from research_module.gather.assignment import Assignment
from research_module.gather.findings import Findings, were_read
from research_module.gather.gatherer import Gatherer
from research_module.gather.proposals import label
from research_module.gather.skills import pinned_skills, skills_named
from research_module.phases.fanout import shares
from research_module.phases.fanout.canary import Canary
from research_module.phases.fanout.carrying import carry_over, prior_evidence
from research_module.phases.fanout.ledger import Ledger
from research_module.phases.fanout.views import render_dossier
from research_module.text.counting import counted


@dataclass(kw_only=True)
class Tasks:
    run: Run
    settings: RunSettings
    gatherer: Gatherer
    ledger: Ledger
    briefings: dict[str, Briefing]
    canary: Canary | None = None
    names: list[str] = field(default_factory=list[str])  # of the tasks in the ledger

    async def research(
        self,
        round_name: str,
        questions: Sequence[SubQuestion],
        allowance: int,
        *,
        first_alone: bool = False,
    ) -> None:
        """Tasks left without a share wait for the others, and then search what those found."""
        ceiling = len(self.ledger.sources_in_use) + allowance
        most = 2 * shares.fair_share(self.settings)
        waiting = [(f"{round_name}-{n:02}", q) for n, q in enumerate(questions, 1)]
        while waiting:
            left = ceiling - len(self.ledger.sources_in_use)
            size = 1 if first_alone else (left or len(waiting))
            split = shares.split(left, len(waiting), most)
            wave, waiting, first_alone = waiting[:size], waiting[size:], False
            assignments = self._assign([question for _, question in wave], split)
            await self._run_wave([name for name, _ in wave], assignments)

    def assignment(self, question: SubQuestion, new_sources: int) -> Assignment:
        briefing = self.briefings.get(question.id) or Briefing(question=question)
        first_try = question.id not in self.ledger.questions
        probed = self.canary and self.canary.question_id == question.id and first_try
        return Assignment(
            brief=self.run.read(BRIEF),
            question=question,
            new_sources=new_sources,
            known=self.ledger.sources_in_use,
            researchers=(),
            guidance=briefing.guidance,
            skills=skills_named(self._skill_names(question), pinned_skills(self.run).skills),
            lens_queries=briefing.lens_queries if question.important and first_try else {},
            leads=self.canary.leads if self.canary and probed else {},
        )

    def _skill_names(self, question: SubQuestion) -> list[str]:
        """A question that emerged from another is researched in the same way."""
        family = {entry.question.id: entry.question for entry in self.ledger.questions.values()}
        while not question.skills and question.parent_id in family:
            question = family.pop(question.parent_id)
        return question.skills

    def goes_to_the_web(self, question: SubQuestion) -> bool:
        return not (question.private or prior_evidence(self.run, question))

    def _assign(self, questions: Sequence[SubQuestion], split: Sequence[int]) -> list[Assignment]:
        researchers = self._working_researchers()
        outward = [question.id for question in questions if self.goes_to_the_web(question)]
        hands = dict(zip(outward, shares.deal(researchers, len(outward)), strict=True))
        assignments: list[Assignment] = []
        for question, share in zip(questions, split, strict=False):
            assignment, hand = self.assignment(question, share), hands.get(question.id, [])
            # Each lens has a query of its own, which only our own search can send.
            if hand and assignment.lens_queries and OWN_SEARCH in researchers:
                hand = list(dict.fromkeys([*hand, OWN_SEARCH]))
            assignments.append(replace(assignment, researchers=hand))
        return assignments

    def _working_researchers(self) -> list[str]:
        failed = self.ledger.failed_researchers.union(self.canary.failed if self.canary else ())
        vendors = list(self.gatherer.web.scout.vendors) if self.gatherer.web else []
        working = [name for name in vendors if name not in failed]
        wanted = OWN_SEARCH in self.settings.researchers or not working
        return [*working, OWN_SEARCH] if wanted and OWN_SEARCH not in failed else working

    async def _run_wave(self, names: Sequence[str], assignments: Sequence[Assignment]) -> None:
        inputs = list(self.ledger.slots)
        room = asyncio.Semaphore(self.settings.concurrency)

        async def run_task(name: str, assignment: Assignment) -> Findings:
            question = assignment.question
            async with room:
                return await self.run.step(
                    f"task-{name}",
                    _slot(name),
                    partial(self._work, name, assignment),
                    inputs=inputs,
                    title=label(question.heading or question.text),
                )

        results = await asyncio.gather(*map(run_task, names, assignments), return_exceptions=True)
        for name, result in zip(names, results, strict=True):
            if isinstance(result, BaseException):  # only now, so that its siblings are stored
                raise result
            self.ledger.record(_slot(name), result)
            self.names.append(name)

    async def _work(self, name: str, assignment: Assignment, step: Step) -> Findings:
        if carried := prior_evidence(self.run, assignment.question):
            found = await carry_over(self.run, step, self.gatherer, assignment, carried)
        else:
            found = await self.gatherer.gather(self.run, step, assignment)
        if not (found.evidence or found.failure):
            found = found.model_copy(update={"failure": self._why_unsearched(assignment)})
        step.write_view(f"02-dossier/{name}.md", render_dossier(found))
        passages, sources = len(found.evidence), len(were_read(found.sources))
        summary = f"{counted(passages, 'passage')} from {counted(sources, 'source')}"
        step.summarise(summary, evidence=passages, sources=sources)
        return found

    def _why_unsearched(self, assignment: Assignment) -> str:
        """A question that never got its search must not pass for one with no answer."""
        if not assignment.new_sources:
            return "The limit on sources left none for it (see --max-sources)"
        if self.canary and self.goes_to_the_web(assignment.question) and not assignment.researchers:
            return next(iter(self.canary.failed.values()), "Every researcher had failed")
        return ""


def _slot(name: str) -> Slot[Findings]:
    return Slot(f"02-dossier/tasks/{name}.json", Findings)
