"""OpenAlex's search of scholarly works."""

from collections.abc import Iterable, Mapping

from pydantic import JsonValue

from research_module.contracts.models import Lead
from research_module.contracts.web import SearchRequest
from research_module.sources.fetch.api import Service, Shape, read_shape
from research_module.sources.search.backend import Backend, make_lead, without_markup
from research_module.sources.search.keywords import keywords


class _Location(Shape):
    landing_page_url: str | None = None


class _Work(Shape):
    doi: str | None = None
    title: str | None = None
    publication_date: str | None = None
    primary_location: _Location | None = None
    abstract_inverted_index: dict[str, list[int]] | None = None


class _Reply(Shape):
    results: list[_Work]


class OpenAlex(Backend):
    service = Service(
        name="openalex",
        base_url="https://api.openalex.org",
        gap_seconds=0.1,
        seconds=6,
        daily_budget=True,
        key_variable="OPENALEX_API_KEY",
    )

    async def _send(self, request: SearchRequest) -> JsonValue:
        params: dict[str, str | int] = {
            "search": " ".join(keywords(request, 8)),
            "per-page": min(request.limit, 25),
            "select": ",".join(_Work.model_fields),
        }
        if request.since:
            params["filter"] = f"from_publication_date:{request.since.isoformat()}"
        return await self._api.request(f"{self._api.base_url}/works", params=params)

    def _leads(self, raw: JsonValue, request: SearchRequest) -> Iterable[Lead]:
        for work in read_shape(_Reply, raw, self.name).results:
            landing_page = work.primary_location.landing_page_url if work.primary_location else None
            yield make_lead(
                landing_page or work.doi,
                without_markup(work.title),
                _abstract(work.abstract_inverted_index or {}),
                work.publication_date,
                work.doi,
            )


def _abstract(positions_by_word: Mapping[str, list[int]]) -> str:
    placed = [(at, word) for word, positions in positions_by_word.items() for at in positions]
    return " ".join(word for _, word in sorted(placed))
