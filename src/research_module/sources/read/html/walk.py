"""Walks an HTML tree once, without recursion, and writes its blocks."""

import re
from collections.abc import Callable
from typing import NamedTuple

from lxml import etree

from research_module.contracts.document import BlockKind
from research_module.sources.read.builder import DocumentBuilder, Run, plain
from research_module.sources.read.grid import Cell, add_table, span_of
from research_module.sources.read.html.furniture import is_hidden
from research_module.sources.read.html.tables import count_header_rows, data_rows
from research_module.sources.read.html.tree import Element, text_in

type Unwanted = Callable[[Element, str], bool]

_RANKS = {f"h{rank}": rank for rank in range(1, 7)}
_BLOCKS = frozenset(
    {"p", "div", "section", "article", "main", "header", "footer", "aside", "nav", "body", "hr"}
    | {"ul", "ol", "menu", "li", "dl", "dt", "dd", "pre", "blockquote", "address", "center"}
    | {"table", "caption", "tr", "td", "th", "figure", "figcaption", "details", "summary"}
    | {"form", "fieldset", "legend", *_RANKS}
)
_NOTE_CLASSES = frozenset(
    {"admonition", "callout", "alert", "note", "tip", "warning", "caution", "important"}
)
_EXPONENT = re.compile(r"[-−+]?\d[\d.,–-]*")
_LINE_ENDS = (".", "!", "?", ":", "。", "！", "？")


class _Context(NamedTuple):
    kind: BlockKind = "paragraph"
    level: int = 0
    link: str | None = None
    rank: int = 0
    # Inside a heading, code or a cell, an inner block does not start a new one.
    sealed: bool = False


def write_blocks(root: Element, builder: DocumentBuilder, unwanted: Unwanted | None = None) -> None:
    walk = _Walk(builder, unwanted, _Context())
    walk.through(root)
    walk.flush()


def _is_note_title(element: Element) -> bool:
    """A note's title covers only its box, whereas a heading would cover all that follows."""
    if element.tag not in _RANKS and "title" not in element.get("class", ""):
        return False
    box = element.getparent()
    return (
        box is not None
        and element.getprevious() is None
        and not _NOTE_CLASSES.isdisjoint(box.get("class", "").split())
    )


class _Walk:
    def __init__(self, builder: DocumentBuilder, unwanted: Unwanted | None, at: _Context) -> None:
        self._builder = builder
        self._unwanted = unwanted
        self._contexts = [at]
        self._runs: list[Run] = []
        self._anchor: str | None = None
        self._item_opens = False

    def through(self, root: Element) -> list[Run]:
        events = etree.iterwalk(root, events=("start", "end"))
        for event, element in events:
            tag = str(element.tag)
            if event == "start":
                if not self._enter(element, tag, is_root=element is root):
                    events.skip_subtree()
                    self._contexts.append(self._contexts[-1])
                continue
            if tag in _BLOCKS:
                self._end_block(tag)
            self._contexts.pop()
            if element is not root and (tail := element.tail):
                self._runs.append((tail, self._contexts[-1].link))
        return self._runs

    def flush(self) -> None:
        runs, self._runs = self._runs, []
        if not plain(runs).strip():
            return
        at = self._contexts[-1]
        kind = "list_item" if self._item_opens and at.kind in ("paragraph", "quote") else at.kind
        anchor = self._anchor if kind in ("heading", "term") else None
        self._builder.add(kind, runs, level=at.rank or at.level, anchor=anchor)
        self._anchor, self._item_opens = None, False

    def _enter(self, element: Element, tag: str, *, is_root: bool) -> bool:
        """False when the element's children are not to be walked."""
        if not is_root and (
            is_hidden(element, tag) or (self._unwanted and self._unwanted(element, tag))
        ):
            return False
        at = self._contexts[-1]
        if tag in _BLOCKS:
            if at.sealed:
                self._separate()
            else:
                self.flush()
                if tag == "table" and self._write_table(element):
                    return False
                at = self._open_block(element, tag, at)
        elif tag == "sup" and self._write_superscript(element):
            return False
        else:
            at = self._open_inline(element, tag, at)
        self._contexts.append(at)
        if text := element.text:
            self._runs.append((text, at.link))
        return True

    def _open_block(self, element: Element, tag: str, at: _Context) -> _Context:
        if tag != "body":
            self._anchor = element.get("id") or self._anchor
        if _is_note_title(element):
            return at._replace(kind="term", level=max(at.level - 1, 0), sealed=True)
        if len(element) and _is_note_title(element[0]):
            return at._replace(level=at.level + 1)
        if tag in _RANKS:
            return at._replace(kind="heading", rank=_RANKS[tag], sealed=True)
        match tag:
            case "pre":
                return at._replace(kind="code", sealed=True)
            case "dt" | "summary":
                return at._replace(kind="term")
            case "li":
                self._item_opens = True
                return at._replace(kind="paragraph", level=at.level + self._depth_of(element))
            case "dd":
                return at._replace(kind="paragraph", level=at.level + 1)
            case "blockquote":
                return at._replace(kind="quote")
            case _:
                return at

    @staticmethod
    def _depth_of(item: Element) -> int:
        """More than one where a list sits directly in a list, as editors often write it."""
        depth = 0
        for ancestor in item.iterancestors():
            if ancestor.tag not in ("ul", "ol"):
                break
            depth += 1
        return max(depth, 1)

    def _open_inline(self, element: Element, tag: str, at: _Context) -> _Context:
        if tag == "a":
            self._anchor = self._anchor or element.get("id") or element.get("name")
            target = element.get("href", "").strip()
            if target and not target.lower().startswith(("javascript:", "data:")):
                return _Context(at.kind, at.level, target, at.rank, at.sealed)
        elif tag == "br":
            self._break_line(at)
        elif tag == "img" and at.kind == "table_row":
            self._runs.append((f" {element.get('alt', '')} ", at.link))
        elif tag == "span" and self._anchor is None:
            self._anchor = element.get("id")
        return at

    def _break_line(self, at: _Context) -> None:
        before = "".join([text for text, _ in self._runs[-2:]])
        ended = before.rstrip().endswith(_LINE_ENDS) or (before.isspace() and "\n" in before)
        if ended and not at.sealed:
            self.flush()
        else:
            self._runs.append(("\n", None))

    def _end_block(self, tag: str) -> None:
        if self._contexts[-2].sealed:
            self._separate()
            return
        self.flush()
        if tag == "li":
            self._item_opens = False

    def _separate(self) -> None:
        if self._runs and not self._runs[-1][0].endswith("\n"):
            self._runs.append(("\n", None))

    def _write_superscript(self, element: Element) -> bool:
        """Keeps 10<sup>6</sup> from becoming 106, and a footnote's mark from joining a number."""
        text = text_in(element).strip()
        if not _EXPONENT.fullmatch(text):
            return False
        is_mark = self._contexts[-1].link or element.find(".//a") is not None
        self._runs.append((f"[{text}]" if is_mark else f"^{text}", None))
        return True

    def _write_table(self, table: Element) -> bool:
        rows = data_rows(table)
        if not rows:
            return False
        level = self._contexts[-1].level
        for caption in table.iterchildren("caption"):
            self._builder.add("paragraph", self._cell(caption).content, level=level)
        cells = [[self._cell(cell) for cell in row] for row in rows]
        add_table(self._builder, cells, count_header_rows(rows), level)
        self._anchor, self._item_opens = None, False
        return True

    def _cell(self, cell: Element) -> Cell:
        runs = _Walk(self._builder, None, _Context("table_row", sealed=True)).through(cell)
        if all(text.isspace() for text, _ in runs):
            # A tick drawn as an icon has only its label.
            runs = [(label, None) for e in cell.iter() if (label := e.get("aria-label"))][:1]
        return Cell(runs, span_of(cell.get("colspan")), span_of(cell.get("rowspan")))
