"""A request as the stand-in logs it, and the replies it can give."""

import json
import re
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import parse_qsl, unquote_plus, urlsplit

from tests.stand_in.registry import SCHEMA_LEAD_IN


@dataclass
class Request:
    method: str
    target: str
    headers: dict[str, str]  # names in lower case
    body: dict
    vendor: str = "web"
    action: str = "page"
    fault: str | None = None
    status: int | None = None  # None until the reply has been sent
    arrived: float = 0.0  # on the monotonic clock
    answered: float | None = None

    @property
    def path(self):
        return urlsplit(self.target).path

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.target).query))

    @property
    def key(self):
        bearer = self.headers.get("authorization", "").removeprefix("Bearer ")
        return self.headers.get("x-api-key") or self.headers.get("x-goog-api-key") or bearer

    @cached_property
    def text(self):
        """The path and every string in the body, for tests to look for words in."""
        return "\n".join([unquote_plus(self.target), *_strings(self.body)])

    @cached_property
    def schema(self):
        """The schema as the prompt states it, or else as the request's own field does."""
        _, found, stated = self.text.rpartition(SCHEMA_LEAD_IN)
        if found:
            return json.JSONDecoder().raw_decode(stated)[0]
        return _schema_in(self.body) or {}

    @property
    def title(self):
        return self.schema.get("title", "")


@dataclass
class Response:
    body: bytes
    status: int = 200
    content_type: str = "application/json"
    headers: dict[str, str] = field(default_factory=dict)


class Rejection(Exception):
    """Each vendor words it in its own way. `kind` is a fault, `invalid` or `not_found`."""

    def __init__(self, kind, message=""):
        super().__init__(message or kind)
        self.kind = kind


def require(condition, message):
    if not condition:
        raise Rejection("invalid", message)


def require_key(request):
    if not request.key or re.search("bad|invalid|wrong", request.key, re.IGNORECASE):
        raise Rejection("auth")


def reject_sampling(settings):
    for name in ("temperature", "top_p", "top_k", "topP", "topK"):
        require(name not in settings, f"Unsupported parameter: '{name}'.")


def as_json(body, status=200):
    return Response(json.dumps(body).encode(), status)


def as_events(events, request):
    sent = events[:-2] if request.fault == "early_end" else events
    if request.fault == "error_event":
        error = {"code": "context_length_exceeded", "message": "The prompt is too long."}
        told = {"error": error} if request.vendor == "anthropic" else error
        sent = [events[0], {"type": "error", **told}]
    text = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in sent)
    return Response(text.encode(), content_type="text/event-stream")


def text_of(content):
    """The text of a string, a message or a list of either."""
    if isinstance(content, list):
        return "\n\n".join(filter(None, map(text_of, content)))
    if isinstance(content, dict):
        return text_of(content.get("text") or content.get("content") or content.get("parts"))
    return content or ""


def schema_parts(schema):
    yield schema
    inner = [*schema.get("properties", {}).values(), *schema.get("$defs", {}).values()]
    for part in [*inner, *schema.get("anyOf", []), schema.get("items")]:
        if isinstance(part, dict):
            yield from schema_parts(part)


def _strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _strings(part)


def _schema_in(value):
    if not isinstance(value, dict):
        return None
    own = value.get("schema") or value.get("responseJsonSchema")
    return own or next(filter(None, map(_schema_in, value.values())), None)
