"""Tells tables of data from tables used for layout, and finds their headers."""

from collections.abc import Sequence

from research_module.sources.read.html.furniture import is_hidden
from research_module.sources.read.html.tree import Element, letters_in, text_in

_LONGEST_HEADLESS_CELL = 1500


def data_rows(table: Element) -> list[list[Element]]:
    """The cells of each row; nothing if the table only arranges the page."""
    if table.get("role") in ("presentation", "none"):
        return []
    rows = [cells for row in _rows(table) if (cells := list(row.iterchildren("td", "th")))]
    if len(rows) < 2 or max(map(len, rows)) < 2:
        return []
    if any(cell.tag == "th" for row in rows for cell in row) or count_header_rows(rows):
        return rows
    if next(table.iterdescendants("table", "h1", "h2", "h3"), None) is not None:
        return []
    longest = max(len(text_in(cell)) for row in rows for cell in row)
    return rows if longest <= _LONGEST_HEADLESS_CELL else []


def count_header_rows(rows: Sequence[Sequence[Element]]) -> int:
    marked = next((n for n, row in enumerate(rows) if not _is_marked_header(row)), 1)
    return marked or int(all(_is_bold(cell) for cell in rows[0]))


def _rows(table: Element) -> list[Element]:
    groups = [*table.iterchildren("thead"), *table.iterchildren("tr", "tbody", "form")]
    rows = [
        row
        for group in (*groups, *table.iterchildren("tfoot"))
        for row in ([group] if group.tag == "tr" else group.iterchildren("tr"))
    ]
    return [row for row in rows if not is_hidden(row, "tr")]


def _is_marked_header(row: Sequence[Element]) -> bool:
    group = next(row[0].iterancestors("thead", "table"))
    if group.tag == "thead":
        return True
    corner = int(len(row) > 1 and not letters_in(row[0]))
    return all(cell.tag == "th" for cell in row[corner:])


def _is_bold(cell: Element) -> bool:
    return sum(map(letters_in, cell.iter("b", "strong"))) >= letters_in(cell)
