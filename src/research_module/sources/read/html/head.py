"""What a page says of itself in its meta tags and structured data."""

import json
from collections import defaultdict
from collections.abc import Iterator

from pydantic import JsonValue

from research_module.sources.read.builder import About
from research_module.sources.read.html.tree import Element, text_in
from research_module.sources.read.metadata import parse_date, parse_doi

_TITLES = ("citation_title", "title", "og:title", "headline")
_DATES = (
    *("citation_publication_date", "citation_date", "citation_online_date"),
    *("article:published_time", "datepublished", "dc.date.issued", "dcterms.issued"),
    *("prism.publicationdate", "dc.date", "dcterms.date", "date", "pubdate", "time"),
)
_DOIS = ("citation_doi", "prism.doi", "bepress_citation_doi", "dc.identifier.doi", "dc.identifier")
_AUTHORS = ("citation_author", "dc.creator", "author")


def describe(root: Element) -> About:
    stated: defaultdict[str, list[str]] = defaultdict(list)
    for name, value in _statements(root):
        if value.strip():
            stated[name.lower()].append(value.strip())

    def values(*names: str) -> list[str]:
        return [value for name in names for value in stated[name]]

    return About(
        title=next(iter(values(*_TITLES)), ""),
        published=next(filter(None, map(parse_date, values(*_DATES))), None),
        doi=next(filter(None, map(parse_doi, values(*_DOIS))), None),
        canonical_url=next(iter(values("canonical", "og:url")), None),
        authors=next((stated[name] for name in _AUTHORS if stated[name]), ()),
    )


def _statements(root: Element) -> Iterator[tuple[str, str]]:
    for element in root.iter("title", "meta", "link", "script", "time"):
        match element.tag:
            case "title" if next(element.iterancestors("svg"), None) is None:
                yield "title", text_in(element)
            case "meta":
                name = element.get("name") or element.get("property") or element.get("itemprop")
                yield name or "", element.get("content", "")
            case "link" if element.get("rel", "").lower() == "canonical":
                yield "canonical", element.get("href", "")
            case "script" if element.get("type") == "application/ld+json":
                yield from _structured(element.text or "")
            case "time" if _dates_the_page(element):
                yield "time", element.get("datetime") or text_in(element)
            case _:
                pass


def _dates_the_page(time: Element) -> bool:
    marks = f"{time.get('itemprop', '')} {time.get('class', '')}".lower()
    if "publish" in marks or time.get("pubdate") is not None:
        return True
    header = next(time.iterancestors("header"), None)
    return header is not None and header.find(".//h1") is not None


def _structured(script: str) -> Iterator[tuple[str, str]]:
    """Reads only the outer things described: inner ones are what the page cites."""
    try:
        data: JsonValue = json.loads(script, strict=False)
    except (ValueError, RecursionError):
        return
    for thing in _objects(data.get("@graph", data) if isinstance(data, dict) else data):
        for name in ("headline", "datePublished", "author"):
            if isinstance(value := thing.get(name), str):
                yield name, value
        for author in _objects(thing.get("author")):
            if isinstance(value := author.get("name"), str):
                yield "author", value


def _objects(value: JsonValue) -> list[dict[str, JsonValue]]:
    values = value if isinstance(value, list) else [value]
    return [item for item in values if isinstance(item, dict)]
