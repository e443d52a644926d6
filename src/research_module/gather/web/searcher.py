"""One query, every back end, one list of leads."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest

from research_module.contracts.calls import Caller
from research_module.contracts.errors import ServiceError
from research_module.contracts.models import Lead
from research_module.contracts.settings import RunSettings
from research_module.contracts.web import Search, SearchRequest
from research_module.gather.web.rules import WebRules
from research_module.sources.fetch.urls import resolve_link
from research_module.sources.fetch.waiting import all_of

_LIMIT_WHEN_FILTERING = 20


class WebSearcher:
    def __init__(self, searches: Sequence[Search], settings: RunSettings) -> None:
        self._searches = searches
        self._settings = settings
        self._rules = WebRules(settings)

    async def search(
        self, caller: Caller, query: str, *, limit: int, language: str = "en"
    ) -> list[Lead]:
        """Raises ServiceError only when every back end failed."""
        if not query.strip():
            return []
        request = self._request(query, limit, language)
        answers = await all_of(_ask(caller, search, request) for search in self._searches)
        found = [answer for answer in answers if not isinstance(answer, ServiceError)]
        failures = {
            search.name: answer
            for search, answer in zip(self._searches, answers, strict=True)
            if isinstance(answer, ServiceError)
        }
        if failures and not found:
            raise _every_search_failed(list(failures.values()))
        for name, failure in failures.items():
            caller.warn(f"Searching with {name} failed, so results may be missing. {failure}")
        leads = merge_leads(lead for rank in zip_longest(*found) for lead in rank if lead)
        admitted = [lead for lead in leads if self._rules.admits(lead)]
        if dropped := len(leads) - len(admitted):
            caller.note("Domain or date rules dropped search results", query=query, count=dropped)
        return admitted[:limit]

    def _request(self, query: str, limit: int, language: str) -> SearchRequest:
        settings = self._settings
        filtering = settings.allow_domains or settings.deny_domains or settings.since
        return SearchRequest(
            query=" ".join(query.split()),
            limit=max(limit, _LIMIT_WHEN_FILTERING) if filtering else limit,
            language=language,
            allow_domains=settings.allow_domains,
            deny_domains=settings.deny_domains,
            since=settings.since,
        )


def merge_leads(leads: Iterable[Lead]) -> list[Lead]:
    """One lead for each canonical web address, in order of first mention."""
    by_url: dict[str, Lead] = {}
    for lead in leads:
        if url := resolve_link(lead.url):
            first = by_url.get(url, lead)
            by_url[url] = Lead(
                url=url,
                title=first.title or lead.title,
                excerpts=list(dict.fromkeys([*first.excerpts, *lead.excerpts])),
                statements=list(dict.fromkeys([*first.statements, *lead.statements])),
                published=first.published or lead.published,
                doi=first.doi or lead.doi,
            )
    return list(by_url.values())


async def _ask(caller: Caller, search: Search, request: SearchRequest) -> list[Lead] | ServiceError:
    try:
        return await caller.call(search.search(request))
    except ServiceError as error:
        return error


def _every_search_failed(failures: Sequence[ServiceError]) -> ServiceError:
    causes = "; ".join(failure.cause.rstrip(".") for failure in failures)
    steps = " ".join(dict.fromkeys(f.next_step for f in failures if f.next_step))
    if "--source" not in steps:
        steps = f"{steps} To research your own files instead, pass --source PATH.".strip()
    return ServiceError(failures[0].fault, f"Every web search failed: {causes}", steps)
