"""Brave's search API."""

from collections.abc import Iterable

from pydantic import JsonValue

from research_module.contracts.errors import ServiceError
from research_module.contracts.models import Lead
from research_module.contracts.web import SearchRequest
from research_module.sources.fetch.api import Service, Shape, read_shape
from research_module.sources.search.backend import Backend, make_lead, without_markup

_MAX_WORDS = 50
_MAX_CHARACTERS = 400


class _Result(Shape):
    url: str | None = None
    title: str | None = None
    description: str | None = None
    page_age: str | None = None


class _Web(Shape):
    results: list[_Result] = []


class _Reply(Shape):
    web: _Web | None = None


class Brave(Backend):
    service = Service(
        name="brave",
        base_url="https://api.search.brave.com",
        key_variable="BRAVE_API_KEY",
        key_header="x-subscription-token",
        statuses={402: ("quota", "Add credit to your Brave Search API account.")},
    )
    usd_per_thousand = 5.0

    async def _send(self, request: SearchRequest) -> JsonValue:
        query = " ".join(request.query.split()[:_MAX_WORDS])[:_MAX_CHARACTERS]
        params = {"q": query, "count": min(request.limit, 20)}
        try:
            return await self._api.request(f"{self._api.base_url}/res/v1/web/search", params=params)
        except ServiceError as error:
            # A bad key can arrive as a 422, which is also the status of a bad parameter.
            if "SUBSCRIPTION_TOKEN_INVALID" in error.cause or "token is invalid" in error.cause:
                raise ServiceError("auth", error.cause, "Check BRAVE_API_KEY.") from error
            raise

    def _leads(self, raw: JsonValue, request: SearchRequest) -> Iterable[Lead]:
        web = read_shape(_Reply, raw, self.name).web
        return [
            make_lead(r.url, without_markup(r.title), without_markup(r.description), r.page_age)
            for r in (web.results if web else [])
        ]
