"""From an address to a document, or to the reason why there is none."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from research_module.contracts.base import sha256_of
from research_module.contracts.calls import Caller
from research_module.contracts.document import Document
from research_module.contracts.errors import ServiceError, UnreadableError
from research_module.contracts.web import Fetched, Fetcher, FetchRequest
from research_module.gather.web.obstacles import find_obstacle
from research_module.sources.fetch.guard import is_barred
from research_module.sources.fetch.redirects import MAX_REDIRECTS, REDIRECTS, too_many_redirects
from research_module.sources.fetch.urls import canonical_url
from research_module.sources.read.formats import read_document

# The event loop stays free, and a short page does not queue behind a long one.
PARSER = ThreadPoolExecutor(max_workers=3, thread_name_prefix="web-parser")


@dataclass(frozen=True)
class Page:
    url: str  # the last address reached
    document: Document | None = None  # beside a problem, the part shown before a paywall
    problem: str = ""
    transient: bool = False
    barred: bool = False  # by the address guard or robots.txt
    exists: bool = True  # the site showed it, or refused to


@dataclass(frozen=True)
class Visit:
    page: Page
    fetched: Fetched | None = None


class Pages:
    def __init__(self, fetcher: Fetcher) -> None:
        self._fetcher = fetcher
        self._parsed: dict[tuple[str, str], asyncio.Future[Page]] = {}

    async def visit(
        self, caller: Caller, url: str, may_request: Callable[[str], bool]
    ) -> Visit | None:
        """None when the address, or one that it redirects to, may not be requested.

        Each hop is a call of its own, so a page reached by several links is fetched once.
        """
        url = canonical_url(url)
        for _ in range(MAX_REDIRECTS + 1):
            if not may_request(url):
                return None
            try:
                request = FetchRequest(url=url, follow_redirects=False)
                fetched = await caller.call(self._fetcher.fetch(request))
            except ServiceError as error:
                return Visit(_failed(url, error))
            if fetched.status not in REDIRECTS:
                return Visit(await self._parse(fetched), fetched)
            url = fetched.url
        return Visit(_failed(url, too_many_redirects()))

    async def _parse(self, fetched: Fetched) -> Page:
        key = (fetched.url, sha256_of(fetched.body))
        if key not in self._parsed:
            self._parsed[key] = asyncio.wrap_future(PARSER.submit(read_page, fetched))
        return await asyncio.shield(self._parsed[key])  # another task may be waiting for it too


def read_page(fetched: Fetched) -> Page:
    """Blocking."""
    url = canonical_url(fetched.url)
    document, problem = None, ""
    try:
        document = read_document(fetched.body, url, content_type=fetched.content_type, web=True)
    except UnreadableError as error:
        problem = f"The page gave no text: {error.cause}"
    if obstacle := find_obstacle(fetched.body, fetched.content_type, document):
        return Page(url, document if obstacle.kind == "paywall" else None, obstacle.reason)
    return Page(url, document, problem)


def _failed(url: str, error: ServiceError) -> Page:
    barred = is_barred(error)
    exists = error.fault == "refused" and not barred
    return Page(url, problem=str(error), transient=error.retryable, barred=barred, exists=exists)
