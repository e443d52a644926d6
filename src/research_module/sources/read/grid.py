"""Lays out table cells that span rows and columns, for every format that has them."""

from collections.abc import Sequence
from dataclasses import dataclass

from research_module.sources.read.builder import DocumentBuilder, Inline, Run, plain
from research_module.sources.read.limits import check_cells

_WIDEST_SPAN = 1000
# A long cell that spans rows is a note on all of them, not a label for each.
_LONGEST_REPEATED = 200


@dataclass(frozen=True)
class Cell:
    content: Inline
    columns: int = 1
    rows: int = 1


def span_of(written: str | None) -> int:
    digits = (written or "").strip()[:6]
    return min(max(int(digits), 1), _WIDEST_SPAN) if digits.isdecimal() else 1


def add_table(
    builder: DocumentBuilder, rows: Sequence[Sequence[Cell]], header_rows: int, level: int = 0
) -> None:
    """Writes one header, merged from the header rows, and rows of the same width."""
    while header_rows and len(rows) > 1 and len(rows[0]) == 1 and rows[0][0].columns > 1:
        builder.add("paragraph", rows[0][0].content, level=level)
        rows, header_rows = rows[1:], header_rows - 1
    grid = _lay_out(rows, header_rows)
    width = max((max(row, default=-1) + 1 for row in grid), default=0)
    check_cells(width * len(grid))
    header = [_stacked([row.get(n, "") for row in grid[:header_rows]]) for n in range(width)]
    builder.add_row(header, header=True, level=level)
    for row in grid[header_rows:]:
        builder.add_row([row.get(n, "") for n in range(width)], level=level)


def _lay_out(rows: Sequence[Sequence[Cell]], header_rows: int) -> list[dict[int, Inline]]:
    grid: list[dict[int, Inline]] = [{} for _ in rows]
    filled = 0
    for number, row in enumerate(rows):
        column = 0
        for cell in row:
            while column in grid[number]:
                column += 1
            covered = grid[number : number + cell.rows]
            filled += len(covered) * cell.columns
            check_cells(filled)
            _cover(covered, column, cell, in_header=number < header_rows)
            column += cell.columns
    return grid


def _cover(rows: Sequence[dict[int, Inline]], column: int, cell: Cell, *, in_header: bool) -> None:
    text = plain(cell.content) if cell.columns * len(rows) > 1 else ""
    label = text if len(text) <= _LONGEST_REPEATED else ""
    for row in rows:
        for offset in range(cell.columns):
            row[column + offset] = label if in_header or not offset else ""
    rows[0][column] = cell.content


def _stacked(contents: Sequence[Inline]) -> list[Run]:
    runs: list[Run] = []
    for content in {plain(content).strip(): content for content in contents}.values():
        runs += [(content, None)] if isinstance(content, str) else content
        runs.append((" ", None))
    return runs
