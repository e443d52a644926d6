"""A SearXNG or searx instance that the user runs."""

from collections.abc import Iterable, Mapping

from pydantic import Field, JsonValue

from research_module.contracts.config import ResearchModuleConfig
from research_module.contracts.errors import ServiceError
from research_module.contracts.models import Lead
from research_module.contracts.web import SearchRequest
from research_module.sources.fetch.api import Service, Shape, read_shape
from research_module.sources.search.backend import Backend, make_lead


class _Result(Shape):
    url: str | None = None
    title: str | None = None
    content: str | None = None
    published: str | None = Field(default=None, alias="publishedDate")
    doi: str | None = None


class _Reply(Shape):
    results: list[_Result]
    unresponsive_engines: list[list[JsonValue] | str] = []


class Searxng(Backend):
    service = Service(
        name="searxng",
        base_url="",
        at_once=8,
        statuses={403: ("refused", "Add `json` to `search.formats` in its settings.yml.")},
    )

    def __init__(self, config: ResearchModuleConfig, env: Mapping[str, str]) -> None:
        endpoints = {self.name: config.searxng_url or ""} | config.endpoints
        super().__init__(config.model_copy(update={"endpoints": endpoints}), env)

    async def _send(self, request: SearchRequest) -> JsonValue:
        url = f"{self._api.base_url.removesuffix('/search')}/search"
        raw = await self._api.request(url, params={"q": request.query, "format": "json"})
        self._leads(raw, request)  # a failure inside a 200 is a failed attempt, to be retried
        return raw

    def _leads(self, raw: JsonValue, request: SearchRequest) -> Iterable[Lead]:
        reply = read_shape(_Reply, raw, self.name)
        if reply.unresponsive_engines and not reply.results:
            engines = "; ".join(
                engine if isinstance(engine, str) else ": ".join(map(str, engine))
                for engine in reply.unresponsive_engines
            )
            raise ServiceError(
                "unavailable",
                f"The engines behind searxng failed ({engines})",
                "Check that instance, or research your own files with --source PATH.",
            )
        return [make_lead(r.url, r.title, r.content, r.published, r.doi) for r in reply.results]
