"""Puts a PDF's links, which are only rectangles on a page, onto its text."""

import unicodedata

from research_module.contracts.document import Document, Link
from research_module.sources.read.pdf.pdfium import read_links


def with_links(document: Document, data: bytes) -> Document:
    places = [at for at, character in enumerate(document.text) if _counts(character)]
    squeezed = "".join(document.text[at] for at in places)
    links: list[Link] = []
    position = 0
    for before, label, target in read_links(data):
        lead, wanted = _squeeze(before), _squeeze(label)
        found = squeezed.find(lead + wanted, max(0, position - len(lead)))
        start = found + len(lead) if found >= 0 else squeezed.find(wanted, position)
        if not wanted or start < 0:
            continue
        continues = bool(links) and links[-1].target == target and start == position
        position = start + len(wanted)
        first = links.pop().start if continues else places[start]
        links.append(Link(target=target, start=first, end=places[position - 1] + 1))
    return document.model_copy(update={"links": links})


def _squeeze(text: str) -> str:
    return "".join(filter(_counts, unicodedata.normalize("NFKC", text)))


def _counts(character: str) -> bool:
    """Reading a PDF adds and removes spaces, hyphens and the sign for a raised digit."""
    return character.isprintable() and character not in " -^"
