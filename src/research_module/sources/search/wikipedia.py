"""Wikipedia's own search, in the question's language."""

import re
from collections.abc import Iterable
from urllib.parse import quote

from pydantic import JsonValue

from research_module.contracts.errors import ServiceError
from research_module.contracts.models import Lead
from research_module.contracts.web import SearchRequest
from research_module.sources.fetch.api import Service, Shape, read_shape, unexpected_reply
from research_module.sources.search.backend import Backend, make_lead, without_markup
from research_module.sources.search.keywords import keywords

_PASSING_ERRORS = ("ratelimited", "maxlag", "cirrussearch-too-busy-error")


class _Hit(Shape):
    title: str
    snippet: str | None = None


class _Query(Shape):
    search: list[_Hit] = []


class _Error(Shape):
    code: str = ""
    info: str = ""


class _Reply(Shape):
    query: _Query | None = None
    error: _Error | None = None


class Wikipedia(Backend):
    service = Service(name="wikipedia", base_url="https://en.wikipedia.org", at_once=1, seconds=6)

    async def _send(self, request: SearchRequest) -> JsonValue:
        params = {
            "action": "query",
            "list": "search",
            "srsearch": " ".join(keywords(request, 6)),
            "srlimit": min(request.limit, 20),
            "format": "json",
        }
        raw = await self._api.request(f"{self._site(request.language)}/w/api.php", params=params)
        self._leads(raw, request)  # a failure inside a 200 is a failed attempt, to be retried
        return raw

    def _leads(self, raw: JsonValue, request: SearchRequest) -> Iterable[Lead]:
        reply = read_shape(_Reply, raw, self.name)
        if reply.error:
            fault = "rate_limit" if reply.error.code in _PASSING_ERRORS else "bad_request"
            raise ServiceError(fault, f"wikipedia failed: {reply.error.info or reply.error.code}")
        if reply.query is None:
            raise unexpected_reply(self.name)
        articles = f"{self._site(request.language)}/wiki/"
        return [
            make_lead(
                articles + quote(hit.title.replace(" ", "_"), safe="/:(),!*;@$"),
                hit.title,
                without_markup(hit.snippet),
            )
            for hit in reply.query.search
        ]

    def _site(self, language: str) -> str:
        if self._api.is_default and re.fullmatch(r"[a-z]{2}", language):
            return f"https://{language}.wikipedia.org"
        return self._api.base_url
