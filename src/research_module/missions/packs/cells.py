"""The dates and numbers in an export's cells, which each spreadsheet writes in its own way."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta

from research_module.evidence.reading.dates import find_dates
from research_module.sources.read.sheet import Sheet

SERIAL = re.compile(r"[2-7][0-9]{4}(?:[.,][0-9]+)?")  # a spreadsheet's count of days: 1954 to 2119
_SERIAL_ZERO = datetime(1899, 12, 30)
_SHORT_YEAR = re.compile(r"^([0-9]{1,2}[./][0-9]{1,2}[./]|[0-9]{1,2}-[A-Za-z]{3}-)([0-9]{2})\b")
_CLOCK = re.compile(r"(?i)(?:(?:,? |T)([0-9]{1,2}):([0-9]{2})(?::[0-9.]+)? ?(?:([ap])m|Z|UTC)?)?")
_LONGEST_DATE = 50

_AMOUNT = r"(?:[A-Z]{3} |[$€£] ?)?-?(%s)(?: ?[$€£%%]| [A-Z]{3})?"
_DECIMAL_COMMA = re.compile(_AMOUNT % r"[0-9][0-9. ]*,(?![0-9]{3}\b)[0-9]+")
_DECIMAL_POINT = re.compile(_AMOUNT % r"[0-9][0-9, ]*\.(?![0-9]{3}\b)[0-9]+")
_AMBIGUOUS = re.compile(_AMOUNT % r"[1-9][0-9]{0,2}[.,][0-9]{3}")


def moments_in(cell: str) -> set[datetime]:
    """To the minute. There are two for 01/02/2024, and none if the cell is more than a date."""
    if len(cell) > _LONGEST_DATE:
        return set()
    if SERIAL.fullmatch(cell):
        seconds = round(float(cell.replace(",", ".")) * 86400)
        return {_SERIAL_ZERO + timedelta(minutes=seconds // 60)}
    cell = _SHORT_YEAR.sub(r"\g<1>20\2", cell)
    found = next((figure for figure in find_dates(cell) if not figure.start), None)
    clock = found and _CLOCK.fullmatch(cell, found.end)
    if not (found and clock):
        return set()
    hour, minute = int(clock[1] or 0), int(clock[2] or 0)
    if clock[3]:
        hour = hour % 12 + 12 * (clock[3].lower() == "p")
    with suppress(ValueError):
        return {datetime(*day, hour, minute) for day in found.dates}
    return set()


def with_clear_numbers(sheet: Sheet) -> Sheet:
    """Among decimal commas, 12.500 becomes 12 500 and 1,789 becomes 1,7890.

    Later steps see one cell at a time, and would read both the English way.
    """
    if not sheet.separator:
        return sheet
    commas, points = (
        {n for row in sheet.rows for n, cell in enumerate(row) if notation.fullmatch(cell)}
        for notation in (_DECIMAL_COMMA, _DECIMAL_POINT)
    )
    everywhere, columns = sheet.separator == ";" and not points, commas - points
    rows = [
        [_clear(cell) if everywhere or n in columns else cell for n, cell in enumerate(row)]
        for row in sheet.rows
    ]
    return replace(sheet, rows=rows)


def _clear(cell: str) -> str:
    found = _AMBIGUOUS.fullmatch(cell)
    if not found:
        return cell
    return cell.replace(found[1], f"{found[1]}0" if "," in found[1] else found[1].replace(".", " "))
