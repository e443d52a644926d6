"""Reads watches on loopback, and compares what they gave."""

import json
from datetime import date

from markdown_it import MarkdownIt

from research_module.contracts.sources import SourceText
from research_module.contracts.web import Fetched
from research_module.missions.packs.pages import pack_of, read_body
from research_module.missions.packs.reading import read_watch
from research_module.missions.packs.snapshot import Snapshot, Validators
from research_module.missions.packs.tools import Tools
from research_module.missions.packs.watch import Watch
from research_module.sources.fetch.fetcher import HttpFetcher
from tests.support.callers import DirectCaller


class OneSiteFetcher(HttpFetcher):
    """Fails a test that would reach beyond loopback, before anything is sent."""

    def __init__(self, site):
        super().__init__([site.host])

    def fetch(self, request):
        assert request.url.startswith("http://127.0.0.1:"), request.url
        return super().fetch(request)


class Watcher:
    def __init__(self, site, folder):
        self.fetcher = OneSiteFetcher(site)
        self.caller = DirectCaller()
        self.tools = {"fetcher": self.fetcher, "today": date(2026, 3, 1), "folder": folder}

    async def read(self, target, since=None, **fields):
        watch = Watch(subject="Acme", target=target, **fields)
        return await read_watch(self.caller, watch, since and since.validators, Tools(**self.tools))


def snapshot_of(text):
    """Of a page in HTML or Markdown."""
    name = "page.html" if text.startswith("<") else "page.md"
    return snapshot_of_file(name, text.encode("utf-8"))


def snapshot_of_file(name, data):
    page, watch = Fetched(name, 200, "", data), Watch(subject="Acme", target=name)
    content = read_body(page, pack_of(page, watch, None), watch)
    return Snapshot(
        pack=content.pack,
        items=content.items,
        source=SourceText.of(content.document, url=name, origin="file").source,
        document=content.document,
        validators=Validators(body_sha256=""),
        banners=content.banners,
    )


def as_live_page(markdown, visit, *, landmarks):
    """The text inside menus, banners, counters and timestamps that differ on each visit."""
    body = (
        MarkdownIt("commonmark")
        .enable("table")
        .render(markdown.split("\n---\n", 1)[-1] if markdown.startswith("---") else markdown)
    )
    menu = "".join(f'<li><a href="/{n}">Product {n}</a></li>' for n in range(visit, visit + 6))
    offer = ["Spring sale: 20% off until Friday!", "Meet us in Lisbon, tickets from $99"][visit]
    stamps = (
        f"<p>Page generated at 2026-03-0{visit + 1}T1{visit}:04:5{visit}Z</p>"
        f"<p>{1200 + visit * 37:,} people viewed this page</p><p>Request ID: 9f{visit}c2ab71d</p>"
    )
    if landmarks:
        top = f'<nav><ul>{menu}</ul></nav><main><div class="promo-banner">{offer}</div>'
        end = f"{stamps}</main><footer>© {2025 + visit} Acme</footer>"
    else:
        top = f'<div class="menu"><ul>{menu}</ul></div><div id="banner">{offer}</div><div>'
        end = f"</div><div>{stamps}© {2025 + visit} Acme</div>"
    head = f"<title>Acme</title><script>nonce={visit}</script>"
    return f"<!doctype html><html><head>{head}</head><body>{top}{body}{end}</body></html>"


def score(changes, pair):
    """For each expected change whether it was found, and the noise that was reported."""
    expected = json.loads((pair / "expected.json").read_text(encoding="utf-8"))
    told = [f"{change.summary} {change.before} {change.after}".lower() for change in changes]
    found = [
        any(all(word.lower() in text for word in change["must_mention"]) for text in told)
        for change in expected["changes"]
    ]
    return found, [word for word in expected["noise"] if any(word.lower() in t for t in told)]
