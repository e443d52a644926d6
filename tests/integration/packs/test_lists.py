"""Every reply here is synthetic: written for the test, and not recorded from a live service."""

import gzip
import json

import pytest

from research_module.contracts.config import ResearchModuleConfig
from research_module.missions.facts.compare import compare
from research_module.missions.facts.extract import facts_of
from research_module.missions.packs.services import SERVICES
from research_module.missions.packs.snapshot import Unchanged
from research_module.sources.search.catalog import build_search
from tests.support.sites import Reply, page

DAY = "2026-02-03"


def each(make, wrap=lambda items: items):
    return lambda numbers: json.dumps(wrap([make(str(n), f"Entry {n}") for n in numbers]))


def labelled(**values):
    return {name.replace("_", ":"): {"label": value} for name, value in values.items()}


def filings(numbers):
    columns = {"accessionNumber": numbers, "filingDate": [DAY] * len(numbers)}
    return {"cik": "42", "filings": {"recent": columns | {"form": ["8-K"] * len(numbers)}}}


PLACE = {"team": "Sales", "location": "Oslo"}
# For each pack: a public address, the path that it leads to, the reply and the fields read.
CASES = {
    "github-releases": (
        "https://github.com/acme/tool/releases",
        "/repos/acme/tool/releases",
        each(lambda n, title: {"tag_name": f"v{n}", "name": title, "body": "Faster"}),
        {"version": "v3", "text": "Faster"},
    ),
    "github-issues": (
        "https://github.com/acme/tool/issues",
        "/repos/acme/tool/issues",
        each(lambda n, t: {"number": n, "title": t, "state": "open", "labels": [{"name": "bug"}]}),
        {"state": "open", "labels": "bug"},
    ),
    "greenhouse": (
        "https://boards.greenhouse.io/acme",
        "/v1/boards/acme/jobs",
        each(
            lambda n, title: (
                {"id": n, "title": title, "absolute_url": f"https://a.test/{n}"}
                | {"location": {"name": "Oslo"}, "departments": [{"name": "Sales"}]}
            ),
            lambda jobs: {"jobs": jobs},
        ),
        PLACE,
    ),
    "lever": (
        "https://jobs.lever.co/acme",
        "/v0/postings/acme",
        each(lambda n, title: {"id": n, "text": title, "categories": PLACE, "createdAt": 1.7e12}),
        PLACE,
    ),
    "ashby": (
        "https://jobs.ashbyhq.com/acme",
        "/posting-api/job-board/acme",
        each(
            lambda n, t: {"title": t, "jobUrl": f"https://a.test/{n}"} | PLACE,
            lambda j: {"jobs": j},
        ),
        PLACE,
    ),
    "hacker-news": (
        "https://hn.algolia.com/?q=acme",
        "/api/v1/search_by_date",
        each(
            lambda n, t: {"objectID": n, "title": t, "story_text": "<p>Hi</p>"},
            lambda h: {"hits": h},
        ),
        {"text": "Hi"},
    ),
    "sec": (
        "https://www.sec.gov/edgar/browse/?CIK=42",
        "/submissions/CIK0000000042.json",
        each(lambda n, _: n, filings),
        {"form": "8-K"},
    ),
    "federal-register": (
        "https://www.federalregister.gov/documents/search?conditions[term]=drones",
        "/api/v1/documents.json",
        each(
            lambda n, title: {"document_number": n, "title": title, "comments_close_on": DAY},
            lambda results: {"count": len(results), "results": results},
        ),
        {"comments_close": DAY},
    ),
    "app-reviews": (
        "https://apps.apple.com/de/app/acme/id77",
        "/de/rss/customerreviews/id=77/sortBy=mostRecent/page=1/json",
        each(
            lambda n, title: labelled(id=n, title=title, content="Slow", im_rating="2"),
            lambda reviews: {"feed": {"entry": reviews}},
        ),
        {"rating": "2", "text": "Slow"},
    ),
    "status": (
        "https://acme.statuspage.io",
        "/api/v2/incidents.json",
        each(lambda n, t: {"id": n, "name": t, "status": "resolved"}, lambda i: {"incidents": i}),
        {"status": "resolved"},
    ),
}


@pytest.fixture(autouse=True)
def _endpoints(site, watcher):
    watcher.tools["endpoints"] = {service.endpoint: site.url for service in SERVICES.values()}
    watcher.tools["contact_email"] = "analyst@example.test"


@pytest.mark.parametrize("known_by", ["address", "content"])
@pytest.mark.parametrize("pack", SERVICES)
async def test_a_service_reports_what_is_new(pack, known_by, site, watcher):
    address, path, reply, fields = CASES[pack]
    target = address if known_by == "address" else site.url + path
    site.serve(path, reply([2, 1]))
    first = await watcher.read(target)
    assert first.pack == pack
    assert isinstance(await watcher.read(target, first), Unchanged)
    site.serve(path, reply([2, 3]))
    second = await watcher.read(target, first)
    added, *removed = compare(first, second).changes
    assert added.edits[0].after.fields == fields
    assert added.after.startswith(added.label)
    assert second.document.text.endswith(added.after)
    assert len(removed) == (added.nature == "job")
    site.serve(path, {"message": "Try later"})
    assert "format" in (await watcher.read(target, second)).reason
    site.serve(path, page("<p>Verify you are human</p>"))
    assert "bot check" in (await watcher.read(target, second)).reason


async def test_paging_is_followed_and_a_failed_page_leaves_the_list_unread(site, watcher):
    reply = CASES["greenhouse"][2]
    site.serve("/v1/boards/acme/jobs", reply([1]), link='</more>; rel="next"', etag="1")
    site.serve("/more", reply([2]))
    first = await watcher.read("acme", pack="greenhouse")
    site.serve("/more", reply([2, 3]))
    assert len((await watcher.read("acme", first, pack="greenhouse")).items) == 3
    assert not any("if-none-match" in request.headers for request in site.requests)
    cut = await watcher.read("acme", pack="greenhouse", options={"max_pages": 1})
    assert "max_pages" in cut.reason
    site.serve("/more", status=500)
    assert "further page" in (await watcher.read("acme", first, pack="greenhouse")).reason


async def test_an_endless_rolling_list_stops_at_its_limit(site, watcher):
    def hits(request):
        at = int(request.query.get("page", 0))
        return Reply({"hits": [{"objectID": str(at)}], "page": at, "nbPages": 999})

    site.routes["/api/v1/search_by_date"] = hits
    found = await watcher.read("R&D tools", pack="hacker-news")
    assert [item.key for item in found.items] == ["0", "1", "2"]
    assert site.requests[-1].query["query"] == "R&D tools"


async def test_the_sec_is_not_asked_without_a_contact_address(site, watcher):
    watcher.tools["contact_email"] = None
    assert "RESEARCH_CONTACT_EMAIL" in (await watcher.read("42", pack="sec")).reason
    assert site.requests == []


def feed(*numbers):
    items = "".join(f"<item><guid>{n}</guid><title>Post {n}</title></item>" for n in numbers)
    return f'<?xml version="1.0"?><rss version="2.0"><channel>{items}</channel></rss>'


async def test_a_feed_is_a_feed_whatever_its_name(site, watcher):
    first = await watcher.read(site.serve("/news.html", feed(2, 1)))
    second = await watcher.read(site.serve("/news.html", feed(3, 2)), first)
    found = compare(first, second)
    assert [change.summary for change in found.changes] == ["New post: Post 3"]
    assert [entry.label for entry in found.suppressed] == ["Post 1"]
    assert compare(second, first, seen={fact.key for fact in facts_of(first)}).changes == []
    assert (
        "whole" in (await watcher.read(site.serve("/news.html", feed(4, 3)[:-30]), second)).reason
    )
    assert "empty" in (await watcher.read(site.serve("/news.html", feed()), second)).reason


async def test_a_sitemap_reports_new_and_removed_pages_but_not_new_dates(site, watcher):
    def urls(day, *names):
        rows = (f"<url><loc>{site.url}/{n}</loc><lastmod>{day}</lastmod></url>" for n in names)
        space = "http://www.sitemaps.org/schemas/sitemap/0.9"
        return gzip.compress(f'<urlset xmlns="{space}">{"".join(rows)}</urlset>'.encode())

    part = site.serve("/part.gz", urls(DAY, "a", "b"))
    index = site.serve("/map", f"<sitemapindex><sitemap><loc>{part}</loc></sitemap></sitemapindex>")
    first = await watcher.read(index)
    site.serve("/part.gz", urls("2026-02-20", "b", "c"))
    changes = compare(first, await watcher.read(index, first)).changes
    assert [(c.action, c.url[-1]) for c in changes] == [("added", "c"), ("removed", "a")]


async def test_a_search_reports_new_results_but_not_new_snippets(site, watcher):
    assert "back end" in (await watcher.read("acme", pack="search")).reason
    config = ResearchModuleConfig(searxng_url=site.url)
    watcher.tools["searches"] = [build_search("searxng", config, {})]
    copies = []
    for names in ("ab", "bc"):
        results = [{"url": f"https://{n}.test/", "title": n, "content": names} for n in names]
        site.serve("/search", {"results": results})
        copies.append(await watcher.read("acme", *copies, pack="search"))
    assert [change.url for change in compare(*copies).changes] == ["https://c.test/"]
