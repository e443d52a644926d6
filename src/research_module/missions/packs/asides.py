"""The rows of an export that are no records: units under the header, and totals."""

import re
from collections.abc import Sequence

from research_module.missions.packs.snapshot import Item

_UNITS, _TOTAL = "(units)", "(total)"
_KEY = re.compile(r"(?:^| )\((?:units|total)\)(?: #[0-9]+)?$")
_UNITS_LABEL = re.compile(r"(?i)\W*(?:units?|einheit(?:en)?)?\W*")
_SUBTOTAL = re.compile(r"(?i)(?:sub|grand)[ -]?total\W*|zwischensumme\W*")
# Higher up in a list, "Total" may be a name.
_LAST_LINE = re.compile(r"(?i)(?:totals?|sum|average|(?:gesamt)?summe|(?:ins)?gesamt|合计|合計)\W*")
_FIGURE = re.compile(r"(?:[A-Z]{3})?\W*\d[\d\W]*(?:[A-Z]{3})?")


def aside_keys(rows: Sequence[Sequence[str]]) -> dict[int, str]:
    """A key for each such row, by its place."""
    keys = {0: _UNITS} if _gives_units(rows[0], rows[1:]) else {}
    is_last = True
    for at in range(len(rows) - 1, 0, -1):
        words = [cell for cell in rows[at] if cell.strip("-–— ") and not _FIGURE.fullmatch(cell)]
        label = words[0] if len(words) == 1 else ""
        if _SUBTOTAL.fullmatch(label) or (is_last and _LAST_LINE.fullmatch(label)):
            keys[at] = _TOTAL
        else:
            is_last = False
    return keys


def is_aside(item: Item) -> bool:
    return item.kind == "row" and bool(_KEY.search(item.key))


def is_total(item: Item) -> bool:
    return is_aside(item) and _UNITS not in item.key


def _gives_units(row: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """It names nothing, and has only words or signs, each above a column of figures."""
    filled = [n for n, cell in enumerate(row) if cell and (n or not _UNITS_LABEL.fullmatch(cell))]
    return bool(filled) and all(
        not _FIGURE.fullmatch(row[n])
        and sum(bool(_FIGURE.fullmatch(other[n])) for other in below) * 2 > len(below)
        and (n or not row[n][0].isalnum())
        for n in filled
    )
