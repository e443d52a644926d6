"""The transport: looks a name up once, has the guard judge it, and connects to that address."""

import asyncio
import socket
import ssl
from collections.abc import Iterable
from functools import cache
from ipaddress import ip_address
from urllib.request import getproxies, proxy_bypass

import httpcore
import httpx

from research_module.contracts.errors import ServiceError
from research_module.sources.fetch.guard import AddressGuard
from research_module.sources.fetch.waiting import in_daemon_thread

_NEXT_ADDRESS_AFTER_SECONDS = 1.5
_PROXIED_LOOKUP_SECONDS = 2.0
_KEEPALIVE_SECONDS = 30.0


@cache
def tls_context() -> ssl.SSLContext:
    return httpx.create_ssl_context()


async def resolve(host: str, port: int) -> list[str]:
    """The first address of each family leads, so that a broken family costs one attempt."""
    if _is_address(host):
        return [host]
    found = await in_daemon_thread(lambda: socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
    addresses = list(dict.fromkeys(str(entry[4][0]) for entry in found))
    other_family = [a for a in addresses if (":" in a) != (":" in addresses[0])]
    return list(dict.fromkeys([addresses[0], *other_family[:1], *addresses]))


def _is_address(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True


def _is_loopback(host: str) -> bool:
    return ip_address(host).is_loopback if _is_address(host) else host == "localhost"


class _CheckedBackend(httpcore.AsyncNetworkBackend):
    def __init__(self, guard: AddressGuard | None) -> None:
        self._guard = guard

    async def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[httpcore.SOCKET_OPTION] | None = None,
    ) -> httpcore.AsyncNetworkStream:
        try:
            async with asyncio.timeout(timeout):
                addresses = await resolve(host, port)
                if self._guard:
                    self._guard.check(host, port, addresses)
                return await _connect_to_any(addresses[:3], port)
        except TimeoutError as error:
            raise httpcore.ConnectTimeout("the connection timed out") from error
        except (OSError, UnicodeError) as error:
            raise httpcore.ConnectError("its name could not be looked up") from error


async def _connect_to_any(addresses: list[str], port: int) -> httpcore.AsyncNetworkStream:
    backend = httpcore.AnyIOBackend()
    assert isinstance(backend, httpcore.AsyncNetworkBackend)
    for address in addresses[:-1]:
        try:
            return await backend.connect_tcp(address, port, _NEXT_ADDRESS_AFTER_SECONDS)
        except (httpcore.ConnectError, httpcore.ConnectTimeout):
            continue
    return await backend.connect_tcp(addresses[-1], port)


class _DirectTransport(httpx.AsyncHTTPTransport):
    def __init__(self, guard: AddressGuard | None, idle_connections: int) -> None:
        super().__init__(verify=tls_context())
        # httpx has no parameter for the network backend, so its pool is replaced.
        self._pool = httpcore.AsyncConnectionPool(
            ssl_context=tls_context(),
            max_connections=None,
            max_keepalive_connections=idle_connections,
            keepalive_expiry=_KEEPALIVE_SECONDS,
            network_backend=_CheckedBackend(guard),
        )


class Network(httpx.AsyncBaseTransport):
    """Goes through the environment's proxy when there is one for the host, else directly."""

    def __init__(self, guard: AddressGuard | None, *, idle_connections: int) -> None:
        self._guard = guard
        self._idle_connections = idle_connections
        self._proxies = getproxies()
        self._transports: dict[str | None, httpx.AsyncHTTPTransport] = {}

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        host = request.url.raw_host.decode("ascii")
        proxy = self._proxies.get(request.url.scheme) or self._proxies.get("all")
        if not proxy or _is_loopback(host) or proxy_bypass(host):
            return await self._transport(None).handle_async_request(request)
        if self._guard:
            port = request.url.port or (443 if request.url.scheme == "https" else 80)
            self._guard.check(host, port, await _addresses_if_known(host, port))
        return await self._transport(proxy).handle_async_request(request)

    async def aclose(self) -> None:
        while self._transports:
            await self._transports.popitem()[1].aclose()

    def _transport(self, proxy: str | None) -> httpx.AsyncHTTPTransport:
        if proxy not in self._transports:
            self._transports[proxy] = (
                _proxied(proxy, self._idle_connections)
                if proxy
                else _DirectTransport(self._guard, self._idle_connections)
            )
        return self._transports[proxy]


def _proxied(proxy: str, idle_connections: int) -> httpx.AsyncHTTPTransport:
    try:
        return httpx.AsyncHTTPTransport(
            verify=tls_context(),
            proxy=proxy if "://" in proxy else f"http://{proxy}",
            limits=httpx.Limits(max_keepalive_connections=idle_connections),
        )
    except (ImportError, ValueError, httpx.InvalidURL):
        raise ServiceError(
            "bad_request",
            "The proxy named in the environment cannot be used",
            "Set HTTPS_PROXY to an http:// address, or install httpx[socks] for a SOCKS proxy.",
        ) from None


async def _addresses_if_known(host: str, port: int) -> list[str]:
    """Behind a proxy, this machine often cannot look up outside names at all."""
    try:
        async with asyncio.timeout(_PROXIED_LOOKUP_SECONDS):
            return await resolve(host, port)
    except (OSError, UnicodeError):
        return []
