"""The pages below an address: those its links lead to, nearest first, then its sitemaps'."""

import asyncio
import html
import re
from collections.abc import Iterable
from urllib.parse import urljoin, urlsplit

from lxml import etree

from research_module.contracts.calls import Caller
from research_module.contracts.errors import ServiceError
from research_module.contracts.web import Fetched, Fetcher, FetchRequest
from research_module.gather.web.obstacles import is_html
from research_module.gather.web.pages import Page, Pages, Visit
from research_module.sources.fetch.urls import canonical_url, host_of, resolve_link
from research_module.sources.fetch.waiting import all_of
from research_module.sources.fetch.wire import MAX_BYTES, inflate

_MAX_SITEMAPS = 10
_BATCH = 16
_NOT_TEXT = re.compile(
    r"\.(png|jpe?g|gif|svg|webp|avif|ico|css|m?js|woff2?|ttf|zip|gz|tgz|bz2|xz|tar|exe|dmg|msi"
    r"|deb|rpm|whl|iso|mp[34]|mov|webm|wav)$",
    re.IGNORECASE,
)
_LOCATION = re.compile(r"<(?:sm:)?loc>\s*(?:<!\[CDATA\[)?\s*([^<\s\]]+)")


class SiteWalk:
    def __init__(self, caller: Caller, fetcher: Fetcher, pages: Pages, prefix: str) -> None:
        self._caller = caller
        self._fetcher = fetcher
        self._pages = pages
        self._prefix = canonical_url(prefix)
        self._seen: set[str] = set()
        self._waiting: list[str] = []

    async def pages(self, limit: int) -> list[Page]:
        first = await self._first()
        found = {first.url: first}
        requests, listed = 1, first.barred or first.transient
        while True:
            if not self._waiting and not listed:
                self._queue(await self._from_sitemaps())
                listed = True
            # A folder often has no page of its own, and that takes nothing from the limit.
            room = limit - requests + bool(first.problem)
            if not self._waiting or room <= 0:
                break
            size = min(room, _BATCH)
            batch, self._waiting = self._waiting[:size], self._waiting[size:]
            requests += len(batch)
            visits = await all_of(self._pages.visit(self._caller, u, self._covers) for u in batch)
            for visit in filter(None, visits):
                found.setdefault(visit.page.url, visit.page)
                await self._queue_links(visit)
        self._disclose_cut(limit)
        pages = list(found.values())
        return pages[1:] if first.problem and len(pages) > 1 else pages

    async def _first(self) -> Page:
        visit = await self._pages.visit(self._caller, self._prefix, lambda _url: True)
        assert visit is not None
        self._seen.add(self._prefix)
        if urlsplit(visit.page.url).path == urlsplit(self._prefix).path:
            self._prefix = visit.page.url.partition("?")[0]  # moved to https, or to another host
        await self._queue_links(visit)
        return visit.page

    def _covers(self, url: str) -> bool:
        return url.startswith(self._prefix) and not _NOT_TEXT.search(urlsplit(url).path)

    def _queue(self, urls: Iterable[str]) -> None:
        for url in urls:
            if url not in self._seen and self._covers(url):
                self._seen.add(url)
                self._waiting.append(url)

    async def _queue_links(self, visit: Visit) -> None:
        self._seen.add(visit.page.url)
        if visit.fetched:
            self._queue(await asyncio.to_thread(page_links, visit.fetched))

    async def _from_sitemaps(self) -> list[str]:
        robots = await self._text_at(urljoin(self._prefix, "/robots.txt"))
        named: list[str] = re.findall(r"(?im)^[ \t]*sitemap:[ \t]*(\S+)", robots)
        maps = self._on_this_host([*named, "sitemap.xml", "/sitemap.xml"])
        urls: list[str] = []
        done = 0
        while done < min(len(maps), _MAX_SITEMAPS):
            text = await self._text_at(maps[done])
            locations = [html.unescape(location) for location in _LOCATION.findall(text)]
            if "<sitemapindex" in text:
                maps = self._on_this_host([*maps, *locations])
            else:
                urls += locations
            done += 1
        if len(maps) > done:
            self._caller.warn(f"Only {done} of the sitemaps for {self._prefix}* were read.")
        return sorted(self._on_this_host(urls), key=lambda url: (url.count("/"), url))

    def _on_this_host(self, targets: Iterable[str]) -> list[str]:
        urls = dict.fromkeys(resolve_link(target, self._prefix) for target in targets)
        host = host_of(self._prefix)
        return [url for url in urls if url and host_of(url) == host]

    async def _text_at(self, url: str) -> str:
        """Empty when there is none: most sites lack one of the files we try."""
        try:
            body = (await self._caller.call(self._fetcher.fetch(FetchRequest(url=url)))).body
            unpacked = inflate(body, MAX_BYTES) if body.startswith(b"\x1f\x8b") else body
        except ServiceError as error:
            if error.retryable or error.fault == "too_large":
                self._caller.warn(f"{url} was not read, so pages may be missing. {error}")
            return ""
        return unpacked.decode("utf-8", "replace")

    def _disclose_cut(self, limit: int) -> None:
        if self._waiting:
            self._caller.warn(
                f"Reading {self._prefix}* stopped at its limit of {limit} pages, with at least "
                f"{len(self._waiting)} more to go. Name a narrower address, or raise --max-sources."
            )


def page_links(page: Fetched) -> list[str]:
    """Every link of an HTML page in its order, menus included, as canonical addresses."""
    root = etree.HTML(page.body) if page.body and is_html(page.body, page.content_type) else None
    if root is None:
        return []
    declared = root.find(".//base[@href]")
    base = page.url if declared is None else resolve_link(declared.get("href", ""), page.url)
    links = (resolve_link(a.get("href", ""), base or page.url) for a in root.iter("a"))
    return list(dict.fromkeys(filter(None, links)))
