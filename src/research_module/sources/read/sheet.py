"""A table as people save it: with titles above the header, empty rows and stray spaces."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from research_module.sources.read.builder import DocumentBuilder
from research_module.sources.read.cleaning import one_line
from research_module.sources.read.limits import check_cells

_MOST_TITLE_ROWS = 20
_FIGURE = re.compile(r"\W*\d[\d\W]*")
_YEAR = re.compile(r"(?:19|20)\d\d(?:-\d\d){0,2}")


@dataclass(frozen=True)
class Sheet:
    """Every row is as wide as the header, which is empty if the first row holds data."""

    name: str
    titles: list[str]
    header: list[str]
    rows: list[list[str]]
    separator: str = ""  # empty in a workbook, whose numbers have no notation

    @classmethod
    def of(cls, name: str, raw_rows: Iterable[Sequence[str]]) -> Self:
        rows = [cells for row in raw_rows if any(cells := [one_line(cell) for cell in row])]
        start = _header_row(rows)
        titles = [" ".join(filter(None, row)) for row in rows[:start]]
        used = sorted({n for row in rows[start:] for n, cell in enumerate(row) if cell})
        check_cells(len(used) * len(rows))
        table = [[row[n] if n < len(row) else "" for n in used] for row in rows[start:]]
        if not table or any(_FIGURE.fullmatch(c) and not _YEAR.fullmatch(c) for c in table[0]):
            return cls(name, titles, [], table)
        return cls(name, titles, table[0], [row for row in table[1:] if row != table[0]])

    def write(self, builder: DocumentBuilder) -> None:
        if self.header or self.rows:
            builder.add("heading", self.name, level=1)
        for title in self.titles:
            builder.add("paragraph", title)
        builder.add_row(self.header, header=bool(self.rows))
        for row in self.rows:
            builder.add_row(row)


def _header_row(rows: Sequence[Sequence[str]]) -> int:
    """The first row that is about as full as those below it."""
    filled = [sum(map(bool, row)) for row in rows[:200]]
    usual = sorted(filled)[len(filled) * 3 // 4] if filled else 0
    for number, count in enumerate(filled[:_MOST_TITLE_ROWS]):
        has_corner = not rows[number][0] and count + 1 >= usual and bool(rows[number][-1])
        if count >= usual or has_corner or (count > 2 and count * 2 > usual):
            return number
    return 0
