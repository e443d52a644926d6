"""Finds the rows of an export again when they have no id, or were saved another way."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from decimal import Decimal

from research_module.evidence.reading.dates import find_dates
from research_module.missions.facts.wording import normal
from research_module.missions.packs.exports import ID_NAME
from research_module.missions.packs.snapshot import Item

_DECIMAL = re.compile(r"(?<![\d.,])(-?\d+)[.,](\d\d?)(?![\d.,])")
_GROUPED = re.compile(r"(?<![\d.,])[1-9]\d{0,2}([., ])\d{3}(?:\1\d{3})*(?!\d)")
_VERSION = re.compile(r"(?i)version|release")
_STAMP = re.compile(r"(?i)export|snapshot|as.of|generated|updated|retrieved|stand|^dat(?:e|um)$")
_WORD = re.compile(r"[^\W\d_]{2}")


def plain_cell(name: str, cell: str) -> str:
    """The same for 1.299,90 and 1299.9, since a spreadsheet writes either."""
    if _VERSION.search(name):
        return normal(cell)
    cell = _GROUPED.sub(lambda number: number[0].replace(number[1], ""), cell)
    return normal(_DECIMAL.sub(lambda m: f"{Decimal(f'{m[1]}.{m[2]}').normalize():f}", cell))


def stamp_columns(old: Sequence[Item], new: Sequence[Item]) -> set[str]:
    """Columns that give every row the day on which the file was made."""

    def is_stamp(name: str, rows: Sequence[Item]) -> bool:
        cells = {row.fields.get(name, "") for row in rows}
        return len(rows) > 1 and len(cells) == 1 and bool(find_dates(cells.pop()))

    names = filter(_STAMP.search, _shared_columns(old, new))
    return {name for name in names if is_stamp(name, old) and is_stamp(name, new)}


def earlier_rows(old: Sequence[Item], new: Sequence[Item], *, rolling: bool) -> dict[str, str]:
    """The old key of each new row that has no id and is an old row, by ever fewer of its cells."""
    if {row.key for row in new} <= {row.key for row in old}:
        return {}
    stamps = stamp_columns(old, new)
    columns = [name for name in _shared_columns(old, new) if name not in stamps]
    worded = [name for name in columns if _holds_words(name, [*old, *new])]
    kept = {row.key for row in old} & {row.key for row in new}
    found: dict[str, str] = {}
    first = [name for name in columns[:1] if name in worded]
    tries = [columns] if rolling or any(map(ID_NAME.search, columns)) else [columns, worded, first]
    for names in filter(None, tries):

        def cells(row: Item, names: Sequence[str] = names) -> Hashable:
            return tuple(plain_cell(name, row.fields.get(name, "")) for name in names)

        earlier, now = _known_by(cells, old), _known_by(cells, new)
        taken = kept | {*found, *found.values()}
        pairs = ((row, earlier[key]) for key, row in now.items() if key in earlier)
        found |= {row.key: was.key for row, was in pairs if taken.isdisjoint([row.key, was.key])}
    return found


def _shared_columns(old: Sequence[Item], new: Sequence[Item]) -> list[str]:
    if not (old and new and old[0].kind == new[0].kind == "row"):
        return []
    return [name for name in new[0].fields if name in old[0].fields]


def _holds_words(name: str, rows: Sequence[Item]) -> bool:
    cells = [row.fields.get(name, "") for row in rows]
    worded = sum(bool(_WORD.search(cell)) and cell[0].isalpha() for cell in cells)
    return worded * 2 > len(cells)


def _known_by(cells: Callable[[Item], Hashable], rows: Sequence[Item]) -> dict[Hashable, Item]:
    keys = [cells(row) for row in rows]
    counts = Counter(keys)
    return {key: row for key, row in zip(keys, rows, strict=True) if counts[key] == 1}
