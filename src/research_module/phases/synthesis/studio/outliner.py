"""A model groups the questions into sections, and the sections into chapters."""

from collections.abc import Sequence
from dataclasses import dataclass

from research_module.contracts.calls import Caller
from research_module.contracts.models import Model
from research_module.contracts.report import OutlineSection
from research_module.phases.synthesis.desk import Desk
from research_module.phases.synthesis.shares import by_question
from research_module.phases.synthesis.studio.briefing import (
    attempt,
    clipped,
    instructions,
    lines,
    plain,
)
from research_module.prompting.ask import Prompt, ask
from research_module.prompting.fence import fence
from research_module.prompting.replies import Reply

_WORDS_PER_SECTION = 250
_SUMMARY_BYTES = 180


class PlannedSection(Reply):
    chapter: str
    heading: str
    questions: list[int]


class SectionPlan(Reply):
    sections: list[PlannedSection]


@dataclass(frozen=True)
class ModelOutliner:
    model: Model
    chapters: bool

    async def __call__(self, caller: Caller, desk: Desk) -> Sequence[OutlineSection]:
        claims = by_question(desk.ledger.claims)
        answered = [q for q in desk.dossier.questions.values() if q.id in claims]
        questions = dict(enumerate(answered, 1))
        brief = desk.dossier.brief
        prompt = Prompt(
            system=instructions("outline", *(["chapters"] if self.chapters else [])),
            material=[
                fence(
                    "\n".join(clipped(t, _SUMMARY_BYTES) for t in (q.text, claims[q.id][0].text)),
                    n=number,
                    claims=len(claims[q.id]),
                    heading=clipped(q.heading, 60),
                )
                for number, q in questions.items()
            ],
            task=lines(
                question=brief.topic,
                report_language=brief.language,
                most_sections=str(max(2, desk.settings.words // _WORDS_PER_SECTION)),
                chapters="yes" if self.chapters else "no, so leave `chapter` empty",
            ),
            max_output_tokens=2000,
        )
        plan = await attempt(caller, ask(caller, self.model, prompt, SectionPlan))
        if plan is None:
            return desk.outline.sections
        return [
            OutlineSection(
                heading=plain(section.heading),
                chapter=plain(section.chapter) if self.chapters else "",
                question_ids=[questions[n].id for n in section.questions if n in questions],
            )
            for section in plan.sections
            if plain(section.heading)
        ]
