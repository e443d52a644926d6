"""The rows of a user's CSV or XLSX export as entries."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date

from research_module.contracts.base import sha256_of
from research_module.contracts.errors import UnreadableError
from research_module.missions.facts.figures import PRICE_NAME
from research_module.missions.packs.asides import aside_keys
from research_module.missions.packs.cells import SERIAL, moments_in, with_clear_numbers
from research_module.missions.packs.content import Content, Entry, day_of, listing
from research_module.missions.packs.watch import Watch
from research_module.sources.read.sheet import Sheet
from research_module.sources.read.sniff import suffix_of
from research_module.sources.read.tabular import read_tables

ID_NAME = re.compile(r"(?i)(?:^|[\s_-])(?:id|uuid|key|sku|url|link|permalink)$|(?-i:[a-z]I[dD])$")
_TITLE = re.compile(r"(?i)\b(?:title|subject|name|plan|role|product|headline|summary)$")
_DATE = re.compile(r"(?i)date|datum|created|posted|published|time")
_ROW_NUMBER = re.compile(r"(?i)#|no\.?|row|index|")
_WORD = re.compile(r"[^\W\d_]{2,}")
_MOST_TITLE = 120


def is_export(name: str, content_type: str = "") -> bool:
    return suffix_of(name) in (".csv", ".tsv", ".xlsx") or "text/csv" in content_type


def read_exports(files: Sequence[tuple[str, bytes]], watch: Watch) -> Content:
    """Rows of several files are one list, so a row that two exports share is there once."""
    sheets = [sheet for name, body in files for sheet in read_tables(body, name) if sheet.rows]
    named = str(watch.options.get("id_column", ""))
    entries = [entry for sheet in sheets for entry in _entries(sheet, named, len(sheets) > 1)]
    return listing("export", "row", entries, rolling=bool(watch.options.get("rolling")))


def _entries(sheet: Sheet, named_id: str, is_one_of_several: bool) -> Iterator[Entry]:
    header = sheet.header or [f"column {n + 1}" for n in range(len(sheet.rows[0]))]
    if named_id and named_id not in header:
        raise UnreadableError(f"It has no column {named_id!r}", f"Use one of: {', '.join(header)}.")
    names = [f"{name} {n + 1}" if name in header[:n] else name for n, name in enumerate(header)]
    table = with_clear_numbers(sheet).rows
    rows = [dict(zip(names, row, strict=True)) for row in table]
    asides = aside_keys(table)
    records = [row for at, row in enumerate(rows) if at not in asides]
    key_columns = [named_id] if named_id else _key_columns(names, records)
    names = [name for name in names if not _is_row_number(name, records)] or names
    title_columns = _title_columns(names, records)
    repeats = Counter[str]()
    for at, row in enumerate(rows):
        cells = {name: row[name] for name in names}
        content = sha256_of(repr(sorted(cells.items())))[:16]
        key = asides.get(at) or " ".join(row[name] for name in key_columns).strip() or content
        repeats[key] += 1
        key += f" #{repeats[key]}" * (repeats[key] > 1)
        # Sheets of different things may number their rows alike.
        key = f"{sheet.name} {key}".strip() if is_one_of_several else key
        days = (_day(name, cell) for name, cell in cells.items() if _DATE.search(name))
        url = next((cell for cell in cells.values() if re.fullmatch(r"https?://\S+", cell)), None)
        title = " ".join(row[name] for name in title_columns).strip() or max(
            cells.values(), key=len
        )
        yield Entry(key, _shortened(title), url, next(filter(None, days), None), cells)


def _day(name: str, cell: str) -> date | None:
    """None for 01/02/2024, which could be either day."""
    if SERIAL.fullmatch(cell) and _DATE.findall(name.lower()) == ["time"]:
        return None  # more likely a duration
    moments = moments_in(cell)
    return moments.pop().date() if len(moments) == 1 else day_of(cell)


def _key_columns(names: Sequence[str], rows: Sequence[dict[str, str]]) -> list[str]:
    """An id if there is one, else a first column of names. Without either, a row is its text."""

    def is_unique(name: str) -> bool:
        return len({row[name] for row in rows} - {""}) == len(rows)

    ids = [name for name in names if ID_NAME.search(name)]
    if plain := [name for name in ids if name.lower() == "id"]:
        return plain
    has_names = re.search(r"(?i)plan|tier|name|product|feature|item|company", names[0])
    return [name for name in (*ids, *(names[:1] if has_names else ())) if is_unique(name)][:1]


def _is_row_number(name: str, rows: Sequence[dict[str, str]]) -> bool:
    return bool(_ROW_NUMBER.fullmatch(name)) and all(row[name].isdigit() for row in rows)


def _title_columns(names: Sequence[str], rows: Sequence[dict[str, str]]) -> list[str]:
    """In a price list that names a plan twice, also the region or term that tells them apart."""
    words = {name: sum(len(_WORD.findall(row[name])) for row in rows) for name in names}
    title = next(filter(_TITLE.search, names), max(names, key=lambda name: words[name]))
    if any(map(PRICE_NAME.search, names)) and len({row[title] for row in rows}) < len(rows):
        for other in names:
            is_short = 0 < words[other] <= 3 * len(rows) and not PRICE_NAME.search(other)
            if is_short and len({(row[title], row[other]) for row in rows}) == len(rows):
                return [title, other]
    return [title]


def _shortened(title: str) -> str:
    return title if len(title) <= _MOST_TITLE else title[:_MOST_TITLE].rsplit(" ", 1)[0]
