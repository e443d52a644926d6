"""Who may talk to the server. Pure, so that every rule can be tested without a socket."""

import hmac
import re
from collections.abc import Mapping
from dataclasses import dataclass
from ipaddress import ip_address

from research_module.contracts.errors import InputError

TOKEN_VARIABLE = "RESEARCH_SERVE_TOKEN"
SESSION_COOKIE = "research_session"

_SHORTEST_TOKEN = 16
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9._-]+))(?::\d{1,5})?")
_READING_METHODS = ("GET", "HEAD")


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


@dataclass(frozen=True)
class Access:
    token: str | None = None

    @classmethod
    def for_address(cls, host: str, env: Mapping[str, str]) -> "Access":
        token = env.get(TOKEN_VARIABLE, "").strip()
        advice = f"Set one: export {TOKEN_VARIABLE}=$(openssl rand -hex 24)"
        if not token and not is_loopback(host):
            raise InputError(f"Serving on {host!r}, which is not loopback, needs a token", advice)
        if token and len(token) < _SHORTEST_TOKEN:
            raise InputError(f"{TOKEN_VARIABLE} has under {_SHORTEST_TOKEN} characters", advice)
        return cls(token or None)

    def objection(self, method: str, headers: Mapping[str, str]) -> str | None:
        """Why a request looks as if another site made the user's browser send it."""
        host = headers.get("host", "").lower()
        name = _HOST.fullmatch(host)
        # With a token any name will do: a site that points its own name here has no token.
        if name is None or not (self.token or is_loopback(name[1] or name[2])):
            return "The Host header does not name this server. Use localhost or 127.0.0.1."
        origin = headers.get("origin")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            return "The Origin header names another site."
        fetched_by = headers.get("sec-fetch-site", "none")
        if method not in _READING_METHODS and fetched_by not in ("same-origin", "none"):
            return "The request comes from another site."
        return None

    def admits(self, headers: Mapping[str, str], cookies: Mapping[str, str]) -> bool:
        if self.token is None:
            return True
        scheme, _, offered = headers.get("authorization", "").partition(" ")
        by_header = scheme.lower() == "bearer" and self.is_token(offered)
        return by_header or _same(cookies.get(SESSION_COOKIE, ""), self.session())

    def is_token(self, offered: str) -> bool:
        return self.token is not None and _same(offered.strip(), self.token)

    def session(self) -> str:
        """What a browser keeps in place of the token. It outlives a restart of the server."""
        return hmac.new((self.token or "").encode(), b"session", "sha256").hexdigest()


def _same(offered: str, expected: str) -> bool:
    return hmac.compare_digest(offered.encode("utf-8", "replace"), expected.encode())
