"""Reads a whole HTML page, or the parts of it that CSS selectors pick."""

import warnings
from bisect import bisect_left
from collections.abc import Sequence

from research_module.contracts.document import Block, Document
from research_module.contracts.errors import InputError, UnreadableError
from research_module.sources.read.builder import About, DocumentBuilder, Run
from research_module.sources.read.html.furniture import Furniture
from research_module.sources.read.html.head import describe
from research_module.sources.read.html.tree import Element, letters_in, parse_html
from research_module.sources.read.html.walk import write_blocks

# Above this share of linked text, a page with no landmark still has menus in it.
_CLUTTERED = 0.3


def read_html(
    markup: str, *, web: bool = False, select: str = "", drop: Sequence[str] = ()
) -> Document:
    root = parse_html(markup)
    about = describe(root)
    dropped = {element for selector in drop for element in _matches(root, selector)}
    if select:
        return _read_selected(root, select, dropped, about)
    content = _landmark(root)
    document = _read([root if content is None else content], dropped, about)
    if not document.text and content is not None:
        document = _read([root], dropped, about)
    if web and content is None and not dropped and _is_cluttered(document):
        return _main_text(markup, document, about)
    return document


def _read(parts: Sequence[Element], dropped: set[Element], about: About) -> Document:
    for element in dropped:
        element.clear(keep_tail=True)
    builder = DocumentBuilder()
    for part in parts:
        write_blocks(part, builder, Furniture(part).includes)
    return builder.build(about)


def _read_selected(root: Element, select: str, dropped: set[Element], about: About) -> Document:
    matches = _matches(root, select)
    if not matches:
        raise UnreadableError(
            f"nothing on the page matches the selector {select!r}",
            "Check whether the page's layout has changed.",
        )
    covered = dropped.union(matches)
    outermost = [match for match in matches if covered.isdisjoint(match.iterancestors())]
    return _read(outermost, dropped, about)


def _matches(root: Element, selector: str) -> list[Element]:
    from cssselect import SelectorError
    from lxml.cssselect import CSSSelector

    try:
        return CSSSelector(selector, translator="html")(root)
    except SelectorError as error:
        raise InputError(f"{selector!r} is not a CSS selector: {error}") from error


def _landmark(root: Element) -> Element | None:
    """The element that the page itself marks as its content."""
    marked = list(root.iter("main")) or root.findall(".//*[@role='main']")
    if marked:
        return max(marked, key=letters_in)
    articles = list(root.iter("article"))
    if len(articles) == 1:
        prose = sum(map(letters_in, root.iter("p")))
        if letters_in(articles[0]) * 2 > prose:
            return articles[0]
    return None


def _is_cluttered(document: Document) -> bool:
    return document.linked_share > _CLUTTERED and document.has_prose


def _main_text(markup: str, whole: Document, about: About) -> Document:
    """Asks trafilatura, unless its answer would lose most of the page's own words."""
    with warnings.catch_warnings(action="ignore"):
        import trafilatura

    main = trafilatura.extract(markup, include_comments=False, fast=True) or ""
    kept = "".join(main.split())
    unlinked = len(whole.text) - sum(link.end - link.start for link in whole.links)
    if len(main) * 3 < unlinked or not kept:
        return whole
    builder = DocumentBuilder()
    for block in whole.blocks:
        if block.cell_starts:
            builder.add_row(whole.cells(block), header=block.kind == "table_header")
        elif block.kind == "heading" or "".join(whole.text_of(block).split())[:60] in kept:
            builder.add(block.kind, _runs(whole, block), level=block.level, anchor=block.anchor)
    return builder.build(about) if len(builder) else whole


def _runs(document: Document, block: Block) -> list[Run]:
    first = bisect_left(document.links, block.start, key=lambda link: link.start)
    last = bisect_left(document.links, block.end, key=lambda link: link.start)
    runs: list[Run] = []
    at = block.start
    for link in document.links[first:last]:
        runs += [(document.text[at : link.start], None), (document.text_of(link), link.target)]
        at = link.end
    return [*runs, (document.text[at : block.end], None)]
