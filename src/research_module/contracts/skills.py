"""The user's research skills, as they stood when the run was created."""

from research_module.contracts.base import Artifact, Record

MOST_SKILLS_PER_QUESTION = 2


class Skill(Record):
    name: str
    description: str
    body: str = ""
    trusted_domains: list[str] = []
    trusted_pages: list[str] = []


class Skills(Artifact):
    artifact_kind = "skills"

    skills: list[Skill] = []
    warnings: list[str] = []
