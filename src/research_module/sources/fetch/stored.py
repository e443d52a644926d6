"""A fetched page as the journal keeps it: readable when it is text, and exact either way."""

import base64

from pydantic import JsonValue

from research_module.contracts.base import Record
from research_module.contracts.web import Fetched


class _StoredPage(Record):
    url: str
    status: int
    content_type: str
    etag: str | None = None
    last_modified: str | None = None
    next_url: str | None = None
    text: str | None = None
    base64: str = ""


def to_raw(page: Fetched) -> JsonValue:
    text = _as_text(page.body)
    return _StoredPage(
        url=page.url,
        status=page.status,
        content_type=page.content_type,
        etag=page.etag,
        last_modified=page.last_modified,
        next_url=page.next_url,
        text=text,
        base64=base64.b64encode(page.body).decode("ascii") if text is None else "",
    ).model_dump(exclude_defaults=True)


def from_raw(raw: JsonValue) -> Fetched:
    page = _StoredPage.model_validate(raw)
    body = base64.b64decode(page.base64) if page.text is None else page.text.encode("utf-8")
    return Fetched(body=body, **page.model_dump(exclude={"text", "base64"}))


def _as_text(body: bytes) -> str | None:
    try:
        return None if b"\0" in body else body.decode("utf-8")
    except UnicodeDecodeError:
        return None
