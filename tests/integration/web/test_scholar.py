"""Retracted works and Europe PMC have no recording, so those replies are synthetic."""

import pytest

from research_module.contracts.config import ResearchModuleConfig
from research_module.sources.scholar.lookups import build_scholar

DOI = "10.1016/j.xgen.2025.100814"
CLEAR, RETRACTED = {"is_retracted": False}, {"is_retracted": True}
CORRECTED = {"message": {"updated-by": [{"type": "correction"}]}}
THEN_RETRACTED = {"message": {"updated-by": [{"type": "correction"}, {"type": "retraction"}]}}


def scholar(site, email=None):
    names = ("openalex", "crossref", "unpaywall", "europepmc")
    endpoints = {name: f"{site.url}/{name}" for name in names}
    return build_scholar(ResearchModuleConfig(endpoints=endpoints, contact_email=email), {})


async def test_the_recorded_work_is_clear(site, caller, recording):
    site.serve(f"/openalex/works/doi:{DOI}", recording("openalex/work_by_doi.json"))
    site.serve(f"/crossref/works/{DOI}", recording("crossref/work_by_doi.json"))
    assert await scholar(site).retraction(caller, f"https://doi.org/{DOI.upper()}") == "clear"


@pytest.mark.parametrize(
    ("openalex", "crossref", "expected"),
    [
        (CLEAR, CORRECTED, "clear"),
        (CLEAR, THEN_RETRACTED, "retracted"),
        (RETRACTED, 500, "retracted"),
        (CLEAR, 404, "clear"),
        (CLEAR, 500, "not_checked"),
        (429, CORRECTED, "not_checked"),
        ({}, CORRECTED, "not_checked"),
        (404, 404, "not_checked"),
    ],
)
async def test_both_services_decide(site, caller, openalex, crossref, expected):
    replies = {f"/openalex/works/doi:{DOI}": openalex, f"/crossref/works/{DOI}": crossref}
    for path, reply in replies.items():
        site.serve(path, *(("<html>Error</html>", reply) if isinstance(reply, int) else (reply,)))
    assert await scholar(site).retraction(caller, DOI) == expected


async def test_open_copies_are_merged_with_the_best_version_first(site, caller, recording):
    links = [
        {"url": "https://shop.example/a.pdf", "availabilityCode": "S", "documentStyle": "pdf"},
        {"url": "https://pmc.example/a", "availabilityCode": "OA", "documentStyle": "html"},
        {"url": "https://pmc.example/a.pdf", "availabilityCode": "OA", "documentStyle": "pdf"},
    ]
    manuscript = {"authMan": "Y", "fullTextUrlList": {"fullTextUrl": links}}
    site.serve("/europepmc/search", {"resultList": {"result": [manuscript]}})
    site.serve(f"/unpaywall/v2/{DOI}", recording("unpaywall/doi.json"))
    site.serve(f"/openalex/works/doi:{DOI}", recording("openalex/work_by_doi.json"))
    copies = await scholar(site, "ada@example.org").open_copies(caller, DOI)
    assert [(copy.url, copy.version, copy.found_through) for copy in copies[:3]] == [
        (f"https://doi.org/{DOI}", "published", "Unpaywall"),
        ("https://pmc.example/a.pdf", "accepted", "Europe PMC"),
        ("https://www.ncbi.nlm.nih.gov/pmc/articles/12008803", "submitted", "Unpaywall"),
    ]
    assert len({copy.url for copy in copies}) == len(copies)
    assert all("ada@" not in str(call.request) for call in caller.calls)


async def test_europe_pmc_offers_open_full_text_through_its_api(site, caller):
    article = {"pmcid": "PMC12", "isOpenAccess": "Y"}
    site.serve("/europepmc/search", {"resultList": {"result": [article]}})
    [copy] = await scholar(site).open_copies(caller, DOI)
    assert (copy.url, copy.version) == (f"{site.url}/europepmc/PMC12/fullTextXML", "published")


async def test_unpaywall_is_not_asked_without_an_address(site, caller):
    assert await scholar(site).open_copies(caller, DOI) == []
    assert sorted(path.split("/")[1] for path in site.paths) == ["europepmc", "openalex"]
