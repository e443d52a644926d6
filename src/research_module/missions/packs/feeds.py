"""Feeds and sitemaps as entries."""

import re
from collections.abc import Iterator
from datetime import date
from typing import Any
from urllib.parse import urlsplit

from research_module.contracts.errors import UnreadableError
from research_module.missions.packs.content import Content, Entry, day_of, listing, text_of_html
from research_module.sources.fetch.urls import resolve_link
from research_module.sources.read.encoding import decode_text
from research_module.sources.read.feed import entry_date, entry_markup, parse_feed, title_of
from research_module.sources.read.sniff import text_format
from research_module.sources.read.xml_tree import Element, parse_xml

_SITEMAP = re.compile(r"<(?:\w+:)?(?:urlset|sitemapindex)[\s>]")
_FEED_START = re.compile(r"<(?:\w+:)?(?:rss|feed|RDF)[\s>]")
_FEED_END = re.compile(r"</(?:\w+:)?(?:rss|feed|RDF)\s*>")


def is_feed(body: bytes) -> bool:
    head = decode_text(body[:20_000])
    return bool(_FEED_START.search(head)) and text_format(head, "", "") == "feed"


def is_sitemap(body: bytes) -> bool:
    return bool(_SITEMAP.search(decode_text(body[:4000])))


def read_feed(body: bytes, url: str, content_type: str = "") -> Content:
    text = decode_text(body, content_type)
    if not is_feed(body) or not _FEED_END.search(text):
        raise UnreadableError("It is not a whole RSS or Atom feed")
    kind = "release" if "release" in urlsplit(url).path.rpartition("/")[2] else "post"
    entries = (_entry(entry, url) for entry in parse_feed(text).entries)
    return listing("feed", kind, entries, rolling=True)


def read_sitemap(body: bytes) -> tuple[list[Entry], list[str]]:
    """Its pages, and the sitemaps that it points to."""
    if not is_sitemap(body):
        raise UnreadableError("It is not a sitemap")
    root = parse_xml(decode_text(body))
    pages = [Entry(url, url, url, changed) for url, changed in _locations(root, "url")]
    return pages, [url for url, _ in _locations(root, "sitemap")]


def _locations(root: Element, tag: str) -> Iterator[tuple[str, date | None]]:
    for element in root.iter(f"{{*}}{tag}"):
        if url := resolve_link(element.findtext("{*}loc") or ""):
            yield url, day_of((element.findtext("{*}lastmod") or "").strip())


def _entry(entry: Any, base: str) -> Entry:
    title, text = title_of(entry), text_of_html(entry_markup(entry))
    link = resolve_link(entry["link"], base if "://" in base else None) if "link" in entry else None
    key = entry.get("id") or f"{link or ''} {title or text}"
    return Entry(key, title or text[:80], link, entry_date(entry), {"text": text})
