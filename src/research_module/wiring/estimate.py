"""How many calls a run may make and what they may cost, before anything is spent.

Each figure is the ceiling that the budget would reserve for such a call, times the most such calls
that the run's bounds allow. Repairs, retries, page fetches and an interview's turns are left out.
"""

import math
from collections.abc import Iterator

from research_module.contracts.base import Record
from research_module.contracts.models import ModelRequest, ResearchRequest
from research_module.contracts.settings import OWN_SEARCH, Role, RunSettings
from research_module.contracts.web import SearchRequest
from research_module.gather.picking import PICK_OUTPUT_TOKENS, shortlist_words
from research_module.gather.proposals import MOST_QUERIES
from research_module.gather.scouting import Effort
from research_module.phases.fanout.challenges import OVERTURN_OUTPUT_TOKENS
from research_module.phases.fanout.reflecting import REFLECTION_OUTPUT_TOKENS
from research_module.phases.fanout.shares import fair_share
from research_module.phases.planner.panel import LIST_OUTPUT_TOKENS, composer_output_tokens
from research_module.phases.planner.pre_research import FIRST_LOOK_OUTPUT_TOKENS
from research_module.phases.scoper.challenger import BRIEF_OUTPUT_TOKENS
from research_module.wiring import depths
from research_module.wiring.gathering import research_effort
from research_module.wiring.services import Services
from research_module.wiring.synthesis import usual_claims

type _Calls = Iterator[tuple[int, float]]  # how many, and the ceiling of each

_INSTRUCTION_WORDS = 900
_PLANNING_WORDS = 900
_REFLECTION_WORDS = 3000
_EVIDENCE_WORDS_PER_CLAIM = 120
_CLAIMS_PER_VOTE = 5
_STUDIO_CALLS = {"low": 2, "medium": 12, "high": 16, "ultra": 16}  # for each chapter
_CHAPTER_WORDS = 1500


class PhaseEstimate(Record):
    phase: str
    calls: int
    ceiling_usd: float


def estimate(services: Services) -> list[PhaseEstimate]:
    pricing = _Pricing(services)
    phases = {
        "scoper": list(pricing.scoper()),
        "planner": list(pricing.planner()),
        "fanout": list(pricing.fanout()),
        "synthesis": list(pricing.synthesis()),
    }
    return [
        PhaseEstimate(
            phase=phase,
            calls=sum(count for count, _ in calls),
            ceiling_usd=float(round(sum(count * each for count, each in calls), 4)),
        )
        for phase, calls in phases.items()
    ]


class _Pricing:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._settings = services.settings

    def scoper(self) -> _Calls:
        if not self._settings.offline_scoper:
            yield from self._model("scoper", 1, 0, BRIEF_OUTPUT_TOKENS)

    def planner(self) -> _Calls:
        composed = composer_output_tokens(self._settings.angles)
        yield from self._model("angles", 1, 0, LIST_OUTPUT_TOKENS)
        yield from self._model("critic", 1, 0, LIST_OUTPUT_TOKENS)
        yield from self._model("pre_researcher", 1, _PLANNING_WORDS, FIRST_LOOK_OUTPUT_TOKENS)
        yield from self._model("composer", 1, _PLANNING_WORDS, composed)
        if self._services.models:
            yield from self._searches(1)

    def fanout(self) -> _Calls:
        settings = self._settings
        tasks, lensed = _most_tasks(settings), depths.lensed_questions(settings)
        words = shortlist_words(2 * fair_share(settings))
        yield from self._model("critic", tasks + 2 * lensed, words, PICK_OUTPUT_TOKENS)
        looks = settings.rounds * (2 if settings.web and settings.paths else 1)
        yield from self._model("angles", looks, _REFLECTION_WORDS, REFLECTION_OUTPUT_TOKENS)
        if depths.challenge_questions(settings):
            yield from self._model("angles", 1, _PLANNING_WORDS, OVERTURN_OUTPUT_TOKENS)
        if settings.canary_first:
            yield from self._vendors(1, "canary")
        researchers = len(self._services.researchers) + (OWN_SEARCH in settings.researchers)
        yield from self._vendors(math.ceil(tasks / max(researchers, 1)), research_effort(settings))
        yield from self._searches(MOST_QUERIES * (tasks + lensed))

    def synthesis(self) -> _Calls:
        """Rough, and on the high side: every claim and every sentence gets every vote."""
        settings = self._settings
        claims = settings.max_claims or usual_claims(settings)
        chapters = math.ceil(settings.words / _CHAPTER_WORDS)
        votes = 2 * settings.votes * math.ceil(claims / _CLAIMS_PER_VOTE)
        vote_words = _CLAIMS_PER_VOTE * 2 * _EVIDENCE_WORDS_PER_CLAIM
        digest_words = claims * _EVIDENCE_WORDS_PER_CLAIM // chapters
        written = 3 * min(settings.words, _CHAPTER_WORDS)
        yield from self._model("synthesis", _most_tasks(settings), _REFLECTION_WORDS, 1500)
        yield from self._model("critic", votes, vote_words, 1000)
        studio_calls = chapters * _STUDIO_CALLS[settings.depth]
        yield from self._model("synthesis", studio_calls, digest_words, written)

    def _model(self, role: Role, count: int, material_words: int, output_tokens: int) -> _Calls:
        if model := self._services.models.get(role):
            request = ModelRequest(
                system="",
                prompt="example " * min(_INSTRUCTION_WORDS + material_words, model.context_tokens),
                schema_name="Estimate",
                json_schema={"type": "object", "properties": {}},
                max_output_tokens=min(output_tokens, model.context_tokens // 3),
            )
            yield count, model.complete(request).ceiling_usd

    def _vendors(self, count: int, effort: Effort) -> _Calls:
        request = ResearchRequest(prompt="example " * _INSTRUCTION_WORDS, effort=effort)
        for vendor in self._services.researchers:
            yield count, vendor.research(request).ceiling_usd

    def _searches(self, count: int) -> _Calls:
        for search in self._services.searches:
            yield count, search.search(SearchRequest(query=self._settings.topic)).ceiling_usd


def _most_tasks(settings: RunSettings) -> int:
    return settings.angles * settings.rounds + 2 * depths.challenge_questions(settings)
