"""What the index holds about one source. Working it out is the expensive part of indexing."""

import posixpath
from bisect import bisect_left
from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote, urldefrag, urljoin

from research_module.contracts.document import Block, Document, Link
from research_module.contracts.sources import SourceText
from research_module.sources.index.passages import Passage, split_passages
from research_module.text.language import detect_language
from research_module.text.sentences import count_words
from research_module.text.terms import terms

_LONGEST_LINK_TEXT = 120
_MOSTLY_LINKS = 0.5


class PassageEntry(NamedTuple):
    # Terms, joined by spaces.
    path: str
    heading: str
    body: str
    part: int
    defines: bool  # it is the definition of a term, not a section
    prose: float  # the share that is neither link nor code
    anchors: list[str]


class LinkEntry(NamedTuple):
    target: str  # a source's name
    anchor: str
    text: str  # terms


class Entry(NamedTuple):
    source_id: str
    name: str
    language: str
    title: str  # terms
    passages: list[PassageEntry]
    links: list[LinkEntry]


def make_entry(text: SourceText) -> Entry:
    document, name = text.document, text.source.name
    language = language_of(document)
    passages: list[PassageEntry] = []
    links: dict[tuple[str, str], None] = {}
    for passage in split_passages(document):
        inside = links_within(document, passage.start, passage.end)
        entry = _passage_entry(document, passage, inside, language)
        passages.append(entry)
        # A link in running text is a recommendation; one in an index or a menu is not.
        if entry.prose > _MOSTLY_LINKS:
            outward = (link for link in inside if not link.target.startswith("#"))
            links |= dict.fromkeys((link.target, document.text_of(link)) for link in outward)
    title = " ".join(terms(own_title(document) or PurePosixPath(name).stem, language))
    resolved = (_link_entry(name, target, wording, language) for target, wording in links)
    to_others = [link for link in resolved if link.target != name]
    return Entry(text.source.id, name, language, title, passages, to_others)


def own_title(document: Document) -> str:
    """The title without the site's name, which pages often append to their first heading."""
    heading = next((document.text_of(b) for b in document.blocks[:5] if b.kind == "heading"), "")
    return heading if heading and document.title.startswith(heading) else document.title


def language_of(document: Document) -> str:
    prose = [block for block in document.blocks[:40] if block.kind != "code"]
    return detect_language(" ".join(document.text_of(block)[:500] for block in prose))


def links_within(document: Document, start: int, end: int) -> list[Link]:
    first, last = (
        bisect_left(document.links, at, key=lambda link: link.start) for at in (start, end)
    )
    return document.links[first:last]


def resolve_link(name: str, target: str) -> tuple[str, str]:
    """The name of the source that a link in source `name` points to, and the anchor there."""
    try:
        if "://" in name or "://" in target:
            address, anchor = urldefrag(urljoin(name, target))
            return address, anchor
    except ValueError:
        return name, ""
    path, _, anchor = target.partition("#")
    if not path:
        return name, anchor
    return posixpath.normpath(posixpath.join(posixpath.dirname(name), unquote(path))), anchor


def _link_entry(name: str, target: str, wording: str, language: str) -> LinkEntry:
    found = terms(wording[:_LONGEST_LINK_TEXT], language)
    return LinkEntry(*resolve_link(name, target), " ".join(found))


def _passage_entry(
    document: Document, passage: Passage, links: list[Link], language: str
) -> PassageEntry:
    def joined(blocks: Iterable[Block]) -> str:
        return " ".join(term for b in blocks for term in terms(document.text_of(b), language))

    place = (*passage.headings, *passage.terms)
    title = own_title(document)
    own = [block for block in passage.blocks if block.kind == "term"] or place[-1:]
    linked = sum(link.end - link.start for link in links)
    code = sum(block.end - block.start for block in passage.blocks if block.kind == "code")
    size = sum(block.end - block.start for block in passage.blocks)
    body = document.text[passage.start : passage.end]
    return PassageEntry(
        path=joined(b for b in place[:-1] if document.text_of(b) != title),
        heading=joined(block for block in own if count_words(document.text_of(block)) < 40),
        body=" ".join(terms(body, language)),
        part=passage.part,
        defines=bool(passage.terms),
        prose=round(max(0.0, 1 - (linked + code / 2) / max(size, 1)), 3),
        anchors=[block.anchor for block in (*place, *passage.blocks) if block.anchor],
    )
