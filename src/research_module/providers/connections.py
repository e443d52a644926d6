"""Clients that are made on first use and shared, and plain HTTP for vendors that need no SDK."""

import asyncio
from collections.abc import AsyncGenerator, Callable
from contextlib import AbstractAsyncContextManager
from typing import TYPE_CHECKING, Any

from pydantic import JsonValue

from research_module.providers.accounts import Account
from research_module.providers.failures import cut_short, rejection, translated
from research_module.providers.tree import Body, Tree

if TYPE_CHECKING:
    import httpx

CONNECT_SECONDS = 5.0  # as in Anthropic's and OpenAI's SDKs
REPLY_SECONDS = 600.0
_LOCAL_REPLY_SECONDS = 3600.0  # a local server works through its queue one slow reply at a time

_open: dict[tuple[asyncio.AbstractEventLoop, Account], tuple[Any, AsyncGenerator[None]]] = {}
_made_ahead: dict[Account, Any] = {}


def make_ahead(account: Account, make: Callable[[Account], object]) -> None:
    """Making a client reads every certificate, which would hold up the event loop."""
    _made_ahead[account] = make(account)


async def shared_client[T: AbstractAsyncContextManager[Any]](
    account: Account, make: Callable[[Account], T]
) -> T:
    """The account's one client in this event loop. It is closed when the loop shuts down."""
    place = (asyncio.get_running_loop(), account)

    # asyncio finalises suspended generators at shutdown, and offers no other hook there.
    async def close_at_shutdown(client: T) -> AsyncGenerator[None]:
        try:
            yield
        finally:
            del _open[place]
            await client.__aexit__(None, None, None)

    if place not in _open:
        client = _made_ahead.pop(account, None) or make(account)
        _open[place] = (client, close_at_shutdown(client))
        await anext(_open[place][1])
    return _open[place][0]


async def request_json(account: Account, path: str, body: Body | None = None) -> JsonValue:
    """One GET, or a POST when there is a body."""
    from research_module.sources.fetch.wire import retry_after

    with translated(account):
        client = await shared_client(account, _http_client)
        method = "GET" if body is None else "POST"
        response = await client.request(method, account.base_url + path, json=body)
    if not response.is_success:
        reply = Tree.loads(response.content)
        raise rejection(account, response.status_code, reply, retry_after(response.headers))
    return json_object(account, response.content)


def json_object(account: Account, content: str | bytes) -> Body:
    reply = Tree.loads(content).value
    if not isinstance(reply, dict):
        raise cut_short(account)
    return reply


def _http_client(account: Account) -> "httpx.AsyncClient":
    import httpx

    from research_module.sources.fetch.network import Network

    seconds = _LOCAL_REPLY_SECONDS if account.is_loopback else REPLY_SECONDS
    return httpx.AsyncClient(
        # Servers close idle connections at will, and a request lost that way counts as paid.
        transport=Network(None, idle_connections=0),
        headers={"authorization": f"Bearer {account.key}"} if account.key else {},
        timeout=httpx.Timeout(seconds, connect=CONNECT_SECONDS),
        trust_env=False,
    )
