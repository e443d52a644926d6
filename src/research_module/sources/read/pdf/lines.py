"""Lines of a PDF page: which are running headers, and in what order the rest are read."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple, Self

_MARGIN = 0.12
_PAGE_NUMBER = re.compile(r"\W*(?:page )?(?:#|[ivx]{1,5})(?: ?(?:/|of) ?#)?\W*")
_WORDS_IN_A_COLUMN = 4.5


class Word(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float
    size: float
    bold: bool


@dataclass(frozen=True, eq=False)
class Line:
    words: Sequence[Word]
    page: int
    text: str
    left: float
    right: float
    baseline: float
    size: float
    bold: bool

    @classmethod
    def of(cls, words: Sequence[Word], page: int) -> Self:
        longest = max(words, key=lambda word: len(word.text))
        text = words[0].text + "".join(_spaced(*pair) for pair in pairwise(words))
        size, bold = max(round(longest.size * 2) / 2, 1), all(word.bold for word in words)
        return cls(words, page, text, words[0].left, words[-1].right, longest.baseline, size, bold)

    def segments(self) -> list["Line"]:
        """The parts that gaps much wider than a space set apart."""
        gaps = [after.left - before.right for before, after in pairwise(self.words)]
        wide = max(self.size * 0.95, min(min(gaps, default=0) * 2, self.size * 1.5))
        cuts = [0, *(n + 1 for n, gap in enumerate(gaps) if gap > wide), len(self.words)]
        return [Line.of(self.words[start:end], self.page) for start, end in pairwise(cuts)]


def _spaced(before: Word, word: Word) -> str:
    raised = word.size < before.size * 0.85 and word.baseline > before.baseline + before.size / 5
    return ("^" if raised and re.match(r"[-−]?\d", word.text) else " ") + word.text


class Page(NamedTuple):
    lines: list[Line]
    bottom: float
    top: float
    scanned: bool = False


type Table = list[list[Line]]


def body_size(pages: Sequence[Page]) -> float:
    letters: Counter[float] = Counter()
    for page in pages:
        for line in page.lines:
            letters[line.size] += len(line.text)
    return letters.most_common(1)[0][0]


def running_lines(pages: Sequence[Page], body: float) -> set[Line]:
    """Page numbers, and lines that recur at the same place in the margins."""
    edges = [line for page in pages for line in _edges(page) if line.size <= body * 1.25]
    marks = {line: (re.sub(r"\d+", "#", line.text.lower()), round(line.baseline)) for line in edges}
    repeats = Counter(marks.values())
    enough = 2 if len(pages) < 6 else 3
    return {
        line
        for line, mark in marks.items()
        if repeats[mark] >= enough or _PAGE_NUMBER.fullmatch(mark[0])
    }


def _edges(page: Page) -> Iterator[Line]:
    """Up to two lines at the top and the foot, if a gap sets them off from the text."""
    margin = (page.top - page.bottom) * _MARGIN
    upwards = sorted(page.lines, key=lambda line: line.baseline)
    for lines, edge in ((upwards, page.bottom), (upwards[::-1], page.top)):
        for count, (line, inner) in enumerate(pairwise(lines[:4]), start=1):
            is_number = count == 1 and line.text.isdecimal()
            if abs(line.baseline - edge) > margin * (2 if is_number else 1):
                break
            if abs(line.baseline - inner.baseline) > line.size * 1.5:
                yield from lines[:count]
                break


def reading_order(lines: Sequence[Line]) -> Iterator[Line | Table]:
    """Most files are drawn column by column. Those drawn row by row hold columns or a table."""
    split = [(line, line.segments()) for line in _rejoined(lines)]
    for width, group in groupby(split, key=lambda pair: len(pair[1])):
        whole, rows = map(list, zip(*group, strict=True))
        yield from _arranged(whole, rows) if width > 1 and len(rows) > 1 else whole


def _rejoined(lines: Sequence[Line]) -> list[Line]:
    """PDFium may break a line at a change of font or at a table's cell."""
    joined: list[Line] = []
    for line in lines:
        last = joined[-1] if joined else None
        if (
            last
            and abs(last.baseline - line.baseline) < line.size / 2
            and line.left >= last.right - 1
        ):
            joined[-1] = Line.of([*last.words, *line.words], line.page)
        else:
            joined.append(line)
    return joined


def _arranged(whole: Sequence[Line], rows: Table) -> Sequence[Line | Table]:
    columns: Table = [list(column) for column in zip(*rows, strict=True)]
    aligned = all(
        max(cell.right for cell in left) < min(cell.left for cell in right)
        for left, right in pairwise(columns)
    )
    if not aligned or all(len(cell.text) < 4 and not cell.text.isalnum() for cell in columns[0]):
        return whole
    if _is_justified_prose(rows):
        return whole
    lengths = [sum(len(cell.words) for cell in column) / len(column) for column in columns]
    if min(lengths) >= _WORDS_IN_A_COLUMN:
        return [line for column in columns for line in column]
    return [rows]


def _is_justified_prose(rows: Table) -> bool:
    """A narrow justified column stretches its spaces until its words look like cells."""
    edges = [row[-1].right for row in rows]
    cells = [cell for row in rows for cell in row]
    lone_words = sum(len(cell.words) == 1 and cell.text[0].isalpha() for cell in cells)
    continued = any(row[-1].text[0].islower() for row in rows)
    return max(edges) - min(edges) < cells[0].size / 2 and lone_words == len(cells) and continued
