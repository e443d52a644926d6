"""DuckDuckGo's result pages, read by the optional `ddgs` package."""

import asyncio

from pydantic import JsonValue

from research_module.contracts.calls import Call, Charge
from research_module.contracts.errors import ServiceError
from research_module.contracts.models import Lead
from research_module.contracts.web import SearchRequest
from research_module.sources.fetch.api import NO_NETWORK_STEP, Shape, read_shape
from research_module.sources.fetch.waiting import Pace, in_daemon_thread
from research_module.sources.search.backend import make_lead

_SECONDS = 5
_GAP_SECONDS = 1.0


class _Result(Shape):
    href: str | None = None
    title: str | None = None
    body: str | None = None


class _Reply(Shape):
    results: list[_Result]


class DuckDuckGo:
    name = "duckduckgo"

    def __init__(self) -> None:
        self._turn = asyncio.Lock()
        self._pace = Pace()
        self._failure: ServiceError | None = None

    def search(self, request: SearchRequest) -> Call[list[Lead]]:
        return Call(
            kind="search",
            vendor=self.name,
            request={"query": request.query, "limit": request.limit},
            send=lambda _job: self._send(request),
            parse=self._leads,
            charge=lambda _raw: Charge(searches=1),
            max_retries=0,  # a site that turned a scraper away is not asked again
        )

    async def _send(self, request: SearchRequest) -> JsonValue:
        async with self._turn:
            if self._failure:
                raise self._failure
            await self._pace.wait(_GAP_SECONDS)
            try:
                return await in_daemon_thread(lambda: _scrape(request))
            except ServiceError as error:
                if error.fault == "unreachable":
                    self._failure = error
                raise

    def _leads(self, raw: JsonValue) -> list[Lead]:
        results = read_shape(_Reply, raw, self.name).results
        return [make_lead(r.href, r.title, r.body) for r in results if r.href]


def _scrape(request: SearchRequest) -> JsonValue:
    from ddgs.ddgs import DDGS
    from ddgs.exceptions import DDGSException

    try:
        results = DDGS(timeout=_SECONDS).text(
            request.query, max_results=request.limit, backend="duckduckgo"
        )
    except DDGSException as error:
        if "No results" in str(error):
            # The package reports a bot check the same way, so this is not "nothing found".
            cause = "duckduckgo gave no results, which may mean that it blocked the request"
            raise ServiceError("unavailable", cause) from error
        cause = f"duckduckgo could not be reached: {str(error)[:200]}"
        raise ServiceError("unreachable", cause, NO_NETWORK_STEP) from error
    return {"results": [*results]}
