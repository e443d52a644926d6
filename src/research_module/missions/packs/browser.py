"""Renders a script-only page in Chromium. The browser has no network of its own: each of its
requests is made for it by the fetcher, behind the address guard and within robots.txt."""

import asyncio
import shutil
from contextlib import suppress
from importlib import util
from typing import TYPE_CHECKING

from pydantic import JsonValue

from research_module.contracts.calls import Call, Job
from research_module.contracts.errors import ServiceError
from research_module.contracts.web import Fetched, Fetcher, FetchRequest
from research_module.sources.fetch.stored import from_raw, to_raw
from research_module.sources.fetch.urls import canonical_url, host_of

if TYPE_CHECKING:
    from playwright.async_api import Browser, Playwright, Route

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
_SWITCHES = [
    "--disable-background-networking",
    "--disable-component-update",
    "--no-pings",
    "--no-proxy-server",
    # Whatever is not routed to the fetcher, such as a WebSocket, finds no host, even by number.
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
]
_CARRIES_TEXT = frozenset({"document", "script", "xhr", "fetch"})
_MOST_REQUESTS = 200
_SECONDS = 45
_SETTLE_MS = 10_000


def find_browser(fetcher: Fetcher) -> "Chromium | None":
    """None without the `browser` extra, or without Chromium on the PATH."""
    program = next(filter(None, map(shutil.which, _PROGRAMS)), None)
    return Chromium(program, fetcher) if program and util.find_spec("playwright") else None


class Chromium:
    def __init__(self, program: str, fetcher: Fetcher) -> None:
        self._program = program
        self._fetcher = fetcher
        self._turn = asyncio.Lock()

    def render(self, url: str) -> Call[Fetched]:
        url = canonical_url(url)

        async def send(job: Job) -> JsonValue:
            async with self._turn:
                return to_raw(await self._render(url, _Relay(self._fetcher, job)))

        return Call(
            kind="fetch",
            vendor=host_of(url) or "web",
            request={"url": url, "rendered": True},
            send=send,
            parse=from_raw,
            max_retries=1,
        )

    async def _render(self, url: str, relay: "_Relay") -> Fetched:
        from playwright.async_api import Error, async_playwright

        # Fetched first, so that the browser starts at the address that redirects end on.
        url = (await relay.fetch(url)).url
        try:
            async with async_playwright() as playwright, await self._launch(playwright) as browser:
                markup = await asyncio.wait_for(_markup(browser, url, relay), _SECONDS)
        except TimeoutError as error:
            raise ServiceError("timeout", "The page's scripts did not finish") from error
        except Error as error:
            detail = error.message.partition("\n")[0].replace(self._program, "Chromium")
            raise ServiceError("invalid_reply", f"The browser failed: {detail}") from error
        if relay.failure:
            raise ServiceError(relay.failure.fault, f"Part of the page failed: {relay.failure}")
        return Fetched(url, 200, "text/html; charset=utf-8", markup.encode("utf-8", "replace"))

    async def _launch(self, playwright: "Playwright") -> "Browser":
        from playwright.async_api import Error

        launch = playwright.chromium.launch
        with suppress(Error):  # Chromium's sandbox does not start as root or in most containers.
            return await launch(
                executable_path=self._program, args=_SWITCHES, chromium_sandbox=True
            )
        return await launch(executable_path=self._program, args=_SWITCHES)


async def _markup(browser: "Browser", url: str, relay: "_Relay") -> str:
    from playwright.async_api import TimeoutError as StillBusy

    context = await browser.new_context(service_workers="block", accept_downloads=False)
    await context.route("**/*", relay.answer)
    page = await context.new_page()
    await page.goto(url)
    with suppress(StillBusy):  # a page that polls is never idle
        await page.wait_for_load_state("networkidle", timeout=_SETTLE_MS)
    markup = await page.content()
    await context.unroute_all(behavior="ignoreErrors")
    return markup


class _Relay:
    def __init__(self, fetcher: Fetcher, job: Job) -> None:
        self._fetcher, self._job = fetcher, job
        self._pages: dict[str, Fetched] = {}
        self._requests = 0
        self._host = ""
        self.failure: ServiceError | None = None

    async def fetch(self, url: str) -> Fetched:
        if url not in self._pages:
            call = self._fetcher.fetch(FetchRequest(url=url))
            self._pages[url] = call.parse(await call.send(self._job))
            self._host = self._host or host_of(self._pages[url].url)
        return self._pages[url]

    async def answer(self, route: "Route") -> None:
        request = route.request
        is_wanted = request.method == "GET" and request.resource_type in _CARRIES_TEXT
        self._requests += is_wanted
        if not is_wanted or self._requests > _MOST_REQUESTS:
            await route.abort()
            return
        try:
            page = await self.fetch(request.url)
        except ServiceError as error:
            # Without its own data the page would seem to have lost it. A tracker may fail.
            if error.retryable and host_of(request.url) == self._host:
                self.failure = error
            await route.abort()
            return
        await route.fulfill(body=page.body, content_type=page.content_type or None)
