"""Finds dates: 3 March 2024, March 3rd, 3. März, 2024-03-03, 3.3.2024, 2024年3月3日."""

import re
from collections.abc import Iterator

from research_module.evidence.reading.figure import DateParts, Figure

_MONTH_NAMES = (
    "January Jan Januar|February Feb Februar|March Mar März|April Apr|May Mai|June Jun Juni|"
    "July Jul Juli|August Aug|September Sep Sept|October Oct Oktober Okt|November Nov|"
    "December Dec Dezember Dez"
)
_MONTHS = {
    spelling: number
    for number, names in enumerate(_MONTH_NAMES.split("|"), 1)
    for name in names.split()
    for spelling in (name, name.upper())
}
_MONTH = rf"(?P<name>{'|'.join(_MONTHS)})\b"
_DAY = r"(?P<day>3[01]|[12][0-9]|0?[1-9])(?![0-9])(?:st|nd|rd|th)?"
_NUMBERED = r"(?P<month>1[0-2]|0?[1-9])"
_YEAR = r"(?P<year>[12][0-9]{3})(?![0-9])"
_ALONE = r"(?<![0-9A-Za-z.,])"
_FORMS = [
    re.compile(form)
    for form in (
        rf"{_ALONE}{_YEAR}[-/]{_NUMBERED}[-/]{_DAY}",
        rf"{_ALONE}{_DAY}\.{_NUMBERED}\.{_YEAR}",
        rf"{_ALONE}(?P<day>[0-3]?[0-9])/(?P<either>[0-3]?[0-9])/{_YEAR}",
        rf"(?<![0-9])(?:{_YEAR} ?年 ?)?{_NUMBERED} ?月(?: ?{_DAY} ?[日号])?",
        rf"{_ALONE}{_DAY}(?:\.| of)?[ -]{_MONTH}(?:\.?,?[ -]{_YEAR})?",
        rf"\b{_MONTH}\.? {_DAY}(?![.,][0-9]{{1,3}}\b| ?%)(?:,? ?{_YEAR})?",
        rf"\b{_MONTH}(?:\.|,| of)? {_YEAR}",
        rf"(?:(?<=\b[Ii][nm] )|(?<=since )|(?<=until )|(?<=last )|(?<=next )){_MONTH}(?! [A-Z])",
    )
]
_HINT = re.compile(rf"[0-9][-/.][0-9]{{1,2}}[-/.][0-9]|月|\b{_MONTH}")


def find_dates(text: str) -> list[Figure]:
    """A year that stands alone is left to the reader of numbers."""
    if not _HINT.search(text):
        return []
    dates: list[Figure] = []
    for form in _FORMS:
        for found in form.finditer(text):
            if readings := tuple(_readings(found.groupdict())):
                dates.append(Figure(found.start(), found.end(), found[0], dates=readings))
        text = blank_out(text, dates)
    return dates


def blank_out(text: str, figures: list[Figure]) -> str:
    """The text with these figures hidden, and everything else where it was."""
    characters = list(text)
    for figure in figures:
        characters[figure.start : figure.end] = "\0" * (figure.end - figure.start)
    return "".join(characters)


def _readings(parts: dict[str, str | None]) -> Iterator[DateParts]:
    year, month, day, either = (int(parts.get(p) or 0) for p in ("year", "month", "day", "either"))
    if not either:
        yield DateParts(year, _MONTHS.get(parts.get("name") or "", month), day)
        return
    for month_first in ((day, either), (either, day)):
        if 1 <= month_first[0] <= 12:
            yield DateParts(year, *month_first)
