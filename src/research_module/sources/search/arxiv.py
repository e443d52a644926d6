"""arXiv's query API."""

from collections.abc import Iterable

from lxml import etree
from pydantic import JsonValue

from research_module.contracts.models import Lead
from research_module.contracts.web import SearchRequest
from research_module.sources.fetch.api import Service, unexpected_reply
from research_module.sources.search.backend import Backend, make_lead
from research_module.sources.search.keywords import keywords


class Arxiv(Backend):
    service = Service(
        name="arxiv", base_url="https://export.arxiv.org", at_once=1, gap_seconds=3, seconds=6
    )

    async def _send(self, request: SearchRequest) -> JsonValue:
        clauses = [f'all:"{word}"' for word in keywords(request, 5)]
        if request.since:
            clauses.append(f"submittedDate:[{request.since:%Y%m%d}0000 TO 299912312359]")
        params = {"search_query": " AND ".join(clauses), "max_results": min(request.limit, 20)}
        return await self._api.request(f"{self._api.base_url}/api/query", params=params)

    def _leads(self, raw: JsonValue, request: SearchRequest) -> Iterable[Lead]:
        try:
            feed = etree.fromstring(str(raw).encode(), etree.XMLParser(resolve_entities=False))
        except etree.XMLSyntaxError as error:
            raise unexpected_reply(self.name) from error
        if etree.QName(feed).localname != "feed":
            raise unexpected_reply(self.name)
        for entry in feed.iterfind("{*}entry"):
            # The paper itself: the entry's own page holds only the abstract.
            pdf = entry.find("{*}link[@title='pdf']")
            yield make_lead(
                entry.findtext("{*}id") if pdf is None else pdf.get("href"),
                entry.findtext("{*}title"),
                entry.findtext("{*}summary"),
                entry.findtext("{*}published"),
                entry.findtext("{*}doi"),
            )
