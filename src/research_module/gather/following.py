"""Follows leads to their pages, until a task has read its share."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field

from research_module.contracts.errors import LimitError
from research_module.contracts.models import Lead
from research_module.contracts.sources import Source, SourceText
from research_module.gather.scouting import interleave
from research_module.sources.fetch.urls import canonical_url

# A Source is unread, with the reason. None is a page that is passed over.
type Read = Callable[[Lead], Awaitable[SourceText | Source | None]]

# Dead links cost no part of the share, but a list of nothing else has to end.
_SPARE_ATTEMPTS = 6


@dataclass
class Reading:
    pages: list[SourceText] = field(default_factory=list[SourceText])
    unread: list[Source] = field(default_factory=list[Source])
    met_again: list[Source] = field(default_factory=list[Source])  # held already, so not fetched
    statements: list[str] = field(default_factory=list[str])  # what vendors said of those pages
    limit: LimitError | None = None


@dataclass
class _Trail:
    lead: Lead
    found_by: set[str]

    def credit(self, source: Source) -> Source:
        return source.model_copy(update={"found_by": sorted(self.found_by)})


async def follow(
    read_page: Read,
    leads: Mapping[str, Sequence[Lead]],
    *,
    share: int,
    held: Sequence[Source] = (),
) -> Reading:
    """`leads` are by researcher, best first. Which pages are read never depends on their speed."""
    reading = Reading()
    trails = _trails(leads)
    for source in held:
        if source.origin == "web" and (trail := trails.pop(canonical_url(source.url), None)):
            reading.met_again.append(trail.credit(source))
            reading.statements += trail.lead.statements[:1]

    async def read(trail: _Trail) -> SourceText | Source | None:
        try:
            return await read_page(trail.lead)
        except LimitError as error:
            reading.limit = error
            return None

    waiting = list(trails.values())[: 2 * share + _SPARE_ATTEMPTS]
    while waiting and not reading.limit and (missing := share - len(reading.pages)) > 0:
        batch, waiting = waiting[:missing], waiting[missing:]
        for trail, page in zip(batch, await asyncio.gather(*map(read, batch)), strict=True):
            if isinstance(page, SourceText):
                reading.pages.append(SourceText(trail.credit(page.source), page.document))
                reading.statements += trail.lead.statements[:1]
            elif page:
                reading.unread.append(trail.credit(page))
    return reading


def _trails(leads: Mapping[str, Sequence[Lead]]) -> dict[str, _Trail]:
    trails: dict[str, _Trail] = {}
    rankings = ([(name, lead) for lead in found] for name, found in leads.items())
    for name, lead in interleave(rankings):
        trails.setdefault(canonical_url(lead.url), _Trail(lead, set())).found_by.add(name)
    return trails
