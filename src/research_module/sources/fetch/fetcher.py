"""Fetches pages: behind the address guard, within robots.txt, a few at a time for each host."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field

import httpx
from protego import Protego
from pydantic import JsonValue

from research_module.contracts.calls import Call, Job
from research_module.contracts.errors import ServiceError
from research_module.contracts.web import Fetched, FetchRequest
from research_module.sources.fetch import wire
from research_module.sources.fetch.guard import AddressGuard, barred, is_barred, requestable
from research_module.sources.fetch.network import Network
from research_module.sources.fetch.redirects import MAX_REDIRECTS, REDIRECTS, too_many_redirects
from research_module.sources.fetch.stored import from_raw, to_raw
from research_module.sources.fetch.urls import canonical_url, host_of, resolve_link
from research_module.sources.fetch.waiting import Pace

_PER_HOST = 4
_IDLE_CONNECTIONS = 32
_CONNECT_SECONDS = 5.0
_ROBOTS_SECONDS = 10.0
_DRAIN_SECONDS = 1.0
_DEAD_HOST_SECONDS = 30.0
_MAX_CRAWL_DELAY_SECONDS = 5.0
_ROBOTS_BYTES = 512 * 1024
_ACCEPT = "text/html,application/xhtml+xml,application/pdf;q=0.9,*/*;q=0.8"
_STATUS_MEANINGS = {
    401: "The page needs a login",
    402: "The page is behind a paywall",
    403: "The site refused access",
    404: "The page does not exist",
    410: "The page has been removed",
    429: "The site is limiting requests",
}


@dataclass(frozen=True)
class _Robots:
    reply: Fetched | ServiceError
    rules: Protego


@dataclass
class _Site:
    turn: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(_PER_HOST))
    pace: Pace = field(default_factory=Pace)
    robots_lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    robots: _Robots | None = None
    failure: ServiceError | None = None
    failure_holds_until: float = 0.0


class HttpFetcher:
    def __init__(
        self,
        allowed_private_hosts: Iterable[str] = (),
        contact_email: str | None = None,
        *,
        max_bytes: int = wire.MAX_BYTES,
        seconds: float = 30.0,
    ) -> None:
        guard = AddressGuard(allowed_private_hosts)
        self._network = Network(guard, idle_connections=_IDLE_CONNECTIONS)
        self._headers = {**wire.common_headers(contact_email), "accept": _ACCEPT}
        self._max_bytes = max_bytes
        self._seconds = seconds
        self._sites: defaultdict[str, _Site] = defaultdict(_Site)

    def fetch(self, request: FetchRequest) -> Call[Fetched]:
        request = request.model_copy(update={"url": canonical_url(request.url)})

        async def send(_job: Job) -> JsonValue:
            return to_raw(await _follow(request, self._get_politely))

        return Call(
            kind="fetch",
            vendor=host_of(request.url) or "web",
            request=request.model_dump(exclude_defaults=True),
            send=send,
            parse=from_raw,
            max_retries=1,
        )

    async def aclose(self) -> None:
        """Close idle connections. A process that is about to end need not."""
        await self._network.aclose()

    async def _get_politely(self, request: FetchRequest) -> Fetched:
        url = requestable(request.url)
        site = self._sites[url.origin]
        robots = await self._robots_of(site, url.origin)
        if url.href == f"{url.origin}/robots.txt":
            if isinstance(robots.reply, ServiceError):
                raise robots.reply
            return robots.reply
        if not robots.rules.can_fetch(url.href, wire.ROBOT_NAME):
            raise barred(
                f"the robots.txt of {url.host} disallows this page",
                "If you may read it, save it and pass the file with --source.",
            )
        delay = robots.rules.crawl_delay(wire.ROBOT_NAME) or 0.0
        async with site.turn:
            await site.pace.wait(min(delay, _MAX_CRAWL_DELAY_SECONDS))
            return await self._get(request, self._seconds)

    async def _robots_of(self, site: _Site, origin: str) -> _Robots:
        asked = time.monotonic()
        async with site.robots_lock:
            if site.robots is not None:
                return site.robots
            # Pages that queued behind a failed attempt share its fate instead of repeating it.
            if site.failure and asked < site.failure_holds_until:
                raise site.failure
            try:
                site.robots = await self._read_robots(origin)
            except ServiceError as error:
                dead = error.fault in ("unreachable", "timeout")
                site.failure = error
                site.failure_holds_until = time.monotonic() + (_DEAD_HOST_SECONDS if dead else 0)
                raise
            return site.robots

    async def _read_robots(self, origin: str) -> _Robots:
        """As RFC 9309 asks: a missing file allows everything, and a failing one nothing yet."""
        seconds = min(self._seconds, _ROBOTS_SECONDS)
        request = FetchRequest(url=f"{origin}/robots.txt")
        try:
            reply = await _follow(request, lambda hop: self._get(hop, seconds))
        except ServiceError as error:
            if error.retryable or is_barred(error):
                raise
            return _Robots(error, Protego.parse(""))
        text = reply.body[:_ROBOTS_BYTES].decode("utf-8-sig", "replace")
        return _Robots(reply, Protego.parse(text))

    async def _get(self, request: FetchRequest, seconds: float) -> Fetched:
        host = requestable(request.url).host
        validators = {"if-none-match": request.etag, "if-modified-since": request.last_modified}
        conditions = {name: value for name, value in validators.items() if value}
        async with wire.exchange(host, seconds):
            outgoing = httpx.Request(
                "GET",
                request.url,
                headers=httpx.Headers(self._headers | conditions, encoding="utf-8"),
                extensions={"timeout": {"connect": _CONNECT_SECONDS}},
            )
            response = await self._network.handle_async_request(outgoing)
            try:
                body = await self._body_of(response)
            finally:
                await response.aclose()
        return _fetched(request.url, response, body, conditional=bool(conditions))

    async def _body_of(self, response: httpx.Response) -> bytes:
        if response.is_success:
            return await wire.read_body(response, self._max_bytes)
        # Read only to keep the connection, so nothing wrong with it may hide the status.
        with suppress(ServiceError, httpx.HTTPError, TimeoutError):
            await asyncio.wait_for(wire.read_body(response, self._max_bytes), _DRAIN_SECONDS)
        return b""


async def _follow(
    request: FetchRequest, get: Callable[[FetchRequest], Awaitable[Fetched]]
) -> Fetched:
    for _ in range(MAX_REDIRECTS + 1):
        page = await get(request)
        if page.status not in REDIRECTS or not request.follow_redirects:
            return page
        request = request.model_copy(update={"url": page.url})
    raise too_many_redirects()


def _fetched(url: str, response: httpx.Response, body: bytes, *, conditional: bool) -> Fetched:
    status, headers = response.status_code, response.headers
    if headers.get("cf-mitigated") or headers.get("x-amzn-waf-action"):
        raise ServiceError("refused", f"The site answered with a bot check (HTTP {status})")
    if status in REDIRECTS and "location" in headers:
        target = resolve_link(headers["location"], url)
        if target is None:
            raise barred("the page redirects to something that is not an http or https address")
        return Fetched(url=target, status=status, content_type="", body=b"")
    if not (response.is_success or (status == 304 and conditional)):
        meaning = _STATUS_MEANINGS.get(status, "The site answered with an error")
        cause = f"{meaning} (HTTP {status})"
        raise ServiceError(wire.fault_of(status), cause, retry_after=wire.retry_after(headers))
    next_link = response.links.get("next")
    return Fetched(
        url=url,
        status=304 if status == 304 else 200,
        content_type=headers.get("content-type", ""),
        body=body,
        etag=headers.get("etag"),
        last_modified=headers.get("last-modified"),
        next_url=resolve_link(next_link["url"], url) if next_link else None,
    )
