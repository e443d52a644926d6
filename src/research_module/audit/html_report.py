"""Reads an HTML report whole, with each footnote mark pointing where its note points."""

import re

from research_module.audit.targets import FILE_NAME, target_of, written_targets
from research_module.contracts.document import Document
from research_module.sources.read.builder import DocumentBuilder
from research_module.sources.read.cleaning import one_line
from research_module.sources.read.html.tree import Element, parse_html, text_in
from research_module.sources.read.html.walk import write_blocks

_MARK = re.compile(r"\W*(\w{1,3})\W*")


def read_html_report(markup: str) -> Document:
    """Unlike a source, it keeps its footer and asides: the notes are often there."""
    root = parse_html(markup)
    by_id = {element.get("id"): element for element in root.iter() if element.get("id")}
    notes: set[Element] = set()
    for link in list(root.iter("a")):
        href, mark = link.get("href", ""), _MARK.fullmatch(text_in(link))
        note = by_id.get(href[1:]) if href.startswith("#") else None
        target = _first_target(note) if note is not None else target_of(href)
        raised = [*link.iterancestors("sup"), *link.iter("sup")]
        if mark and target and (raised or note is not None):
            link.set("href", one_line(target))
            link[:], link.text = [], f"[{mark[1]}]"
            for element in raised:
                element.tag = "span"
            notes.update([] if note is None else [note])
    builder = DocumentBuilder()
    write_blocks(root, builder, lambda element, tag: tag in ("nav", "head") or element in notes)
    return builder.build()


def _first_target(note: Element) -> str | None:
    text = text_in(note)
    linked = (target_of(link.get("href", "")) for link in note.iter("a"))
    written = (target for _, _, target in written_targets(text))
    return next(filter(None, (*linked, *written, *FILE_NAME.findall(text))), None)
