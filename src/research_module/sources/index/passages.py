"""Cutting a document into the passages that are ranked: sections, definitions and their parts."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from research_module.contracts.document import Block, Document

_PASSAGE_CHARACTERS = 1600


@dataclass
class Passage:
    headings: tuple[Block, ...]  # outermost first
    terms: tuple[Block, ...]  # the terms it defines, outermost first
    part: int  # 0 when it opens its section or definition
    blocks: list[Block] = field(default_factory=list[Block])

    @property
    def start(self) -> int:
        return self.blocks[0].start

    @property
    def end(self) -> int:
        return self.blocks[-1].end


def split_passages(document: Document) -> list[Passage]:
    passages: list[Passage] = []
    for block, headings, terms in _placed_blocks(document):
        last = passages[-1] if passages else None
        if last is None or not _same_place(last, headings, terms):
            resumes = last is not None and last.headings == headings and block.kind != "term"
            passages.append(Passage(headings, terms, part=int(resumes)))
        elif block.end - last.start > _PASSAGE_CHARACTERS and _may_cut(document, last, block):
            passages.append(Passage(headings, terms, last.part + 1))
        passages[-1].blocks.append(block)
        passages[-1].terms = terms
    return passages


def _same_place(last: Passage, headings: tuple[Block, ...], terms: tuple[Block, ...]) -> bool:
    # Several terms in a row share one definition.
    shares = bool(terms) and last.blocks[-1].kind == "term"
    return last.headings == headings and (shares or last.terms == terms)


def _may_cut(document: Document, passage: Passage, block: Block) -> bool:
    previous = passage.blocks[-1]
    if previous.kind in ("term", "table_header") or document.text_of(previous).endswith(":"):
        return False
    in_series = previous.kind == block.kind and block.kind in ("list_item", "table_row")
    return not in_series or block.end - passage.start > 2 * _PASSAGE_CHARACTERS


def _placed_blocks(
    document: Document,
) -> Iterator[tuple[Block, tuple[Block, ...], tuple[Block, ...]]]:
    terms: tuple[Block, ...] = ()
    follows_term = False
    for block, headings in document.outline():
        if block.kind == "heading":
            terms = ()
        elif block.kind == "term":
            terms = (*(term for term in terms if term.level < block.level), block)
        elif not follows_term:
            terms = tuple(term for term in terms if term.level < block.level)
        follows_term = block.kind == "term"
        if block.kind != "heading":
            yield block, headings, terms
