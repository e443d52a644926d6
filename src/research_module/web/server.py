"""Binds the address and serves until interrupted."""

import socket
from collections.abc import Callable

import uvicorn

from research_module.api.limits import Limits
from research_module.contracts.errors import InputError
from research_module.web.access import Access
from research_module.web.app import create_app

_SHUTDOWN_SECONDS = 5


def serve(limits: Limits, host: str, port: int, on_ready: Callable[[str], None]) -> None:
    access = Access.for_address(host, limits.setup.env)
    with _listen(host, port) as listener:
        app = create_app(limits, access, is_stopping=lambda: server.should_exit)
        server: uvicorn.Server = uvicorn.Server(
            uvicorn.Config(
                app,
                log_level="warning",
                ws="none",
                server_header=False,
                timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
            )
        )
        name = f"[{host}]" if ":" in host else host
        on_ready(f"http://{name}:{listener.getsockname()[1]}")
        server.run([listener])


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise InputError(
            f"Cannot listen on {host}, port {port}: {str(error.strerror).partition(' (')[0]}",
            "Choose another with --port or --host.",
        ) from None
    # Connections inherit this; without it, each small reply waits for a delayed ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
