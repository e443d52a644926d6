"""Splits a report into statements, each with the sources that it cites."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, pairwise

from research_module.audit.lines import Lines
from research_module.audit.marks import Mark, Unmarked, unmark
from research_module.audit.parsed import ReportStatement
from research_module.audit.references import find_references
from research_module.contracts.document import Block, Document
from research_module.text.language import detect_language
from research_module.text.sentences import count_words, sentence_spans

_ATTRIBUTION = re.compile(r"(?:^|(?<=[.!?\"”。]) )(?:—|–|--) ?[^.!?]{0,80}$")
_SOURCE_COLUMN = re.compile(r"(?:source|reference|citation)(?:s|\(s\))?", re.IGNORECASE)
_QUOTATION_MARKS = '"“”„«»「」'
_SHORTEST_UNCITED = 3  # words; anything shorter is a label


@dataclass
class _Found:
    position: int
    text: str
    citations: list[str]


@dataclass
class _Piece:
    """A block's statements. `loose` are citations that belong to no statement of its own."""

    block: Block
    found: list[_Found]
    loose: list[str] = field(default_factory=list[str])


def find_statements(document: Document, lines: Lines) -> list[ReportStatement]:
    pieces = list(_Splitter(document, lines).pieces())
    _share_citations(pieces)
    return [
        ReportStatement(
            line=lines.at(found.position),
            page=piece.block.page,
            text=found.text,
            citations=found.citations,
        )
        for piece in pieces
        for found in piece.found
        if _is_statement(found, piece.block)
    ]


class _Splitter:
    def __init__(self, document: Document, lines: Lines) -> None:
        self._document = document
        self._references = find_references(document, lines)
        self._language = detect_language(document.text)

    def pieces(self) -> Iterator[_Piece]:
        header: list[Unmarked] = []
        for block in self._document.blocks:
            if block.kind == "code" or block.start in self._references.blocks:
                continue
            if block.kind == "table_header":
                header = self._cells(block)
            elif block.kind == "table_row":
                yield self._row(block, header)
            else:
                header = []
                unmarked = self._unmark(block.start, block.end)
                yield (
                    self._quotation(block, unmarked)
                    if block.kind == "quote"
                    else self._prose(block, unmarked)
                )

    def _prose(self, block: Block, unmarked: Unmarked) -> _Piece:
        found = [
            _Found(unmarked.origins[start], _tidy(unmarked.text[start:end]), [])
            for start, end in sentence_spans(unmarked.text, self._language)
            if any(map(str.isalnum, unmarked.text[start:end]))
        ]
        if not found:
            return _Piece(block, [], _targets(unmarked.marks))
        starts = [sentence.position for sentence in found]
        for mark in unmarked.marks:
            owner = found[max(0, bisect_right(starts, self._anchor(mark, unmarked)) - 1)]
            owner.citations = list(dict.fromkeys([*owner.citations, *mark.targets]))
        if found[-1].citations:
            for earlier, later in reversed(list(pairwise(found))):
                earlier.citations = earlier.citations or later.citations
        return _Piece(block, found)

    def _anchor(self, mark: Mark, unmarked: Unmarked) -> int:
        """A mark belongs to the words before it, unless "According to" opens a sentence with it."""
        following = bisect_right(unmarked.origins, mark.end) + 1
        opens = self._document.text.endswith(("According to ", "Laut "), 0, mark.start)
        return (
            unmarked.origins[following]
            if opens and following < len(unmarked.origins)
            else mark.start
        )

    def _quotation(self, block: Block, unmarked: Unmarked) -> _Piece:
        text = _ATTRIBUTION.sub("", _tidy(unmarked.text)).strip()
        if not any(map(str.isalnum, text)):
            return _Piece(block, [], _targets(unmarked.marks))
        if not (text[0] in _QUOTATION_MARKS and text.rstrip(".")[-1] in _QUOTATION_MARKS):
            text = f"«{text}»" if "“" in text or "”" in text or '"' in text else f"“{text}”"
        return _Piece(block, [_Found(block.start, text, _targets(unmarked.marks))])

    def _row(self, block: Block, header: list[Unmarked]) -> _Piece:
        cells = self._cells(block)
        names = [_tidy(cell.text) for cell in header] + [""] * len(cells)
        said = [
            f"{names[column]}: {_tidy(cell.text)}" if column and names[column] else _tidy(cell.text)
            for column, cell in enumerate(cells)
            if cell.text.strip() and not _SOURCE_COLUMN.fullmatch(names[column])
        ]
        text = f"{said[0]}: {'; '.join(said[1:])}" if len(said) > 1 else "".join(said)
        citations = _targets(mark for cell in (*cells, *header) for mark in cell.marks)
        for name, cell in zip(names, cells, strict=False):
            if _SOURCE_COLUMN.fullmatch(name) and re.fullmatch("[0-9, ]+", cell.text):
                listed = (self._references.targets.get(n, []) for n in re.split("[, ]+", cell.text))
                citations = list(dict.fromkeys(chain(citations, *listed)))
        return _Piece(block, [_Found(block.start, text, citations)] if text else [])

    def _cells(self, row: Block) -> list[Unmarked]:
        return [
            self._unmark(row.start + start, row.start + start + len(cell))
            for start, cell in zip(row.cell_starts, self._document.cells(row), strict=False)
        ]

    def _unmark(self, start: int, end: int) -> Unmarked:
        return unmark(self._document, start, end, self._references)


def _share_citations(pieces: list[_Piece]) -> None:
    """A lead-in cites for the list or quotation below it, and a bare "Source:" for that above."""
    lent: list[str] = []
    above: list[_Piece] = []
    for piece in pieces:
        if piece.loose:
            _cover(above, piece.loose)
            continue
        is_prose = piece.block.kind in ("paragraph", "heading")
        if is_prose:
            last = piece.found[-1] if piece.found else None
            lent = last.citations if last and last.text.endswith((":", "：")) else []
        else:
            _cover([piece], lent)
        if is_prose or not above or above[-1].block.kind != piece.block.kind:
            above = []
        above.append(piece)


def _cover(pieces: list[_Piece], citations: list[str]) -> None:
    for piece in pieces:
        for found in piece.found:
            found.citations = found.citations or citations


def _is_statement(found: _Found, block: Block) -> bool:
    has_figure = any(map(str.isdigit, found.text))
    if found.text.endswith((":", "：")) and not has_figure:
        return False
    is_label = block.kind == "heading" or count_words(found.text) < _SHORTEST_UNCITED
    return bool(found.citations) or not is_label


def _targets(marks: Iterable[Mark]) -> list[str]:
    return list(dict.fromkeys(target for mark in marks for target in mark.targets))


def _tidy(text: str) -> str:
    return " ".join(text.split())
