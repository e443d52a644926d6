"""A source's text, with the structure that a reader would see."""

from collections.abc import Iterator
from datetime import date
from typing import Literal

from research_module.contracts.base import Artifact, Record

type BlockKind = Literal[
    "heading", "paragraph", "list_item", "term", "table_header", "table_row", "code", "quote"
]

BLOCK_SEPARATOR = "\n\n"
CELL_SEPARATOR = " | "
_SENTENCE_ENDS = tuple('.!?。！？।؟"”')


class Block(Record):
    """A span of `Document.text`. Only code holds line breaks, and none holds markup."""

    kind: BlockKind
    start: int
    end: int
    # A heading's rank from 1; otherwise how deep the block sits in lists and definitions.
    level: int = 0
    anchor: str | None = None
    page: int | None = None
    # For table headers and rows: each cell's start, counted from the block's.
    cell_starts: tuple[int, ...] = ()


class Link(Record):
    target: str  # as written, so it may be relative
    start: int
    end: int


class Document(Artifact):
    artifact_kind = "document"

    title: str
    text: str
    blocks: list[Block]
    links: list[Link] = []
    published: date | None = None
    # What the document says of itself, never what it cites.
    doi: str | None = None
    canonical_url: str | None = None
    authors: list[str] = []
    scanned_pages: list[int] = []  # pictures with no text layer, which were not read

    def text_of(self, span: Block | Link) -> str:
        return self.text[span.start : span.end]

    @property
    def linked_share(self) -> float:
        return sum(link.end - link.start for link in self.links) / max(len(self.text), 1)

    @property
    def has_prose(self) -> bool:
        """An index or a table of contents has none."""
        paragraphs = (block for block in self.blocks if block.kind == "paragraph")
        return any(self.text_of(block).endswith(_SENTENCE_ENDS) for block in paragraphs)

    def cells(self, row: Block) -> list[str]:
        text = self.text_of(row)
        ends = [start - len(CELL_SEPARATOR) for start in row.cell_starts[1:]] + [len(text)]
        return [text[start:end] for start, end in zip(row.cell_starts, ends, strict=False)]

    def outline(self) -> Iterator[tuple[Block, tuple[Block, ...]]]:
        """Each block with the headings it stands under, outermost first."""
        headings: tuple[Block, ...] = ()
        for block in self.blocks:
            if block.kind == "heading":
                headings = tuple(h for h in headings if h.level < block.level)
                yield block, headings
                headings = (*headings, block)
            else:
                yield block, headings
