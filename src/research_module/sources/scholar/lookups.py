"""Asks the scholarly services about a DOI and combines their answers."""

from collections.abc import Mapping
from dataclasses import replace

from research_module.contracts.calls import Call, Caller
from research_module.contracts.config import ResearchModuleConfig
from research_module.contracts.errors import ServiceError
from research_module.contracts.sources import Retraction
from research_module.contracts.web import OpenCopy, Scholar
from research_module.sources.fetch.api import Api, Service, Shape, read_shape
from research_module.sources.fetch.urls import bare_doi, doi_path
from research_module.sources.fetch.waiting import all_of
from research_module.sources.scholar.records import (
    VERSIONS,
    CrossrefWork,
    EuropePmcSearch,
    OpenAlexWork,
    UnpaywallWork,
)
from research_module.sources.search.openalex import OpenAlex

type _Locator = UnpaywallWork | OpenAlexWork | EuropePmcSearch

# A look-up by DOI is free, so it goes without the key.
_OPENALEX = replace(OpenAlex.service, key_variable="", daily_budget=False, seconds=10)
_CROSSREF = Service(
    name="crossref", base_url="https://api.crossref.org", at_once=1, gap_seconds=0.2, seconds=10
)
_UNPAYWALL = Service(
    name="unpaywall",
    base_url="https://api.unpaywall.org",
    seconds=10,
    statuses={422: ("bad_request", "Set `contact_email` to a real address.")},
)
_EUROPE_PMC = Service(
    name="europepmc", base_url="https://www.ebi.ac.uk/europepmc/webservices/rest", seconds=10
)


def build_scholar(config: ResearchModuleConfig, env: Mapping[str, str]) -> Scholar:
    return _Lookups(config, env)


class _Lookups:
    def __init__(self, config: ResearchModuleConfig, env: Mapping[str, str]) -> None:
        self._email = config.contact_email
        self._openalex = Api(_OPENALEX, config, env)
        self._crossref = Api(_CROSSREF, config, env)
        self._unpaywall = Api(_UNPAYWALL, config, env)
        self._europe_pmc = Api(_EUROPE_PMC, config, env)

    async def retraction(self, caller: Caller, doi: str, label: str = "") -> Retraction:
        work = bare_doi(doi)
        if work is None:
            return "not_checked"
        polite = {"mailto": self._email} if self._email else {}
        calls: list[Call[OpenAlexWork | CrossrefWork]] = [
            self._openalex_work(work),
            _lookup(self._crossref, work, f"works/{doi_path(work)}", polite, CrossrefWork),
        ]
        answers = await all_of(_answer(caller, call, label) for call in calls)
        records = [answer for answer in answers if not isinstance(answer, ServiceError)]
        if any(record.is_retracted for record in records):
            return "retracted"
        # A service that does not know the work has answered: Crossref lacks arXiv's DOIs.
        failed = any(isinstance(a, ServiceError) and a.fault != "not_found" for a in answers)
        return "clear" if records and not failed else "not_checked"

    async def open_copies(self, caller: Caller, doi: str) -> list[OpenCopy]:
        work = bare_doi(doi)
        if work is None:
            return []
        phrase = work.replace("\\", "").replace('"', "")
        query = {"query": f'DOI:"{phrase}"', "format": "json", "resultType": "core"}
        calls: list[Call[_Locator]] = []
        if self._email:
            path, params = f"v2/{doi_path(work)}", {"email": self._email}
            calls.append(_lookup(self._unpaywall, work, path, params, UnpaywallWork))
        calls.append(self._openalex_work(work))
        calls.append(_lookup(self._europe_pmc, work, "search", query, EuropePmcSearch))
        by_url: dict[str, OpenCopy] = {}
        for answer in await all_of(_answer(caller, call) for call in calls):
            for copy in self._copies_in(answer):
                by_url.setdefault(copy.url, copy)
        return sorted(by_url.values(), key=lambda copy: VERSIONS.index(copy.version))

    def _copies_in(self, answer: _Locator | ServiceError) -> list[OpenCopy]:
        if isinstance(answer, EuropePmcSearch):
            return answer.copies(self._europe_pmc.base_url)
        return [] if isinstance(answer, ServiceError) else answer.copies()

    def _openalex_work(self, doi: str) -> Call[OpenAlexWork]:
        fields = {"select": ",".join(OpenAlexWork.model_fields)}
        return _lookup(self._openalex, doi, f"works/doi:{doi_path(doi)}", fields, OpenAlexWork)


def _lookup[T: Shape](
    api: Api, doi: str, path: str, params: Mapping[str, str], shape: type[T]
) -> Call[T]:
    return Call(
        kind="lookup",
        # Not the search back end's name: look-ups go on when its daily budget is spent.
        vendor=f"{api.name}-lookup",
        request={"service": api.name, "doi": doi},
        send=lambda _job: api.request(f"{api.base_url}/{path}", params=params),
        parse=lambda raw: read_shape(shape, raw, api.name),
        max_retries=2,
    )


async def _answer[T](caller: Caller, call: Call[T], label: str = "") -> T | ServiceError:
    try:
        return await caller.call(call, label)
    except ServiceError as error:
        caller.note("A scholarly look-up gave no record", request=call.request, cause=str(error))
        return error
