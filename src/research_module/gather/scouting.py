"""Finds pages worth reading for a question, through research vendors and our own searches."""

from __future__ import annotations

import asyncio
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import TYPE_CHECKING, Literal

from research_module.contracts.calls import Caller
from research_module.contracts.errors import LimitError, ResearchError, ServiceError
from research_module.contracts.models import Lead, ResearchAnswer, Researcher, ResearchRequest
from research_module.contracts.settings import OWN_SEARCH, RunSettings
from research_module.contracts.skills import Skill
from research_module.gather import proposals
from research_module.gather.assignment import Assignment
from research_module.gather.describing import topic_line
from research_module.gather.findings import VendorAnswer
from research_module.gather.skills import (
    describe_methods,
    describe_trusted,
    site_queries,
    trusted_first,
)
from research_module.prompting.templates import load_prompt

if TYPE_CHECKING:  # a run over files never loads the web's libraries
    from research_module.gather.web.searcher import WebSearcher

type Effort = Literal["canary", "standard", "deep"]

_MOST_CONTINUATIONS = 2
_MOST_SEARCHES = 6
_FEWEST_RESULTS = 8
_MOST_RESULTS = 30


@dataclass
class Scouted:
    leads: dict[str, list[Lead]] = field(default_factory=dict[str, list[Lead]])  # by researcher
    answers: list[VendorAnswer] = field(default_factory=list[VendorAnswer])
    queries: list[str] = field(default_factory=list[str])
    errors: dict[str, ResearchError] = field(default_factory=dict[str, ResearchError])

    def add(self, other: Scouted) -> None:
        self.leads |= other.leads
        self.answers += other.answers
        self.queries += other.queries
        self.errors |= other.errors


@dataclass(frozen=True)
class Scout:
    """The only way from a question to a search engine or a research vendor."""

    searcher: WebSearcher | None
    vendors: Mapping[str, Researcher]
    settings: RunSettings
    effort: Effort

    async def scout(self, caller: Caller, assignment: Assignment) -> Scouted:
        """Ask the assigned researchers. Our own search stands in for a vendor that fails."""
        scouted = Scouted()
        asked = (self.ask(caller, name, assignment, self.effort) for name in assignment.researchers)
        for result in await asyncio.gather(*asked):
            scouted.add(result)
        only_vendors = assignment.researchers and OWN_SEARCH not in assignment.researchers
        if only_vendors and not any(scouted.leads.values()):
            scouted.add(await self.ask(caller, OWN_SEARCH, assignment, self.effort))
        return scouted

    async def ask(
        self, caller: Caller, researcher: str, assignment: Assignment, effort: Effort
    ) -> Scouted:
        if assignment.question.private:
            return Scouted()
        if researcher == OWN_SEARCH:
            return await self._search(caller, assignment, effort)
        try:
            answer = await self._commission(caller, self.vendors[researcher], assignment, effort)
        except (ServiceError, LimitError) as error:
            return Scouted(errors={researcher: error})
        return Scouted(
            {researcher: trusted_first(answer.leads, assignment.skills)},
            [VendorAnswer(researcher=researcher, answer=answer)],
        )

    async def _commission(
        self, caller: Caller, vendor: Researcher, assignment: Assignment, effort: Effort
    ) -> ResearchAnswer:
        request = ResearchRequest(
            prompt=research_prompt(
                assignment.brief.topic,
                assignment.question.text,
                assignment.guidance,
                assignment.skills,
            ),
            effort=effort,
            allow_domains=self.settings.allow_domains,
            deny_domains=self.settings.deny_domains,
            since=self.settings.since,
        )
        answer = await caller.call(call := vendor.research(request))
        for _ in range(_MOST_CONTINUATIONS):
            if answer.continuation is None:
                break
            request = request.model_copy(update={"continuation": answer.continuation})
            answer = await caller.call(call := vendor.research(request))
        if not answer.leads:
            caller.reject(call)
        return answer.model_copy(update={"continuation": None})

    async def _search(self, caller: Caller, assignment: Assignment, effort: Effort) -> Scouted:
        searcher, question = self.searcher, assignment.question
        if searcher is None:
            return Scouted()
        queries = proposals.queries(question.queries or [question.text], _MOST_SEARCHES)
        trusted = [
            query for first in queries[:1] for query in site_queries(first, assignment.skills)
        ]
        queries = list(dict.fromkeys([*queries, *assignment.lens_queries.values(), *trusted]))
        scouted = Scouted(queries=queries[:1] if effort == "canary" else queries)
        limit = min(max(2 * assignment.new_sources, _FEWEST_RESULTS), _MOST_RESULTS)

        async def search(query: str) -> list[Lead] | ResearchError:
            try:
                language = assignment.brief.language
                return await searcher.search(caller, query, limit=limit, language=language)
            except (ServiceError, LimitError) as error:
                return error

        results = await asyncio.gather(*map(search, scouted.queries))
        leads = interleave(r for r in results if isinstance(r, list))
        scouted.leads[OWN_SEARCH] = trusted_first(leads, assignment.skills)
        if error := next((r for r in results if isinstance(r, ResearchError)), None):
            scouted.errors[OWN_SEARCH] = error
        return scouted


def research_prompt(topic: str, question: str, guidance: str, skills: Sequence[Skill]) -> str:
    guidance = "\n".join([guidance, *describe_trusted(skills), *describe_methods(skills)])
    return load_prompt(
        __file__, "commission", question=question, topic=topic_line(topic), guidance=guidance
    )


def interleave[T](rankings: Iterable[Sequence[T]]) -> list[T]:
    """Every ranking's first, then every ranking's second, and so on."""
    return [item for tier in zip_longest(*rankings) for item in tier if item is not None]
