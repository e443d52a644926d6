import asyncio
import gzip
from datetime import date

import pytest

from research_module.contracts.base import Slot
from research_module.contracts.errors import LimitError
from research_module.contracts.models import Lead
from research_module.contracts.settings import RunSettings
from research_module.contracts.sources import Source, SourceRegistry
from research_module.contracts.web import OpenCopy
from research_module.gather.web.reader import WebReader
from tests.support.runs import open_test_run
from tests.support.sites import PROSE, Reply, page

TODAY = date(2026, 6, 10)
DOI = "10.1234/harbour.1"
PAYWALL = page(
    "<h1>Ships</h1><p>Purchase this article to read on.</p>",
    head=f'<meta name="citation_doi" content="{DOI}">',
)


class KnownCopies:
    def __init__(self, *urls):
        self.urls, self.asked = urls, []

    async def open_copies(self, _caller, doi):
        self.asked.append(doi)
        return [
            OpenCopy(url=url, version="accepted", found_through="Unpaywall") for url in self.urls
        ]


@pytest.fixture
def reader(fetcher):
    def build(scholar=None, **settings):
        return WebReader(fetcher, scholar, RunSettings(topic="Ships", **settings), TODAY)

    return build


def dated(day):
    return page(head=f'<meta property="article:published_time" content="{day}T09:00:00Z">')


def linking(name, *targets):
    menu = "".join(f'<a href="{target}">link</a>' for target in targets)
    return page(f"<nav>{menu}</nav><main><p>{name}. {PROSE}</p></main>")


async def test_a_page_is_read_in_full(site, reader, caller):
    url = site.serve("/news", page())
    text = await reader().read(caller, Lead(url=f"{url}?utm_medium=x", doi=DOI))
    source = text.source
    assert (source.url, source.access, source.fetched, source.doi) == (url, "full", TODAY, DOI)
    assert "412 ships" in text.document.text


async def test_links_to_one_page_make_one_request_and_one_source(site, reader, tmp_path):
    site.routes["/news"] = lambda _: Reply(page(f"<p>Visit {len(site.requests)}. {PROSE}</p>"))
    urls = [
        f"{site.url}/news",
        *(site.serve(f"/r{n}", status=302, location="/news") for n in (1, 2)),
    ]
    texts = []

    async def work(step):
        texts.extend(await asyncio.gather(*(reader().read(step, Lead(url=url)) for url in urls)))
        return SourceRegistry(sources=[])

    with open_test_run(tmp_path, "scoper") as run:
        await run.play(lambda run: run.step("read", Slot("read.json", SourceRegistry), work))
    assert len(texts) == 3 and len({text.source.id for text in texts}) == 1
    assert site.paths.count("/news") == 1


async def test_a_date_window_drops_the_old_and_labels_the_undated(site, reader, caller):
    week = reader(since=date(2026, 6, 3))
    bodies = {"/fresh": dated("2026-06-03"), "/old": dated("2026-06-02"), "/undated": page()}
    fresh, old, undated = [
        await week.read(caller, Lead(url=site.serve(path, body))) for path, body in bodies.items()
    ]
    assert (fresh.source.published, fresh.source.access_note) == (date(2026, 6, 3), "")
    assert old is None
    assert "undated" in undated.source.access_note
    assert await week.read(caller, Lead(url=f"{site.url}/old", published=TODAY)) is None


async def test_a_denied_domain_is_not_requested_even_through_a_redirect(site, reader, caller):
    denied = f"http://localhost:{site.server_port}/news"
    for url in (denied, site.serve("/link", status=302, location=denied)):
        assert await reader(deny_domains=["localhost"]).read(caller, Lead(url=url)) is None
    assert [call.vendor for call in caller.calls] == ["127.0.0.1"]


async def test_a_named_page_is_exempt_from_the_rules(site, reader, caller):
    strict = reader(allow_domains=["*.gov"], since=TODAY)
    [text] = await strict.read_named(caller, site.serve("/old", dated("2020-01-01")), 5)
    assert text.source.supplied and text.source.access == "full"


@pytest.mark.parametrize(("status", "transient"), [(404, False), (403, False), (503, True)])
async def test_an_outage_is_told_from_a_dead_link(site, reader, caller, status, transient):
    source = await reader().read(caller, Lead(url=site.serve("/a", status=status)))
    assert (source.access, source.transient) == ("unread", transient)
    assert f"HTTP {status}" in source.access_note


async def test_only_the_pages_own_words_stand_in_for_a_bot_check(site, reader, caller):
    url = site.serve("/a", page("<p>Verify you are human.</p>"))
    lead = Lead(url=url, excerpts=["It counted 412 ships."], statements=["A vendor's claim."])
    text = await reader().read(caller, lead)
    assert (text.source.access, text.document.text) == ("excerpt", "It counted 412 ships.")
    assert "bot check" in text.source.access_note
    assert isinstance(await reader().read(caller, Lead(url=url, statements=["A claim."])), Source)


async def test_an_excerpt_is_one_document_whatever_each_search_called_it(site, reader, caller):
    url = site.serve("/a", status=403)
    leads = [Lead(url=url, title=title, excerpts=[PROSE]) for title in ("Ships", "Ships | Port")]
    first, second = [await reader().read(caller, lead) for lead in leads]
    assert (first.source.id, first.document) == (second.source.id, second.document)
    assert (first.source.title, second.source.title) == ("Ships", "Ships | Port")


async def test_a_paywalled_paper_is_replaced_by_a_copy_that_can_be_read(site, reader, caller):
    paper, copy = site.serve("/paper", PAYWALL), site.serve("/copy", page())
    scholar = KnownCopies(paper, f"{site.url}/gone", copy)
    source = (await reader(scholar).read(caller, Lead(url=paper))).source
    assert (source.access, source.url, source.doi) == ("substitute", copy, DOI)
    assert "accepted version" in source.access_note and paper in source.access_note
    assert site.paths.count("/paper") == 1


async def test_an_abstract_before_a_paywall_is_an_excerpt(site, reader, caller):
    url = site.serve("/paper", PAYWALL.replace("</h1>", f"</h1><p>{PROSE} {PROSE}</p>"))
    text = await reader(KnownCopies()).read(caller, Lead(url=url))
    assert text.source.access == "excerpt" and "paywall" in text.source.access_note


async def test_a_page_that_robots_refuses_leads_to_no_other_request(site, reader, caller):
    site.serve("/robots.txt", "User-agent: *\nDisallow: /paper")
    scholar = KnownCopies(site.serve("/copy", page()))
    source = await reader(scholar).read(caller, Lead(url=f"{site.url}/paper", doi=DOI))
    assert "robots.txt" in source.access_note
    assert (scholar.asked, site.paths) == ([], ["/robots.txt"])


async def test_a_limit_is_not_mistaken_for_an_unread_page(site, reader, caller):
    async def out_of_time(_call):
        raise LimitError("The time cap was reached")

    caller.call = out_of_time
    with pytest.raises(LimitError):
        await reader().read(caller, Lead(url=site.url))


@pytest.fixture
def manual(site):
    site.serve("/docs/", linking("Start", "b", "a#part", "/blog", "logo.png", "index.html", "out"))
    site.routes["/docs/index.html"] = site.routes["/docs/"]
    site.serve("/docs/a", linking("A", "deep/c", "/docs/"))
    site.serve("/docs/out", status=302, location="/blog")
    for path in ("/docs/b", "/docs/deep/c", "/docs/orphan", "/blog"):
        site.serve(path, linking(path))
    listed = "".join(f"<url><loc>{site.url}{p}</loc></url>" for p in ("/docs/orphan", "/blog"))
    packed = site.serve("/pages.xml.gz", gzip.compress(f"<urlset>{listed}</urlset>".encode()))
    index = site.serve("/maps.xml", f"<sitemapindex><loc>{packed}</loc></sitemapindex>")
    site.serve("/robots.txt", f"Sitemap: {index}")
    return f"{site.url}/docs/"


async def test_a_pattern_reads_linked_then_listed_pages_below_it(site, manual, reader, caller):
    texts = await reader().read_named(caller, f"{manual}*", 50)
    names = [text.source.url.removeprefix(manual) for text in texts]
    assert names == ["", "b", "a", "deep/c", "orphan"]
    assert not {"/blog", "/docs/logo.png"} & set(site.paths)
    assert site.paths.count("/robots.txt") == 1 and caller.warnings == []


async def test_a_cut_is_disclosed(manual, reader, caller):
    assert len(await reader().read_named(caller, f"{manual}*", 2)) == 2
    assert "limit of 2 pages" in caller.warnings[0]


async def test_a_folder_without_a_page_is_read_from_its_sitemap(site, manual, reader, caller):
    del site.routes["/docs/"]
    [text] = await reader().read_named(caller, f"{manual}*", 1)
    assert text.source.url == f"{manual}orphan"
    [source] = await reader().read_named(caller, f"{site.url}/nothing/*", 5)
    assert source.access == "unread"
