"""Proposes, from a company's home page, the pages that are worth watching."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal
from urllib.parse import urlsplit

from research_module.contracts.calls import Caller
from research_module.contracts.errors import ServiceError, UnreadableError
from research_module.contracts.web import Fetched, Fetcher, FetchRequest
from research_module.missions.packs.pages import read_page
from research_module.missions.packs.remote import parsed
from research_module.missions.packs.services import service_at
from research_module.missions.packs.watch import Watch
from research_module.sources.fetch.urls import host_of, resolve_link
from research_module.sources.read.encoding import decode_text
from research_module.sources.read.html.tree import parse_html, text_in

type Role = Literal["pricing", "changelog", "blog", "jobs", "status"]

_NAMES: dict[Role, str] = {
    "pricing": r"pricing|prices|plans(?: (?:and )?pricing)?|preise|tarifs|precios",
    "changelog": r"change ?log|releases|release notes|what ?s new|(?:product )?updates",
    "blog": r"blog|news|newsroom",
    "jobs": r"jobs|careers?|(?:we ?(?:a?re) )?hiring|open (?:roles|positions)|join us|karriere",
    "status": r"(?:system |service )?status",
}
_SERVICE_ROLES: dict[str, Role] = {"job": "jobs", "release": "changelog", "incident": "status"}
_FEED_TYPE = re.compile(r"application/(?:rss|atom)\+xml")


@dataclass(frozen=True)
class Proposal:
    role: Role
    watch: Watch


@dataclass(frozen=True)
class _Link:
    url: str
    text: str
    is_feed: bool


async def propose_pages(
    caller: Caller, fetcher: Fetcher, subject: str, home_url: str
) -> list[Proposal]:
    """At most one page for each role. Raises ServiceError when the home page cannot be read."""
    home = await caller.call(fetcher.fetch(FetchRequest(url=home_url)))
    links = await parsed(lambda: _links(home))
    proposals: dict[str, Proposal] = {}
    for role in _NAMES:
        url = _best(role, links, home.url)
        if url and role in ("changelog", "blog", "jobs") and not _is_list(url, links):
            url = await _list_behind(caller, fetcher, role, url, links) or url
        if url:
            proposals.setdefault(url, Proposal(role, Watch(subject=subject, target=url)))
    if not proposals:
        try:
            await parsed(lambda: read_page(home, Watch(subject=subject, target=home_url)))
        except UnreadableError as error:
            raise ServiceError("refused", error.cause, "Name the pages with --watch.") from error
    return list(proposals.values())


def _links(page: Fetched) -> list[_Link]:
    return list(_links_in(decode_text(page.body, page.content_type), page.url))


def _links_in(markup: str, base: str) -> Iterator[_Link]:
    for element in parse_html(markup).iter("a", "link", "iframe", "script"):
        url = resolve_link(element.get("href") or element.get("src") or "", base)
        is_feed = bool(_FEED_TYPE.match(element.get("type", "")))
        if url and url != base and (element.tag == "a" or is_feed or service_at(url)):
            yield _Link(url, text_in(element).strip() or element.get("title", ""), is_feed)


def _best(role: Role, links: list[_Link], home_url: str) -> str | None:
    scored = [(score, link.url) for link in links if (score := _fit(role, link, home_url))]
    return max(scored, key=lambda fit: (fit[0], -len(fit[1])))[1] if scored else None


def _fit(role: Role, link: _Link, home_url: str) -> int:
    def names(text: str) -> bool:
        return bool(re.fullmatch(_NAMES[role], " ".join(re.findall(r"[^\W_]+", text.lower()))))

    if service := service_at(link.url):
        if _SERVICE_ROLES.get(service.kind) != role:
            return 0
        # A page may link to any repository, but hardly to another company's job board.
        return 9 if service.kind == "job" else 2 * names(link.text)
    host, parts = host_of(link.url), [part for part in urlsplit(link.url).path.split("/") if part]
    is_own = f".{host}".endswith("." + host_of(home_url).removeprefix("www."))
    if link.is_feed:
        named = any(map(names, [*parts, *link.text.split()]))
        return 8 if named and role != "pricing" else int(role == "blog")
    place = re.sub(r"\.\w+$", "", parts[-1]) if parts else host.partition(".")[0]
    return 3 * (is_own and names(place)) + (2 + is_own) * names(link.text)


def _is_list(url: str, links: list[_Link]) -> bool:
    return bool(service_at(url)) or any(link.is_feed and link.url == url for link in links)


async def _list_behind(
    caller: Caller, fetcher: Fetcher, role: Role, url: str, at_home: list[_Link]
) -> str | None:
    """The page's own feed or job board, whose items have ids."""
    with suppress(ServiceError, UnreadableError):
        page = await caller.call(fetcher.fetch(FetchRequest(url=url)))
        for link in await parsed(lambda: _links(page)):
            service = service_at(link.url)
            # A feed that every page names is the blog's.
            is_its_feed = link.is_feed and (role == "blog" or link not in at_home)
            if (service and service.kind == "job") if role == "jobs" else is_its_feed:
                return link.url
    return None
