# pyright: reportMissingTypeStubs=false
"""Reads RSS and Atom: each entry is a heading that links to its page, a date and its text."""

import html
import io
import re
from datetime import date
from typing import Any

import feedparser

from research_module.contracts.document import Document
from research_module.sources.read.builder import About, DocumentBuilder
from research_module.sources.read.html.tree import parse_html, text_in
from research_module.sources.read.html.walk import write_blocks
from research_module.sources.read.sniff import damaged
from research_module.sources.read.xml_tree import expand_entities

_library: Any = feedparser


def parse_feed(text: str) -> Any:
    undeclared = re.sub(r"^\s*<\?xml.*?\?>", "", expand_entities(text))
    # A stream, because feedparser takes a string for a path or a URL, and opens it.
    stream = io.BytesIO(undeclared.encode("utf-8", "ignore"))
    parsed = _library.parse(stream, sanitize_html=False, resolve_relative_uris=False)
    if not parsed.entries and parsed.bozo:
        raise damaged("it is not a well-formed RSS or Atom feed")
    return parsed


def read_feed(text: str) -> Document:
    parsed = parse_feed(text)
    builder = DocumentBuilder()
    builder.add("heading", title_of(parsed.feed), level=1)
    write_blocks(parse_html(_markup(parsed.feed.get("subtitle_detail"))), builder)
    for entry in parsed.entries:
        _write_entry(entry, builder)
    dates = filter(None, map(entry_date, parsed.entries))
    return builder.build(About(published=max(dates, default=None)))


def _write_entry(entry: Any, builder: DocumentBuilder) -> None:
    builder.add("heading", [(title_of(entry), entry.get("link"))], level=2)
    if published := entry_date(entry):
        builder.add("paragraph", published.isoformat())
    body = parse_html(entry_markup(entry))
    for heading in list(body.iter("h1", "h2", "h3", "h4")):
        heading.tag = f"h{int(str(heading.tag)[1]) + 2}"
    write_blocks(body, builder)


def entry_markup(entry: Any) -> str:
    return max(map(_markup, [*entry.get("content", ()), entry.get("summary_detail")]), key=len)


def _markup(detail: Any) -> str:
    if not detail:
        return ""
    value: str = detail.get("value", "")
    return value if "html" in detail.get("type", "") else html.escape(value)


def title_of(item: Any) -> str:
    return text_in(parse_html(_markup(item.get("title_detail"))))


def entry_date(entry: Any) -> date | None:
    when = next((entry[k] for k in ("published_parsed", "updated_parsed") if k in entry), None)
    return date(*when[:3]) if when else None
