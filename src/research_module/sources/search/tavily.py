"""Tavily's search API."""

from collections.abc import Iterable

from pydantic import JsonValue

from research_module.contracts.models import Lead
from research_module.contracts.web import SearchRequest
from research_module.sources.fetch.api import Service, Shape, read_shape
from research_module.sources.search.backend import Backend, make_lead

_LIMIT_REACHED = "Raise the plan's limit in your Tavily account."


class _Result(Shape):
    url: str | None = None
    title: str | None = None
    content: str | None = None
    published_date: str | None = None


class _Reply(Shape):
    results: list[_Result]


class Tavily(Backend):
    service = Service(
        name="tavily",
        base_url="https://api.tavily.com",
        key_variable="TAVILY_API_KEY",
        statuses={432: ("quota", _LIMIT_REACHED), 433: ("quota", _LIMIT_REACHED)},
    )
    usd_per_thousand = 8.0

    async def _send(self, request: SearchRequest) -> JsonValue:
        body: dict[str, JsonValue] = {
            "query": request.query[:400],
            "search_depth": "basic",
            "max_results": min(request.limit, 20),
        }
        if request.allow_domains:
            body["include_domains"] = [*request.allow_domains]
        if request.deny_domains:
            body["exclude_domains"] = [*request.deny_domains]
        if request.since:
            body["start_date"] = request.since.isoformat()
        return await self._api.request(f"{self._api.base_url}/search", body=body)

    def _leads(self, raw: JsonValue, request: SearchRequest) -> Iterable[Lead]:
        results = read_shape(_Reply, raw, self.name).results
        return [make_lead(r.url, r.title, r.content, r.published_date) for r in results]
