"""Reads the user's `skills/NAME/SKILL.md` files, for a new run to keep."""

from pathlib import Path

from research_module.api.paths import portable
from research_module.contracts.config import ResearchModuleConfig
from research_module.contracts.errors import UnreadableError
from research_module.contracts.skills import Skill, Skills

# Two bodies must leave room for passages in the smallest context.
_LONGEST_BODY = 4000
_MOST_SKILLS = 50


def read_skills(config: ResearchModuleConfig) -> Skills:
    """A skill that cannot be used is one warning. No path in a warning is absolute."""
    folder = config.skills_dir.expanduser()
    if paths := sorted(folder.glob("[!.]*/SKILL.md", case_sensitive=False)):
        return _read_all(paths)
    chosen = config.skills_dir != ResearchModuleConfig.model_fields["skills_dir"].default
    if chosen and not folder.is_dir():
        return Skills(warnings=[f"No skill is used: {portable(folder.name)} is not a folder"])
    return Skills()


def _read_all(paths: list[Path]) -> Skills:
    from research_module.api.skill_files import read_skill

    skills: list[Skill] = []
    warnings: list[str] = []
    for path in paths[:_MOST_SKILLS]:
        shown = portable("/".join(path.parts[-3:]))
        try:
            skill = read_skill(path)
        except UnreadableError as error:
            warnings.append(f"The skill {shown} is not used: {error.cause}")
            continue
        if len(skill.body) > _LONGEST_BODY:
            warnings.append(f"The skill {shown} is cut to its first {_LONGEST_BODY:,} characters")
        skills.append(skill.model_copy(update={"body": skill.body[:_LONGEST_BODY]}))
    if len(paths) > _MOST_SKILLS:
        warnings.append(f"Only the first {_MOST_SKILLS} of {len(paths)} skills are used")
    return Skills(skills=skills, warnings=warnings)
