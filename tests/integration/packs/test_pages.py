import pytest
from openpyxl import Workbook
from pydantic import ValidationError

from research_module.contracts.errors import ServiceError
from research_module.missions.facts.compare import compare
from research_module.missions.packs import remote
from research_module.missions.packs.discovery import propose_pages
from research_module.missions.packs.snapshot import Snapshot, Unchanged, Unread
from research_module.missions.packs.watch import Watch
from tests.support.sites import PROSE, Reply, page

PRICES = page(f'<h1>Plans</h1><p id="pro">Pro: $49</p><p>{PROSE}</p><p>{PROSE}</p>')


def write(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding="utf-8")


async def test_a_page_is_asked_for_conditionally(site, watcher):
    site.routes["/p"] = lambda request: (
        Reply(status=304)
        if "if-none-match" in request.headers
        else Reply(PRICES, 200, {"etag": "1"})
    )
    first = await watcher.read(site.url + "/p")
    assert await watcher.read(site.url + "/p", first) == Unchanged(validators=first.validators)
    assert site.requests[-1].headers["if-none-match"] == "1"
    assert Snapshot.model_validate_json(first.model_dump_json()) == first


async def test_the_same_body_is_not_parsed_again(site, watcher, monkeypatch):
    first = await watcher.read(site.serve("/p", PRICES))
    monkeypatch.delattr(remote, "parsed")
    assert isinstance(await watcher.read(site.url + "/p", first), Unchanged)


@pytest.mark.parametrize(
    ("body", "status", "reason"),
    [
        (page("<p>Verify you are human</p>", title="Just a moment..."), 200, "bot check"),
        (page('<input type="password">', title="Sign in"), 200, "login"),
        (page('<div id="root"></div><script src="a.js"></script>'), 200, "browser extra"),
        (page("<p>We are down for maintenance.</p>"), 200, "error page"),
        (page("<h1>Plans</h1>"), 200, "empty"),
        (page("<h1>Plans</h1><p>Pro: $49</p>"), 200, "vanished"),
        ("", 200, "empty"),
        ("", 503, "503"),
    ],
)
async def test_what_is_not_the_page_is_unread(site, watcher, body, status, reason):
    first = await watcher.read(site.serve("/p", PRICES))
    second = await watcher.read(site.serve("/p", body, status), first)
    assert isinstance(second, Unread)
    assert reason in second.reason


async def test_a_page_may_shrink_when_the_watch_says_so(site, watcher):
    first = await watcher.read(site.serve("/p", PRICES))
    url = site.serve("/p", page("<p>Pro: $49</p>"))
    assert isinstance(await watcher.read(url, first, options={"may_shrink": True}), Snapshot)


async def test_selectors_narrow_a_page_and_one_that_matches_nothing_is_unread(site, watcher):
    url = site.serve("/p", PRICES)
    assert (await watcher.read(url, selector="#pro")).document.text == "Pro: $49"
    assert "$49" not in (await watcher.read(url, drop=["#pro"])).document.text
    assert "selector" in (await watcher.read(url, selector=".gone")).reason


@pytest.mark.parametrize(
    "fields", [{"selector": "a >"}, {"ignore": ["("]}, {"options": {"max_pages": "x"}}]
)
def test_a_wrong_watch_names_its_field(fields):
    with pytest.raises(ValidationError, match=next(iter(fields))):
        Watch(subject="Acme", target="page.md", **fields)


async def test_a_folder_is_one_copy_with_a_section_for_each_file(watcher, tmp_path):
    write(tmp_path / "docs/plans.md", "# Plans\n\nPro: $49")
    first = await watcher.read(str(tmp_path / "docs"))
    assert first.source.url == "docs"
    assert isinstance(await watcher.read("docs", first), Unchanged)
    write(tmp_path / "docs/plans.md", "# Plans\n\nPro: $59")
    write(tmp_path / "docs/terms.md", "# Terms\n\nNo refunds.")
    changes = compare(first, await watcher.read("docs", first)).changes
    assert [(c.action, c.label) for c in changes] == [("changed", "Pro"), ("added", "terms.md")]
    write(tmp_path / "docs/terms.md", "")
    assert "terms.md" in (await watcher.read("docs", first)).reason


async def test_a_missing_file_is_unread(watcher, tmp_path):
    reading = await watcher.read("gone.md")
    assert reading.url == "gone.md"
    assert str(tmp_path) not in reading.reason


async def test_rows_of_an_export_are_keyed_by_their_id(watcher, tmp_path):
    write(tmp_path / "plans.csv", "id,plan,price\n1,Basic,$10\n2,Pro,$49\n")
    first = await watcher.read("plans.csv")
    write(tmp_path / "plans.csv", "id,plan,price\n3,Team,$99\n2,Pro,$59\n1,Basic,$10\n")
    added, changed = compare(first, await watcher.read("plans.csv", first)).changes
    assert (added.action, added.label) == ("added", "Team")
    assert (changed.nature, changed.label, changed.percent) == ("price", "Pro", 20.4)


async def test_rows_without_an_id_are_known_by_their_text(watcher, tmp_path):
    copies = []
    for texts in (["Too slow", "Love it"], ["Love it", "Sync is broken", "Too slow"]):
        book = Workbook()
        for row in [("#", "text"), *enumerate(texts, 1)]:
            book.active.append(row)
        book.save(tmp_path / "reviews.xlsx")
        copies.append(await watcher.read("reviews.xlsx", *copies))
    assert [change.label for change in compare(*copies).changes] == ["Sync is broken"]


async def test_a_home_page_gives_its_pages_their_feeds_and_its_job_board(site, watcher):
    links = {"/plans": "Pricing", "/new": "What's new", "/blog": "Blog", "/careers": "Careers"}
    links |= {"/blog/our-pricing": "Why our pricing changed", "https://github.com/x/y": "Built on"}
    menu = "".join(f'<a href="{href}">{text}</a>' for href, text in links.items())
    site.serve("/blog", page(head='<link type="application/rss+xml" href="/rss.xml">'))
    site.serve("/careers", page('<a href="https://jobs.lever.co/acme">Open roles</a>'))
    home = site.serve("/", page(f"<nav>{menu}</nav>"))
    proposals = await propose_pages(watcher.caller, watcher.fetcher, "Acme", home)
    assert {p.role: p.watch.target.removeprefix(site.url) for p in proposals} == {
        "pricing": "/plans",
        "changelog": "/new",
        "blog": "/rss.xml",
        "jobs": "https://jobs.lever.co/acme",
    }


async def test_a_home_page_behind_a_bot_check_says_so(site, watcher):
    home = site.serve("/", page("<p>Verify you are human</p>"))
    with pytest.raises(ServiceError, match="bot check"):
        await propose_pages(watcher.caller, watcher.fetcher, "Acme", home)
