"""Makes a person's edit of the plan steer the research."""

from collections.abc import Sequence

from research_module.contracts.briefings import Briefing
from research_module.contracts.plan import SubQuestion


def current_briefings(
    questions: Sequence[SubQuestion], drafted: Sequence[Briefing]
) -> list[Briefing]:
    by_id = {briefing.question.id: briefing for briefing in drafted}
    return [_current(question, by_id.get(question.id)) for question in questions]


def _current(question: SubQuestion, drafted: Briefing | None) -> Briefing:
    if drafted is None:
        return Briefing(question=question)
    if question.text == drafted.question.text:
        return drafted.model_copy(update={"question": question})
    # What was written for the old wording, and left untouched, would pull the search back to it.
    blank = SubQuestion(id=question.id, text=question.text)
    stale = {
        name: getattr(blank, name)
        for name in ("heading", "queries", "subject", "facet", "links")
        if getattr(question, name) == getattr(drafted.question, name)
    }
    return Briefing(question=question.model_copy(update=stale))
