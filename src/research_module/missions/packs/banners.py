"""Finds the banners that a reader of a page's text keeps, and that rotate by themselves."""

import re

from research_module.contracts.document import Block, Document
from research_module.sources.read.html.tree import Element, letters_in, parse_html, text_in

_ROTATING = re.compile(
    r"(?i)(?:^|[\s_-])(?:banner|announce\w*|promo\w*|ticker|marquee|toast|carousel|rotat\w+"
    r"|slider|slideshow|countdown|(?:top|hello|notice|notification|alert)-?bar|ad|sponsor\w*"
    r"|trending)(?:$|[\s_-])"
)
_OFFER = re.compile(r"(?i)pric|plan|tier")
_MOST_LETTERS = 400
_LEAST_TELLING = 15


def banner_blocks(markup: str, document: Document) -> list[int]:
    """Where each block that stands in a banner, or above the page's title, starts."""
    root = parse_html(markup)
    texts = ["".join(text_in(element).split()) for element in root.iter() if _is_banner(element)]
    found = {block.start: block for block in _above_title(document, root)}
    for block in document.blocks if texts else ():
        letters = "".join(document.text_of(block).split())
        if any(letters in t if len(letters) >= _LEAST_TELLING else letters == t for t in texts):
            found[block.start] = block
    return sorted(found) if len(found) < len(document.blocks) else []


def _is_banner(element: Element) -> bool:
    names = f"{element.get('class', '')} {element.get('id', '')}"
    is_named = _ROTATING.search(names) and not _OFFER.search(names)
    if not (is_named or element.tag == "marquee" or element.get("role") in ("marquee", "timer")):
        return False
    if element.tag in ("h1", "h2", "h3", "h4", "span", "a", "body", "main", "li", "article"):
        return False
    if next(element.iter("h1", "table", "main"), None) is not None:
        return False
    # One of a row of announcements is the page's content.
    siblings = (*element.itersiblings(), *element.itersiblings(preceding=True))
    alike = sum(element.get("class", "?") == other.get("class") for other in siblings)
    return not alike and letters_in(element) <= _MOST_LETTERS


def _above_title(document: Document, root: Element) -> list[Block]:
    """On a page that does not mark its content, a few lines above the title are not part of it."""
    first = next((block for block in document.blocks if block.kind == "heading"), None)
    if first is None or first.level != 1 or next(root.iter("main"), None) is not None:
        return []
    linked = sum(link.end - link.start for link in document.links if link.end <= first.start)
    is_slight = first.start - linked <= _MOST_LETTERS and first.start * 2 < len(document.text)
    return [block for block in document.blocks if block.start < first.start] if is_slight else []
