"""Reads a watch on the web: asks only for what changed, follows paging, and renders if needed."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import replace

from research_module.contracts.base import sha256_of
from research_module.contracts.calls import Caller
from research_module.contracts.errors import ServiceError, UnreadableError
from research_module.contracts.web import Fetched, FetchRequest
from research_module.gather.web.pages import PARSER
from research_module.missions.packs import feeds
from research_module.missions.packs.content import Content, Entry, listing
from research_module.missions.packs.pages import ScriptOnlyError, pack_of, read_body, refuse_walls
from research_module.missions.packs.services import SERVICES, ListService, service_at
from research_module.missions.packs.snapshot import Unchanged, Validators
from research_module.missions.packs.tools import Tools
from research_module.missions.packs.watch import Watch
from research_module.sources.fetch.urls import host_of, parse_web_url
from research_module.sources.fetch.wire import MAX_BYTES, inflate
from research_module.sources.read.formats import parser_failures_refused

type Outcome = tuple[Content, Validators] | Unchanged

_ROLLING_PAGES = 3
_WHOLE_LIST_PAGES = 20
NEEDS_BROWSER = "To read it, install the browser extra and Chromium."


async def parsed[T](work: Callable[[], T]) -> T:
    def guarded() -> T:
        with parser_failures_refused():
            return work()

    return await asyncio.get_running_loop().run_in_executor(PARSER, guarded)


class Remote:
    def __init__(
        self, caller: Caller, watch: Watch, previous: Validators | None, tools: Tools
    ) -> None:
        self._caller, self._watch, self._previous, self._tools = caller, watch, previous, tools

    async def read(self) -> Outcome:
        watch, previous = self._watch, self._previous
        service = service_at(watch.target) if watch.pack == "auto" else SERVICES.get(watch.pack)
        if watch.options.get("render"):
            return await self._rendered("The watch asks for a browser")
        page = await self._fetch(self._first_url(service), previous)
        if previous and page.status == 304:
            return Unchanged(validators=previous)
        if unchanged := self._unchanged([page]):
            return unchanged
        pack = service.pack if service else await parsed(lambda: pack_of(page, watch, previous))
        if pack in SERVICES or pack == "sitemap":
            await parsed(lambda: refuse_walls(page))
            return await (self._list(SERVICES[pack], page) if pack in SERVICES else self._map(page))
        try:
            return await parsed(lambda: read_body(page, pack, watch)), _validators([page])
        except ScriptOnlyError as error:
            if pack != "page":
                raise
            return await self._rendered(error.cause)

    def _first_url(self, service: ListService | None) -> str:
        if service is None:
            if parse_web_url(self._watch.target) is None:
                raise UnreadableError("The target is not an http or https address")
            return self._watch.target
        if service.pack == "sec" and not self._tools.contact_email:
            raise UnreadableError(
                "The SEC answers only requests that give a contact address",
                "Set RESEARCH_CONTACT_EMAIL.",
            )
        return service.first_url(self._watch, self._tools)

    async def _fetch(self, url: str, known: Validators | None = None) -> Fetched:
        request = FetchRequest(
            url=url, etag=known and known.etag, last_modified=known and known.last_modified
        )
        page = await self._caller.call(self._tools.fetcher.fetch(request))
        is_packed = page.body.startswith(b"\x1f\x8b")
        return replace(page, body=inflate(page.body, MAX_BYTES)) if is_packed else page

    async def _further(self, url: str) -> Fetched:
        try:
            return await self._fetch(url)
        except ServiceError as error:
            cause = f"A further page of the list failed: {error.cause}"
            raise ServiceError(error.fault, cause, error.next_step) from error

    def _unchanged(self, pages: Sequence[Fetched]) -> Unchanged | None:
        now, previous = _validators(pages), self._previous
        if previous is None or previous.body_sha256 != now.body_sha256:
            return None
        fresh = {"etag": now.etag, "last_modified": now.last_modified}
        return Unchanged(validators=previous.model_copy(update=fresh))

    async def _rendered(self, reason: str) -> Outcome:
        if self._tools.browser is None:
            raise UnreadableError(reason, NEEDS_BROWSER)
        page = await self._caller.call(self._tools.browser.render(self._watch.target))
        return self._unchanged([page]) or (
            await parsed(lambda: read_body(page, "page", self._watch)),
            _validators([page]),
        )

    def _most_pages(self, *, rolling: bool) -> int:
        usual = _ROLLING_PAGES if rolling else _WHOLE_LIST_PAGES
        return int(self._watch.options.get("max_pages", usual))

    async def _list(self, service: ListService, first: Fetched) -> Outcome:
        pages, entries = [first], list[Entry]()
        while True:
            reply = await parsed(lambda: service.read(pages[-1].body))
            entries += reply.entries()
            following = service.next_url(pages[-1], reply)
            if not following or following in (page.url for page in pages):
                break
            if len(pages) >= self._most_pages(rolling=service.rolling):
                if service.rolling:
                    break
                raise _too_long(len(pages))
            pages.append(await self._further(following))
        # What is new in a rolling list is on its first page.
        telling = pages[:1] if service.rolling else pages
        return self._unchanged(telling) or (
            listing(service.pack, service.kind, entries, rolling=service.rolling),
            _validators(telling),
        )

    async def _map(self, first: Fetched) -> Outcome:
        pages, entries, named = [first], list[Entry](), [first.url]
        while True:
            found, maps = await parsed(lambda: feeds.read_sitemap(pages[-1].body))
            entries += found
            named += [u for u in dict.fromkeys(maps) if u not in named and _same_site(u, first.url)]
            if len(named) > self._most_pages(rolling=False):
                raise _too_long(self._most_pages(rolling=False))
            if len(pages) == len(named):
                break
            pages.append(await self._further(named[len(pages)]))
        return self._unchanged(pages) or (
            await parsed(lambda: listing("sitemap", "link", entries, rolling=False)),
            _validators(pages),
        )


def _validators(pages: Sequence[Fetched]) -> Validators:
    """The first of several pages does not vouch for the others, so it is asked for in full."""
    digest = sha256_of(b"\0".join(page.body for page in pages))
    if len(pages) > 1:
        return Validators(body_sha256=digest)
    return Validators(body_sha256=digest, etag=pages[0].etag, last_modified=pages[0].last_modified)


def _same_site(url: str, other: str) -> bool:
    return host_of(url).removeprefix("www.") == host_of(other).removeprefix("www.")


def _too_long(pages: int) -> UnreadableError:
    return UnreadableError(
        f"The list has more than {pages} pages", "Raise the watch's max_pages option."
    )
