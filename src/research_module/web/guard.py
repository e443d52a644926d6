"""Applies the access rules to every request, and the security headers to every reply."""

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from research_module.contracts.errors import InputError
from research_module.web.access import Access
from research_module.web.failures import failure_response, is_api

LARGEST_BODY = 1_000_000
SIGN_IN = "/sign-in"

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    # With no-referrer, browsers would send our own forms with `Origin: null`.
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-DNS-Prefetch-Control": "off",
    "Cache-Control": "no-cache",
}


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app = app
        self._access = access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        if scope.get("method") == "HEAD":  # the server, which keeps its own scope, drops the body
            scope = {**scope, "method": "GET"}
        refusal = self._refusal(Request(scope)) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send_with_headers)

    def _refusal(self, request: Request) -> Response | None:
        if objection := self._access.objection(request.method, request.headers):
            return failure_response(request, 403, InputError(objection))
        path: str = request.scope["path"]
        is_open = path == SIGN_IN or path.startswith("/static/")
        if not (is_open or self._access.admits(request.headers, request.cookies)):
            if not is_api(request):
                return RedirectResponse(SIGN_IN, 303)
            error = InputError("This server needs its token", "Send: Authorization: Bearer TOKEN")
            return failure_response(request, 401, error, {"WWW-Authenticate": "Bearer"})
        length = request.headers.get("content-length", "")
        if length.isdecimal() and int(length) > LARGEST_BODY:
            error = InputError(
                f"The request is too large: over {LARGEST_BODY:,} bytes",
                "Save long text as a file and name it as a source.",
            )
            return failure_response(request, 413, error)
        return None
