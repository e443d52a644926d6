"""Tavily, OpenAlex and arXiv answer from recordings. All other replies here are synthetic."""

import asyncio
import json
from datetime import date

import pytest

from research_module.contracts.config import Price, ResearchModuleConfig
from research_module.contracts.errors import ServiceError
from research_module.contracts.settings import RunSettings
from research_module.contracts.web import SearchRequest
from research_module.gather.web.searcher import WebSearcher
from research_module.sources.fetch.api import Api, Service
from research_module.sources.search.catalog import KEYLESS, build_search
from tests.support.sites import closed_port_url

KEYS = {"TAVILY_API_KEY": "tvly-secret", "BRAVE_API_KEY": "brave-secret"}
QUESTION = "What are the effects of dredging on the harbour?"


@pytest.fixture
def ask(site, caller):
    async def ask(name, prices=None, **request):
        config = ResearchModuleConfig(endpoints={name: site.url}, prices=prices or {})
        search = build_search(name, config, KEYS)
        return await caller.call(search.search(SearchRequest(query=QUESTION, **request)))

    return ask


def searcher(urls, **settings):
    config = ResearchModuleConfig(endpoints=urls)
    searches = [build_search(name, config, KEYS) for name in urls]
    return WebSearcher(searches, RunSettings(topic=QUESTION, **settings))


def results(*urls):
    return {"results": [{"url": url, "content": f"About {url}"} for url in urls]}


async def test_tavily(site, ask, caller, recording):
    site.serve("/search", recording("tavily/search.json"))
    leads = await ask("tavily", since=date(2026, 1, 2), deny_domains=["x.example"])
    assert len(leads) == 5 and leads[1].title == "Pydantic AI - Pydantic AI"
    assert leads[1].excerpts[0].startswith("Pydantic AI is a Python agent framework")
    sent = json.loads(site.requests[0].body)
    assert (sent["start_date"], sent["exclude_domains"]) == ("2026-01-02", ["x.example"])
    assert site.requests[0].headers["authorization"] == "Bearer tvly-secret"
    assert caller.calls[0].ceiling_usd == caller.charges[0].usd == 0.008
    assert "secret" not in str(caller.calls[0].request)


async def test_brave_and_a_price_override(site, ask, caller):
    hit = {
        "url": "https://a.example/",
        "description": "<strong>Dredging</strong> &amp; Vec&lt;T&gt;",
        "page_age": "2026-03-04T05:00:00",
    }
    site.serve("/res/v1/web/search", {"web": {"results": [hit]}})
    [lead] = await ask("brave", {"brave": Price(searches=3)}, limit=50)
    assert (lead.excerpts, lead.published) == (["Dredging & Vec<T>"], date(2026, 3, 4))
    assert site.requests[0].query["count"] == "20"
    assert site.requests[0].headers["x-subscription-token"] == "brave-secret"
    assert caller.charges[0].usd == 0.003
    site.serve("/res/v1/web/search", {"type": "search"})
    assert await ask("brave") == []


async def test_arxiv(site, ask, recording):
    site.serve("/api/query", recording("arxiv/query_by_id.json"))
    [lead] = await ask("arxiv")
    assert (lead.url, lead.published) == ("https://arxiv.org/pdf/1605.08386v1", date(2016, 5, 26))
    assert lead.excerpts[0].startswith("Graphs on lattice points")
    expected = 'all:"effects" AND all:"dredging" AND all:"harbour"'
    assert site.requests[0].query["search_query"] == expected


async def test_openalex(site, ask, recording):
    abstract = {"abstract_inverted_index": {"it": [1, 3], "Edit": [0], "test": [2]}}
    site.serve("/works", {"results": [recording("openalex/work_by_doi.json") | abstract]})
    [lead] = await ask("openalex", since=date(2025, 1, 1))
    assert (lead.doi, lead.excerpts) == ("10.1016/j.xgen.2025.100814", ["Edit it test it"])
    assert site.requests[0].query["filter"] == "from_publication_date:2025-01-01"


async def test_wikipedia(site, ask):
    hit = {"title": "Why dredge? (film)", "snippet": '<span class="searchmatch">Mud</span> moves'}
    site.serve("/w/api.php", {"query": {"search": [hit]}})
    [lead] = await ask("wikipedia")
    assert (lead.url, lead.excerpts) == (f"{site.url}/wiki/Why_dredge%3F_(film)", ["Mud moves"])
    assert site.requests[0].query["srsearch"] == "effects dredging harbour"


async def test_searxng_tolerates_one_failed_engine_and_half_an_emoji(site, ask):
    hit = {"url": "https://a.example/", "content": "cut \ud83d", "publishedDate": None}
    site.serve("/search", {"results": [hit], "unresponsive_engines": [["bing", "timeout"]]})
    assert [lead.excerpts for lead in await ask("searxng")] == [["cut ?"]]


ENGINES_DOWN = {"results": [], "unresponsive_engines": [["bing", "timeout"]]}
BAD_TOKEN = {"error": {"code": "SUBSCRIPTION_TOKEN_INVALID"}}


@pytest.mark.parametrize(
    ("name", "path", "status", "body", "fault", "said"),
    [
        ("searxng", "/search", 200, ENGINES_DOWN, "unavailable", "bing: timeout"),
        ("searxng", "/search", 403, "<h1>Forbidden</h1>", "refused", "search.formats"),
        ("searxng", "/search", 200, "<html>Home</html>", "invalid_reply", "address"),
        ("tavily", "/search", 401, {"detail": "bad tvly-secret"}, "auth", "TAVILY_API_KEY"),
        ("tavily", "/search", 432, {}, "quota", "limit"),
        ("brave", "/res/v1/web/search", 422, BAD_TOKEN, "auth", "BRAVE_API_KEY"),
        ("brave", "/res/v1/web/search", 429, {}, "rate_limit", "429"),
        ("openalex", "/works", 429, {}, "quota", "OPENALEX_API_KEY"),
        ("wikipedia", "/w/api.php", 200, {"error": {"code": "maxlag"}}, "rate_limit", "maxlag"),
        ("arxiv", "/api/query", 200, "<html>Down</html>", "invalid_reply", "arxiv"),
    ],
)
async def test_a_failed_search_is_never_an_empty_one(
    site, ask, name, path, status, body, fault, said
):
    site.serve(path, body, status, x_ratelimit_remaining=0)
    with pytest.raises(ServiceError, match=said) as caught:
        await ask(name)
    assert caught.value.fault == fault and "secret" not in str(caught.value)


async def test_duckduckgo_asks_only_that_engine(monkeypatch, caller):
    from ddgs.ddgs import DDGS
    from ddgs.exceptions import DDGSException

    def text(_self, query, **options):
        if query == "blocked":
            raise DDGSException("No results found.")
        return [{"href": "https://a.example/", "title": options["backend"], "body": query}]

    def search(query):
        backend = build_search("duckduckgo", ResearchModuleConfig(), {})
        return caller.call(backend.search(SearchRequest(query=query)))

    monkeypatch.setattr(DDGS, "text", text)
    assert [(lead.title, lead.excerpts) for lead in await search("mud")] == [
        ("duckduckgo", ["mud"])
    ]
    with pytest.raises(ServiceError, match="blocked"):
        await search("blocked")


async def test_with_no_network_nothing_is_retried_and_the_user_is_told_of_source(caller):
    config = ResearchModuleConfig(endpoints=dict.fromkeys(KEYLESS, closed_port_url()))
    with pytest.raises(ServiceError) as caught:
        await caller.call(build_search("arxiv", config, {}).search(SearchRequest(query="mud")))
    assert caught.value.fault == "unreachable" and not caught.value.retryable
    with pytest.raises(ServiceError, match=r"wikipedia.*openalex.*arxiv.*--source"):
        await searcher(config.endpoints).search(caller, QUESTION, limit=5)


async def test_a_service_that_hangs_is_waited_on_once(site):
    service = Service(name="slow", base_url=site.url, seconds=0.5)
    api, url = Api(service, ResearchModuleConfig(), {}), site.hang("/search")
    errors = await asyncio.gather(*(api.request(url) for _ in range(5)), return_exceptions=True)
    assert [error.retryable for error in errors] == [False] * 5
    assert [error.maybe_billed for error in errors] == [True, False, False, False, False]
    assert len(site.requests) <= 1


async def test_back_ends_take_turns_and_share_a_page(site, other_site, caller):
    site.serve("/search", results("https://a.example/?utm_source=s", "https://b.example/"))
    other_site.serve(
        "/search", results("https://c.example/", "https://A.example:443/#x", "mailto:a")
    )
    both = searcher({"searxng": site.url, "tavily": other_site.url})
    leads = await both.search(caller, QUESTION, limit=5)
    assert [lead.url for lead in leads] == [f"https://{name}.example/" for name in "acb"]
    assert len(leads[0].excerpts) == 2


async def test_one_failed_back_end_is_a_warning(site, caller):
    site.serve("/search", results("https://a.example/"))
    both = searcher({"tavily": closed_port_url(), "searxng": site.url})
    assert len(await both.search(caller, QUESTION, limit=5)) == 1
    assert len(caller.warnings) == 1 and "tavily" in caller.warnings[0]


async def test_our_code_drops_what_a_back_end_should_not_have_returned(site, caller):
    urls = [
        "https://shop.com/x.gov",
        "https://a.gov.shop.com/",
        "https://ads.b.gov/",
        "https://b.gov/",
    ]
    old = {"url": "https://old.gov/", "publishedDate": "2020-01-01T00:00:00"}
    site.serve("/search", {"results": [old, *results(*urls)["results"]]})
    rules = {"allow_domains": ["*.gov"], "deny_domains": ["ads.b.gov"], "since": date(2026, 1, 1)}
    leads = await searcher({"searxng": site.url}, **rules).search(caller, QUESTION, limit=1)
    assert [lead.url for lead in leads] == ["https://b.gov/"]
