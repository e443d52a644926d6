"""How the user's skills steer a task. They choose where to look, never what counts as proof."""

from collections.abc import Iterable, Sequence

from research_module.contracts.layout import SKILLS
from research_module.contracts.models import Lead
from research_module.contracts.skills import MOST_SKILLS_PER_QUESTION, Skill, Skills
from research_module.contracts.steps import Run

_MOST_SITE_SEARCHES = 2


def pinned_skills(run: Run) -> Skills:
    return run.read(SKILLS) if run.has(SKILLS) else Skills()


def skills_named(names: Iterable[str], skills: Sequence[Skill]) -> list[Skill]:
    """Names may come from a model or an edited plan, so unknown ones are passed over."""
    by_name = {skill.name: skill for skill in skills}
    known = [by_name[name] for name in dict.fromkeys(names) if name in by_name]
    return known[:MOST_SKILLS_PER_QUESTION]


def describe_methods(skills: Sequence[Skill]) -> list[str]:
    """Unfenced: like the topic, these are the user's own words."""
    return [
        f"The user's notes on researching this ({skill.name}). They are not evidence.\n{skill.body}"
        for skill in skills
        if skill.body
    ]


def describe_trusted(skills: Sequence[Skill]) -> list[str]:
    sources = [*trusted_domains(skills), *trusted_pages(skills)]
    return [f"Look first at these sources: {', '.join(sources)}"] if sources else []


def trusted_domains(skills: Sequence[Skill]) -> list[str]:
    return list(dict.fromkeys(name for skill in skills for name in skill.trusted_domains))


def trusted_pages(skills: Sequence[Skill]) -> list[str]:
    return list(dict.fromkeys(url for skill in skills for url in skill.trusted_pages))


def site_queries(query: str, skills: Sequence[Skill]) -> list[str]:
    return [f"{query} site:{name}" for name in trusted_domains(skills)[:_MOST_SITE_SEARCHES]]


def trusted_first(leads: Sequence[Lead], skills: Sequence[Skill]) -> list[Lead]:
    if not (domains := trusted_domains(skills)):
        return list(leads)
    from research_module.gather.web.rules import in_domains

    return sorted(leads, key=lambda lead: not in_domains(lead.url, domains))
