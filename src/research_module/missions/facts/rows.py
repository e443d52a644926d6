"""Finds the rows of an export again when they have no id, or were saved another way."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from decimal import Decimal
from itertools import islice, product

from research_module.evidence.reading.dates import find_dates
from research_module.evidence.reading.units import CURRENCY_SIGN
from research_module.missions.facts.wording import normal
from research_module.missions.packs.cells import SERIAL, moments_in
from research_module.missions.packs.exports import ID_NAME
from research_module.missions.packs.snapshot import Item

type _Plain = Callable[[str, str], Hashable]

_DECIMAL = re.compile(r"(?<![\d.,])(-?\d+)[.,](\d+)(?![\d.,])")
_EXPONENT = re.compile(r"-?[0-9](?:[.,][0-9]{1,15})?E[-+][0-9]{2}")
_GROUPED = re.compile(r"(?<![\d.,])[1-9]\d{0,2}([., ])\d{3}(?:\1\d{3})*(?!\d)")
_CURRENCY = re.compile(rf"^(-?)(?:{CURRENCY_SIGN}) ?(?=-?\d)|(?<=\d) ?(?:{CURRENCY_SIGN})$")
_VERSION = re.compile(r"(?i)version|release")
_STAMP = re.compile(r"(?i)export|snapshot|as.of|generated|updated|retrieved|stand|^dat(?:e|um)$")
_WORD = re.compile(r"[^\W\d_]{2}")


def same_cell(name: str, was: str, now: str) -> bool:
    """Whether they are one value, saved in two ways."""
    was, now = in_one_notation(was, now)
    if _plain_cell(name, was) == _plain_cell(name, now):
        return True
    if _VERSION.fullmatch(name) or (SERIAL.fullmatch(was) and SERIAL.fullmatch(now)):
        return False
    old, new = moments_in(was), moments_in(now)
    # From 01/02/2024 to 02/01/2024 may be a real change.
    return bool(old & new) and min(len(old), len(new)) == 1


def in_one_notation(was: str, now: str) -> tuple[str, str]:
    """A cell that gains or loses a currency was formatted. One that swaps it has changed."""
    has_both = _CURRENCY.search(was) and _CURRENCY.search(now)
    return (was, now) if has_both else (_bare(was), _bare(now))


def with_columns_of(new: Sequence[Item], old: Sequence[Item]) -> list[Item]:
    """The old rows, with each column's name in the case that the new ones give it."""
    names = {name.casefold(): name for row in new if row.kind == "row" for name in row.fields}
    kept = {name for row in new for name in row.fields}

    def renamed(row: Item) -> Item:
        fields = {n if n in kept else names.get(n.casefold(), n): c for n, c in row.fields.items()}
        return row.model_copy(update={"fields": fields})

    return [row if kept.issuperset(row.fields) else renamed(row) for row in old]


def _likeness(name: str, cell: str) -> Hashable:
    """The same for every way to write a date, even with its day and month swapped."""
    when = min(moments_in(cell), default=None)
    if when is None:
        return _plain_cell(name, _bare(cell))
    return when.year, frozenset((when.month, when.day)), when.time()


def _bare(cell: str) -> str:
    return _CURRENCY.sub(r"\1", cell)


def _plain_cell(name: str, cell: str) -> str:
    """The same for 1.299,90 and 1299.9, since a spreadsheet writes either."""
    if _VERSION.search(name):
        return normal(cell)
    if _EXPONENT.fullmatch(cell):
        return normal(f"{Decimal(cell.replace(',', '.')).normalize():f}")
    cell = _GROUPED.sub(lambda number: number[0].replace(number[1], ""), cell)
    return normal(_DECIMAL.sub(lambda m: f"{Decimal(f'{m[1]}.{m[2]}').normalize():f}", cell))


def stamp_columns(old: Sequence[Item], new: Sequence[Item]) -> set[str]:
    """Columns that give every row the day on which the file was made."""

    def is_stamp(name: str, rows: Sequence[Item]) -> bool:
        cells = {row.fields.get(name, "") for row in rows}
        is_dated = any(find_dates(cell) or moments_in(cell) for cell in islice(cells, 1))
        return len(rows) > 1 and len(cells) == 1 and is_dated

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
    for names, plain in product(filter(None, tries), (_plain_cell, _likeness)):

        def cells(row: Item, names: Sequence[str] = names, plain: _Plain = plain) -> Hashable:
            return tuple(plain(name, row.fields.get(name, "")) for name in names)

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
