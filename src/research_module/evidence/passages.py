"""A source as passages: sentences and table rows, each with the context a reader has in mind."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from research_module.contracts.document import Block
from research_module.contracts.sources import SourceText
from research_module.evidence.reading.amounts import under_label
from research_module.evidence.reading.figure import Figure
from research_module.evidence.reading.sentence import Sentence, read_sentence
from research_module.evidence.reading.vocabulary import key_of
from research_module.text.language import detect_language
from research_module.text.sentences import sentence_spans

type Span = tuple[int, int]

_TABLE = ("table_header", "table_row")
_LINE = re.compile(r"\S(?:.*\S)?")
_WORDS = re.compile(
    r"(?:[A-Za-z]\.){2,}|\w+(?:(?:['’]|(?<=[0-9])[.:](?=[0-9]))\w+)*[+#]{0,2}", re.A
)
_ANY_WORDS = re.compile(r"\w+")
_LONGEST_PASSAGE = 3000
_GAPS = ("; ", ", ", "，", " ")  # where to cut a longer one, best first


@dataclass(frozen=True, eq=False)
class Passage:
    reader: "SourceReader"
    block: int
    start: int
    end: int
    previous: Span | None  # the sentence before it

    @property
    def text(self) -> str:
        return self.reader.document.text[self.start : self.end]

    @cached_property
    def sentence(self) -> Sentence:
        cells = self.reader.blocks[self.block].cell_starts
        return read_sentence(self.text, self.reader.language, cells)

    @cached_property
    def header(self) -> Sentence | None:
        """A row's column headings. Each is the clause with its column's number."""
        header = self.reader.surroundings[self.block].header
        return header and self.reader.read((header.start, header.end), header.cell_starts)

    @cached_property
    def cells(self) -> list[tuple[str, str]]:
        """Column heading and content, for a row under a header."""
        header, document = self.reader.surroundings[self.block].header, self.reader.document
        if header is None:
            return []
        row = self.reader.blocks[self.block]
        return list(zip(document.cells(header), document.cells(row), strict=False))

    @cached_property
    def frame(self) -> list[Sentence]:
        """The title, the headings, and what introduces its list or table."""
        spans = self.reader.surroundings[self.block].frame
        return [self.reader.title, *map(self.reader.read, spans)]

    @cached_property
    def before(self) -> Sentence | None:
        return self.previous and self.reader.read(self.previous)

    @cached_property
    def context(self) -> list[Sentence]:
        return [*self.frame, *filter(None, (self.header, self.before))]

    @cached_property
    def frame_keys(self) -> frozenset[str]:
        return frozenset(key for part in (*self.frame, self.header) if part for key in part.keys)

    @cached_property
    def context_keys(self) -> frozenset[str]:
        return frozenset(key for sentence in self.context for key in sentence.keys)

    @cached_property
    def figures(self) -> list[tuple[int, Figure]]:
        """By token. A table cell comes twice: with its labels' units, and as it is written."""
        written = list(self.sentence.figures.items())
        labelled = [
            (at, under_label(under_label(figure, self.cells[column][0]), self.cells[0][1]))
            for at, figure in written
            if 0 < (column := self.sentence.tokens[at].clause) < len(self.cells)
        ]
        periods = {at: figure.period for at, figure in labelled}
        return labelled + [(at, replace(f, period=periods.get(at, f.period))) for at, f in written]

    def spelt_out(self) -> str:
        """The text, with a row's cells each after its column heading."""
        if not self.cells:
            return self.text
        return "; ".join(f"{name}: {cell}" if name else cell for name, cell in self.cells) + "."


@dataclass(frozen=True)
class _Surroundings:
    frame: tuple[Span, ...]
    header: Block | None


def _pieces(text: str, start: int, end: int) -> Iterator[Span]:
    """A run of data with no full stop is cut, because the checks slow down with its square."""
    while end - start > _LONGEST_PASSAGE:
        limit = start + _LONGEST_PASSAGE
        cuts = (text.rfind(gap, limit - _LONGEST_PASSAGE // 2, limit) for gap in _GAPS)
        cut = next((at + 1 for at in cuts if at >= 0), limit)
        yield start, cut
        start = cut + text[cut].isspace()
    yield start, end


class SourceReader:
    """Reads only the parts of a source that are asked for, and each of them once."""

    def __init__(self, text: SourceText) -> None:
        self.source = text.source
        self.document = text.document
        whole = Block(kind="paragraph", start=0, end=len(text.document.text))
        self.blocks = text.document.blocks or [whole]
        self._passages: dict[int, list[Passage]] = {}
        self._sentences: dict[Span, Sentence] = {}

    @cached_property
    def language(self) -> str:
        return detect_language(self.document.text)

    @cached_property
    def title(self) -> Sentence:
        return read_sentence(self.document.title, self.language)

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        """The key of every word in it, in its byline and in its address."""
        text = " ".join([self.document.text, self.source.title, self.source.name])
        text = " ".join([text, *self.source.authors]).replace("’", "'")
        return frozenset(map(key_of, {*_WORDS.findall(text), *_ANY_WORDS.findall(text)}))

    @cached_property
    def surroundings(self) -> list[_Surroundings]:
        return list(self._surroundings())

    def mentions_year(self, year: int) -> bool:
        published = self.source.published
        return not year or str(year) in self.vocabulary or year == (published and published.year)

    def read(self, span: Span, cells: Sequence[int] = ()) -> Sentence:
        if span not in self._sentences:
            text = self.document.text[span[0] : span[1]]
            self._sentences[span] = read_sentence(text, self.language, cells)
        return self._sentences[span]

    def in_block(self, number: int) -> list[Passage]:
        if number not in self._passages:
            spans = self._spans(number)
            previous = [self._leads_into(number), *spans]
            self._passages[number] = [
                Passage(self, number, *span, before)
                for span, before in zip(spans, previous, strict=False)
            ]
        return self._passages[number]

    def in_span(self, start: int, end: int) -> list[Passage]:
        """Every passage that the span touches, whole."""
        first = bisect_right(self.blocks, start, key=lambda block: block.end)
        last = bisect_right(self.blocks, end - 1, key=lambda block: block.start)
        return [
            passage
            for number in range(first, last)
            for passage in self.in_block(number)
            if passage.start < end and start < passage.end
        ]

    def is_whole(self, start: int, end: int) -> bool:
        """Whether the span cuts no sentence or row."""
        passages = self.in_span(start, end)
        return bool(passages) and start <= passages[0].start and passages[-1].end <= end

    def _spans(self, number: int) -> list[Span]:
        block = self.blocks[number]
        text = self.document.text_of(block)
        if block.kind in _TABLE or block.kind == "heading":
            spans = [(0, len(text))]
        elif block.kind == "code":
            spans = [line.span() for line in _LINE.finditer(text)]
        else:
            spans = sentence_spans(text, self.language)
        if block.kind not in _TABLE:
            spans = [piece for span in spans for piece in _pieces(text, *span)]
        return [(block.start + start, block.start + end) for start, end in spans]

    def _leads_into(self, number: int) -> Span | None:
        """A paragraph may go on from the one before it; items and rows stand alone."""
        if number and self.blocks[number].kind in ("paragraph", "quote"):
            follows_prose = self.blocks[number - 1].kind == "paragraph"
            return next(reversed(self._spans(number - 1)), None) if follows_prose else None
        return None

    def _surroundings(self) -> Iterator[_Surroundings]:
        header: Block | None = None
        lead_in: tuple[Span, ...] = ()
        outline = self.document.outline() if self.document.blocks else [(self.blocks[0], ())]
        for number, (block, headings) in enumerate(outline):
            if block.kind == "heading" or (block.kind == "paragraph" and not block.level):
                lead_in = ()
            if block.kind != "table_row":
                header = None
            yield _Surroundings((*((h.start, h.end) for h in headings), *lead_in), header)
            if block.kind == "table_header":
                header = block
            elif block.kind == "term" or self.document.text[block.end - 1 : block.end] in ":：":
                lead_in = tuple(self._spans(number)[-1:])
