"""Without a model, a skill goes to the questions that share its terms."""

from collections.abc import Sequence

from research_module.contracts.brief import ResearchBriefV1
from research_module.contracts.plan import SubQuestion
from research_module.contracts.skills import MOST_SKILLS_PER_QUESTION, Skill
from research_module.text.terms import terms

_FEWEST_SHARED_TERMS = 2


def with_matching_skills(
    question: SubQuestion, brief: ResearchBriefV1, skills: Sequence[Skill]
) -> SubQuestion:
    """The topic lends a question its subject, but one shared term must be the question's own."""
    own = set(terms(question.text, brief.language))
    asked = own.union(terms(brief.topic, brief.language))
    ranked: list[tuple[int, int, str]] = []
    for skill in skills:
        named = set(terms(skill.name.replace("-", " "), brief.language))
        about = named.union(terms(skill.description, brief.language))
        fits = len(about & asked) >= _FEWEST_SHARED_TERMS or (named and named <= asked)
        if fits and about & own:
            ranked.append((-len(about & own), -len(about & asked), skill.name))
    names = [name for _, _, name in sorted(ranked)[:MOST_SKILLS_PER_QUESTION]]
    return question.model_copy(update={"skills": names})
