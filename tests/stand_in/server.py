"""The stand-in's HTTP server, and the handle by which a test steers and inspects it.

Another process steers it through `POST /_control` (fields of `Behaviour`; `faults` replaces the
list) and reads its log from `GET /_requests`.
"""

import contextlib
import json
import sys
import threading
import time
import traceback
from dataclasses import asdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import TCPServer

from tests.stand_in.behaviour import Behaviour, Fault
from tests.stand_in.exchange import Rejection, Request, Response, as_json, require_key
from tests.stand_in.mind import Mind
from tests.stand_in.routes import REJECTIONS, route
from tests.stand_in.site import BUILT_IN_PAGES, Site

VENDORS = ("anthropic", "openai", "gemini", "perplexity")
_REJECTING = {"rate_limit", "server_error", "overloaded", "auth", "quota"}
_REJECTING |= {"too_large", "unknown_model"}


class StandIn:
    def __init__(self, port=0, pages=BUILT_IN_PAGES, **behaviour):
        self._http = _Server(("127.0.0.1", port), _Handler)
        self._http.stand_in = self
        self.url = f"http://127.0.0.1:{self._http.server_address[1]}"
        self.behaviour = Behaviour(**behaviour)
        self.site = Site(pages, self.url)
        self.mind = Mind(self.behaviour, self.site)
        self.requests = []
        self.crashes = []  # tracebacks of the stand-in's own faults, such as in an answer function
        self._changed = threading.Condition()

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.clear_faults()
        self._http.shutdown()
        self._http.server_close()

    def env(self, *vendors):
        """Variables that point everything here, with keys for the vendors named."""
        return {
            "RESEARCH_SEARXNG_URL": self.url,
            "RESEARCH_SEARCHES": "searxng",
            "RESEARCH_COMPAT_BASE_URL": f"{self.url}/v1",
            "RESEARCH_ALLOW_PRIVATE_HOSTS": "127.0.0.1",
            "ANTHROPIC_BASE_URL": self.url,
            "OPENAI_BASE_URL": f"{self.url}/v1",
            "GOOGLE_GEMINI_BASE_URL": self.url,
            "PERPLEXITY_BASE_URL": self.url,
            **{f"{name.upper()}_API_KEY": f"sk-stand-in-{name}-secret" for name in vendors},
            **({"RESEARCH_GEMINI_TERMS_ACCEPTED": "true"} if "gemini" in vendors else {}),
        }

    def set(self, **behaviour):
        with self._changed:
            for name, value in behaviour.items():
                setattr(self.behaviour, name, value)
            self._changed.notify_all()

    def fail(self, kind, **conditions):
        self.set(faults=[*self.behaviour.faults, Fault(kind, **conditions)])

    def clear_faults(self):
        """Also drops the connections that hang."""
        self.set(faults=[])

    def seen(self, **labels):
        """The requests with this `vendor`, `action`, `title`, `fault` or `status`."""
        wanted = labels.items()
        return [r for r in self.requests if all(getattr(r, k) == value for k, value in wanted)]

    def wait_for(self, count=1, timeout=60, **labels):
        with self._changed:
            if not self._changed.wait_for(lambda: len(self.seen(**labels)) >= count, timeout):
                raise TimeoutError(f"fewer than {count} requests with {labels} came")

    def respond(self, request):
        """None when the connection is to be dropped."""
        if request.path == "/_requests":
            return as_json([{**asdict(r), "title": r.title} for r in self.requests])
        if request.path == "/_control":
            return self._control(request.body)
        serve = route(self.mind, request)
        with self._changed:
            fault = self.behaviour.fault_for(request)
            request.fault = fault and fault.kind
            self.requests.append(request)
            self._changed.notify_all()
            if request.fault == "hang":
                self._changed.wait_for(lambda: fault not in self.behaviour.faults)
                return None
        due = request.arrived + self.behaviour.seconds_before(request)
        response = self._serve(request, serve)
        time.sleep(max(due - time.monotonic(), 0))
        if request.fault == "rate_limit":
            response.headers["Retry-After"] = f"{fault.retry_after:g}"
        return response

    def _serve(self, request, serve):
        try:
            if request.vendor in VENDORS:
                require_key(request)
            if request.fault in _REJECTING:
                raise Rejection(request.fault)
            if request.fault == "bad_json":
                return Response(b"<html>Service is restarting</html>")
            return serve()
        except Rejection as rejection:
            return REJECTIONS[request.vendor](rejection, request)
        except Exception:
            self.crashes.append(traceback.format_exc())
            print(self.crashes[-1], file=sys.stderr)
            crash = Rejection("invalid", f"The stand-in crashed: {self.crashes[-1][-250:]}")
            return REJECTIONS[request.vendor](crash, request)

    def _control(self, changes):
        try:
            if "faults" in changes:
                changes["faults"] = [Fault(**fault) for fault in changes["faults"]]
            self.set(**changes)
        except (AttributeError, TypeError, ValueError) as error:
            return as_json({"error": str(error)}, 400)
        return as_json(asdict(self.behaviour))


class _Server(ThreadingHTTPServer):
    request_queue_size = 256
    # HTTPServer's own version looks up the host's name, which can take seconds.
    server_bind = TCPServer.server_bind


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        # Tests kill their clients.
        with contextlib.suppress(ConnectionError):
            super().handle()

    def do_GET(self):
        try:
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)) or b"{}")
        except ValueError:
            self.send_error(400, "The body is not JSON")
            return
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(self.command, self.path, headers, body, arrived=time.monotonic())
        response = self.server.stand_in.respond(request)
        self.close_connection |= response is None or request.fault == "cut"
        if response:
            request.status, request.answered = response.status, time.monotonic()
            self._send(response, cut=request.fault == "cut")

    do_POST = do_GET

    def _send(self, response, *, cut):
        self.send_response(response.status)
        self.send_header("Content-Type", response.content_type)
        self.send_header("Content-Length", str(len(response.body)))
        for name, value in response.headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(response.body[: len(response.body) // 2] if cut else response.body)

    def log_message(self, *_):
        """The log is `StandIn.requests`."""
