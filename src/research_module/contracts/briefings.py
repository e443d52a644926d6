"""How each planned question is to be researched."""

from typing import Literal

from research_module.contracts.base import Artifact, Record
from research_module.contracts.plan import SubQuestion

type Lens = Literal["breadth", "depth", "sceptic"]


class Briefing(Record):
    question: SubQuestion  # as the planner wrote it, which shows what a person has edited since
    guidance: str = ""  # what to look for, and where
    lens_queries: dict[Lens, str] = {}


class Briefings(Artifact):
    artifact_kind = "briefings"

    briefings: list[Briefing]
