"""What pages and APIs have in common: our name, bounded bodies, and failures as faults."""

import asyncio
import math
import time
import zlib
from collections.abc import AsyncGenerator
from contextlib import asynccontextmanager
from email.utils import parsedate_to_datetime
from urllib.parse import quote

import httpx

from research_module.contracts.errors import ServiceError, ServiceFault

ROBOT_NAME = "ResearchModule"
MAX_BYTES = 25 * 2**20

_FAULT_BY_STATUS: dict[int, ServiceFault] = {
    401: "refused",
    402: "refused",
    403: "refused",
    404: "not_found",
    407: "refused",
    408: "timeout",
    410: "not_found",
    429: "rate_limit",
    451: "refused",
}


def common_headers(contact_email: str | None) -> dict[str, str]:
    contact = f"; mailto:{quote(contact_email, safe='@+')}" if contact_email else ""
    return {
        "user-agent": f"{ROBOT_NAME}/1.0 (reads sources for one person's research{contact})",
        "accept-encoding": "gzip",
    }


def fault_of(status: int) -> ServiceFault:
    return _FAULT_BY_STATUS.get(status, "unavailable" if 500 <= status < 600 else "bad_request")


def retry_after(headers: httpx.Headers) -> float | None:
    value = headers.get("retry-after", "")
    try:
        seconds = float(value)
    except ValueError:
        try:
            seconds = parsedate_to_datetime(value).timestamp() - time.time()
        except ValueError:
            return None
    return max(seconds, 0.0) if math.isfinite(seconds) else None


@asynccontextmanager
async def exchange(peer: str, seconds: float) -> AsyncGenerator[None]:
    """Bounds the whole exchange, however slowly bytes drip, and turns its failures into faults."""
    try:
        async with asyncio.timeout(seconds):
            yield
    except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
        reason = str(error) or "the connection timed out"
        raise ServiceError("unreachable", f"{peer} could not be reached: {reason}") from error
    except (TimeoutError, httpx.TimeoutException) as error:
        cause = f"{peer} did not answer within {seconds:g} s"
        raise ServiceError("timeout", cause, maybe_billed=True) from error
    except (httpx.InvalidURL, httpx.UnsupportedProtocol, httpx.LocalProtocolError, UnicodeError):
        # The library's message would repeat the header at fault, which may be a key.
        cause = f"The address or a header of the request to {peer} is malformed"
        raise ServiceError("bad_request", cause) from None
    except (httpx.HTTPError, OSError) as error:
        cause = f"The connection to {peer} broke ({type(error).__name__})"
        raise ServiceError("unavailable", cause, maybe_billed=True) from error


async def read_body(response: httpx.Response, max_bytes: int) -> bytes:
    declared = response.headers.get("content-length", "")
    if declared.isdecimal():
        _check_size(int(declared), max_bytes)
    body = bytearray()
    async for chunk in response.aiter_raw():
        body += chunk
        _check_size(len(body), max_bytes)
    encoding = response.headers.get("content-encoding", "").lower()
    if body and encoding in ("gzip", "x-gzip", "deflate"):
        return inflate(bytes(body), max_bytes)
    if "," in encoding or encoding in ("br", "zstd", "compress"):
        raise ServiceError("invalid_reply", "The reply is compressed in a way we did not ask for")
    return bytes(body)


def inflate(packed: bytes, max_bytes: int) -> bytes:
    """Stops at the cap, so a small reply cannot unpack into a huge one."""
    inflater = zlib.decompressobj(zlib.MAX_WBITS | 32)  # a gzip or a zlib header
    try:
        body = inflater.decompress(packed, max_bytes + 1)
    except zlib.error as error:
        raise ServiceError("invalid_reply", "The compressed reply is damaged") from error
    _check_size(len(body), max_bytes)
    if not inflater.eof:
        raise ServiceError("unavailable", "The compressed reply was cut short")
    return body


def _check_size(size: int, max_bytes: int) -> None:
    if size > max_bytes:
        raise ServiceError(
            "too_large",
            f"The reply is larger than the cap of {max_bytes / 2**20:.3g} MB",
            "Download it and pass the file with --source.",
        )
