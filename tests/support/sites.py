"""A scripted web site on loopback."""

import json
import socket
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

PROSE = (
    "The harbour authority counted 412 ships in March, which is the most since records began. "
    "Most of them carried grain, and the rest carried timber for the mills along the river. "
    "A second quay will open when the dredging of the channel has been finished."
)


def page(body=f"<p>{PROSE}</p>", *, title="Harbour news", head=""):
    return (
        f"<!doctype html><html><head><title>{title}</title>{head}</head><body>{body}</body></html>"
    )


def closed_port_url():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return f"http://127.0.0.1:{probe.getsockname()[1]}"


@dataclass
class Request:
    target: str
    headers: dict
    body: bytes
    client_port: int

    @property
    def path(self):
        return urlsplit(self.target).path

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.target).query))


@dataclass
class Reply:
    body: bytes | str | dict = b""
    status: int = 200
    headers: dict = field(default_factory=dict)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):  # a client may hang up, as on a reply that is too large
            super().handle()

    def do_GET(self):
        headers = {name.lower(): value for name, value in self.headers.items()}
        sent = self.rfile.read(int(headers.get("content-length", 0)))
        request = Request(self.path, headers, sent, self.client_address[1])
        self.server.requests.append(request)
        route = self.server.routes.get(request.path, Reply(status=404))
        reply = route(request) if callable(route) else route
        self._send(reply)

    do_POST = do_GET

    def _send(self, reply):
        is_json = isinstance(reply.body, dict)
        body = json.dumps(reply.body) if is_json else reply.body
        body = body.encode("utf-8") if isinstance(body, str) else body
        kind = "application/json" if is_json else "text/html; charset=utf-8"
        self.send_response(reply.status)
        for name, value in {
            "content-type": kind,
            "content-length": len(body),
            **reply.headers,
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class Site(ThreadingHTTPServer):
    """`routes` maps a path to a Reply, or to a function from the Request to one."""

    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.routes = {}
        self.requests = []
        self.closing = threading.Event()
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}"
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def serve(self, path, body=b"", status=200, **headers):
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        self.routes[path] = Reply(body, status, named)
        return self.url + path

    def hang(self, path):
        def never(_request):
            self.closing.wait()
            return Reply()

        self.routes[path] = never
        return self.url + path

    @property
    def paths(self):
        return [request.path for request in self.requests]
