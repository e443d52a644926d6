"""The Scoper phase: pin what the user gave, then lock a brief."""

from dataclasses import dataclass
from functools import partial

from research_module.contracts.base import Artifact, Slot
from research_module.contracts.brief import ResearchBriefV1
from research_module.contracts.layout import BRIEF, BRIEF_VIEW, LIBRARY, PAGES, PRIOR, RECALLED
from research_module.contracts.library import Library
from research_module.contracts.settings import DEPTH_BOUNDS, RunSettings
from research_module.contracts.steps import Run, Step
from research_module.phases.scoper.intake import Intake
from research_module.phases.scoper.prior import take_over
from research_module.phases.scoper.situation import Scoper, Situation
from research_module.phases.scoper.views import render_brief
from research_module.text.counting import counted


class Attendance(Artifact):
    """Stored, so that an interview resumed without a terminal keeps the answers it has."""

    artifact_kind = "attendance"

    attended: bool


_ATTENDANCE = Slot("00-scoper/attendance.json", Attendance)


@dataclass(frozen=True)
class ScoperPhase:
    settings: RunSettings
    intake: Intake
    scoper: Scoper

    async def __call__(self, run: Run) -> None:
        await run.step("library", LIBRARY, partial(self._pin, run), title="Read the sources")
        if self.settings.from_run:
            work = partial(take_over, run, self.settings.from_run)
            await run.step("prior", PRIOR, work, inputs=[LIBRARY], title="Take over the prior run")
        if self.intake.recall:
            work = partial(self.intake.recall.pin, run)
            await run.step("vault", RECALLED, work, title="Look in the vault")
        if self.settings.urls:
            work = partial(self.intake.read_pages, run)
            await run.step("pages", PAGES, work, title="Read the named pages")
        inputs = [PRIOR] if run.has(PRIOR) else []
        work = partial(self._scope, run)
        await run.step("brief", BRIEF, work, inputs=inputs, title="Scope the question")
        await run.view(BRIEF_VIEW, lambda: render_brief(run.read(BRIEF)), inputs=[BRIEF])

    async def _pin(self, run: Run, step: Step) -> Library:
        step.write(_ATTENDANCE, Attendance(attended=run.interactive))
        return await self.intake.pin_library(run, step)

    async def _scope(self, run: Run, step: Step) -> ResearchBriefV1:
        situation = Situation(
            settings=self.settings,
            files=len(run.read(LIBRARY).files),
            prior=run.read(PRIOR).brief if run.has(PRIOR) else None,
            attended=run.read(_ATTENDANCE).attended,
        )
        brief = await self.scoper(run, step, situation)
        if depth := brief.suggested_depth:
            step.note(
                f"This looks like a simple question: --depth {depth} reads up to "
                f"{DEPTH_BOUNDS[depth].max_sources} sources and would probably do.",
                show=True,
            )
        step.summarise(counted(len(brief.key_questions), "key question"))
        return brief
