"""What may leave for the web: nothing that a local file's text could have shaped."""

from research_module.contracts.brief import ResearchBriefV1
from research_module.contracts.plan import SubQuestion
from research_module.contracts.sources import Source


def public_brief(brief: ResearchBriefV1) -> ResearchBriefV1:
    """The brief itself or, if it is private, one made only of what the user typed."""
    if not brief.private:
        return brief
    return ResearchBriefV1(
        topic=brief.topic,
        language=brief.language,
        decision="Answer the question",
        key_questions=[brief.topic],
        scope=["Public sources"],
        success_criteria=["The question is answered with cited evidence"],
        answers=brief.answers,
    )


def is_public(source: Source) -> bool:
    return source.origin == "web"


def made_private(question: SubQuestion) -> SubQuestion:
    return question.model_copy(update={"private": True})
