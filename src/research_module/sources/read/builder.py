"""Assembles a Document block by block, so that no reader counts offsets itself."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import groupby
from operator import itemgetter

from research_module.contracts.document import (
    BLOCK_SEPARATOR,
    CELL_SEPARATOR,
    Block,
    BlockKind,
    Document,
    Link,
)
from research_module.sources.read import limits
from research_module.sources.read.cleaning import one_line, printable

type Run = tuple[str, str | None]  # some text, and where it links to
type Inline = str | Sequence[Run]
type _Span = tuple[str, int, int]


@dataclass(frozen=True)
class About:
    """What a document says of itself."""

    title: str = ""
    published: date | None = None
    doi: str | None = None
    canonical_url: str | None = None
    authors: Sequence[str] = field(default_factory=tuple[str, ...])


class DocumentBuilder:
    """Cleans what it is given, and ignores blocks that hold no text."""

    def __init__(self) -> None:
        self.page: int | None = None
        self._texts: list[str] = []
        self._blocks: list[Block] = []
        self._links: list[Link] = []
        self._offset = 0

    def __len__(self) -> int:
        return len(self._blocks)

    def add(
        self, kind: BlockKind, content: Inline, *, level: int = 0, anchor: str | None = None
    ) -> None:
        text, links = (_code(plain(content)), []) if kind == "code" else _flatten(content)
        if text:
            self._append(kind, text, links, level, anchor and printable(anchor), ())

    def add_row(self, cells: Sequence[Inline], *, header: bool = False, level: int = 0) -> None:
        texts: list[str] = []
        starts: list[int] = []
        links: list[_Span] = []
        offset = 0
        for text, spans in map(_flatten, cells):
            texts.append(text)
            starts.append(offset)
            links += [(target, offset + start, offset + end) for target, start, end in spans]
            offset += len(text) + len(CELL_SEPARATOR)
        if any(texts):
            kind = "table_header" if header else "table_row"
            self._append(kind, CELL_SEPARATOR.join(texts), links, level, None, tuple(starts))

    def build(self, about: About | None = None, *, titled_by_heading: bool = True) -> Document:
        about = about or About()
        return Document(
            title=one_line(about.title) or (self._opening_heading() if titled_by_heading else ""),
            text=BLOCK_SEPARATOR.join(self._texts),
            blocks=self._blocks,
            links=self._links,
            published=about.published,
            doi=about.doi,
            canonical_url=about.canonical_url,
            authors=list(dict.fromkeys(filter(None, map(one_line, about.authors)))),
        )

    def _opening_heading(self) -> str:
        opening = zip(self._blocks[:3], self._texts, strict=False)
        return next((text for block, text in opening if block.kind == "heading"), "")

    def _append(
        self,
        kind: BlockKind,
        text: str,
        links: Sequence[_Span],
        level: int,
        anchor: str | None,
        cell_starts: tuple[int, ...],
    ) -> None:
        limits.check_count(len(self._blocks) + 1, limits.MAX_BLOCKS, "paragraphs and rows")
        at = self._offset
        self._texts.append(text)
        self._blocks.append(
            Block(
                kind=kind,
                start=at,
                end=at + len(text),
                level=max(level, 1) if kind == "heading" else level,
                anchor=anchor or None,
                page=self.page,
                cell_starts=cell_starts,
            )
        )
        self._links += [Link(target=to, start=at + start, end=at + end) for to, start, end in links]
        self._offset += len(text) + len(BLOCK_SEPARATOR)


def plain_document(text: str) -> Document:
    """Paragraphs only, split at blank lines."""
    builder = DocumentBuilder()
    for paragraph in re.split(r"\n\s*\n", text):
        builder.add("paragraph", paragraph)
    return builder.build()


def plain(content: Inline) -> str:
    return content if isinstance(content, str) else "".join([text for text, _ in content])


def _code(text: str) -> str:
    lines = [line.rstrip() for line in printable(text).replace("\xa0", " ").splitlines()]
    return textwrap.dedent("\n".join(lines)).strip("\n")


def _flatten(content: Inline) -> tuple[str, list[_Span]]:
    if isinstance(content, str):
        return one_line(content), []
    text = ""
    links: list[_Span] = []
    spaced = False
    for target, runs in groupby(content, key=itemgetter(1)):
        raw = "".join([piece for piece, _ in runs])
        words = one_line(raw)
        if not words:
            spaced = spaced or any(map(str.isspace, raw))
            continue
        if text and (spaced or raw[0].isspace()):
            text += " "
        if target:
            links.append((printable(target), len(text), len(text) + len(words)))
        text += words
        spaced = raw[-1].isspace()
    return text, links
