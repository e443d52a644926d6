"""One question to research, and what its researcher may draw on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from research_module.contracts.brief import ResearchBriefV1
from research_module.contracts.briefings import Lens
from research_module.contracts.models import Lead
from research_module.contracts.plan import SubQuestion
from research_module.contracts.settings import OWN_SEARCH
from research_module.contracts.skills import Skill
from research_module.contracts.sources import Source


@dataclass(frozen=True, kw_only=True)
class Assignment:
    brief: ResearchBriefV1
    question: SubQuestion
    new_sources: int  # how many it may use beyond `known`
    known: Sequence[Source] = ()  # already in use, so free to use again
    researchers: Sequence[str] = (OWN_SEARCH,)
    guidance: str = ""
    skills: Sequence[Skill] = ()
    lens_queries: Mapping[Lens, str] = field(default_factory=dict[Lens, str])
    leads: Mapping[str, Sequence[Lead]] = field(default_factory=dict[str, Sequence[Lead]])
