"""What the figures in a line make it: a price, a limit, a date, a number or only words."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from research_module.evidence.reading.amounts import find_figures, under_label
from research_module.evidence.reading.figure import Figure
from research_module.missions.facts.fact import Nature

PRICE_NAME = re.compile(r"(?i)\b(?:prices?|pricing|costs?|fees?|preis|prix|precio)\b")
_DECIMAL_COMMA = re.compile(r"\d,\d\d(?!\d)|\d\.\d{3} ?€")
_PER = re.compile(
    r"(?i)(?: ?(?:/ ?|\b(?:per|each|pro) )[^\W\d_]+(?: [^\W\d_]+(?= ?/| per ))?"
    r"| an? (?:hour|day|week|month|year)\b| (?:hourly|monthly|yearly|annually)\b)+"
)
_LIMITING = re.compile(
    r"(?i)\b(?:limit(?:s|ed)?|unlimited|max(?:imum)?|min(?:imum)?|quotas?|cap(?:ped)?|up to"
    r"|at most|allowance|retention|includ(?:es|ed))\b"
)
_SIZES = frozenset({"bytes", "bits", "bit rate"})
_NO_CHARGE = re.compile(r"(?i)free(?: forever| of charge)?\W*")


@dataclass(frozen=True)
class Measure:
    nature: Nature | None = None
    amount: float | None = None
    currency: str = ""
    unit: str = ""
    when: date | None = None
    start: int = 0  # of the amount with its unit
    end: int = 0


def figures_in(text: str) -> list[Figure]:
    found = find_figures(text, decimal_comma=bool(_DECIMAL_COMMA.search(text)))
    return [figure for figure in found if not figure.loose]


def prices_in(text: str) -> list[Measure]:
    return [_price(figure, text) for figure in figures_in(text) if figure.kind == "money"]


def measure(text: str, heading: str = "") -> Measure:
    """`heading` names a cell's column or row, which may hold the unit that the cell lacks."""
    figures = figures_in(text)
    when = next(filter(None, map(_day, figures)), None)
    if len(figures) == 1 and figures[0].text == text:
        figures = [under_label(figures[0], heading)]
    if money := next((figure for figure in figures if figure.kind == "money"), None):
        return _price(money, text, when)
    if PRICE_NAME.search(heading) and _NO_CHARGE.fullmatch(text):
        return Measure("price", 0.0, end=len(text))
    amount = next((figure for figure in figures if not figure.dates), None)
    if amount and PRICE_NAME.search(heading) and amount.numeral == text:
        return _price(amount, text)
    if when:
        return Measure("date", when=when)
    limiting = _LIMITING.search(f"{heading} {text}")
    if amount is None:
        return Measure("limit" if limiting and limiting[0].lower() == "unlimited" else None)
    is_limit = limiting or amount.bound == "below" or amount.period or amount.dimension in _SIZES
    return Measure(
        "limit" if is_limit else "number",
        float(amount.value / amount.factor if amount.dimension else amount.value),
        unit=amount.text.rpartition(amount.numeral or amount.text)[2].strip(" -+")
        if amount.dimension
        else "",
        start=amount.start,
        end=amount.end,
    )


def percent_moved(before: str, after: str) -> float | None:
    """How far the first figure that differs moved, if it still measures the same thing."""
    old, new = figures_in(before), figures_in(after)
    for was, now in zip(old, new, strict=False):
        if was.dates or now.dates or was.value == now.value:
            continue
        if was.value and (was.dimension, was.period) == (now.dimension, now.period):
            return round(float((now.value - was.value) / was.value) * 100, 1)
        break
    return None


def _price(figure: Figure, text: str, when: date | None = None) -> Measure:
    per = _PER.match(text, figure.end)
    return Measure(
        "price",
        float(figure.value),
        figure.dimension,
        per[0].strip() if per else figure.period and f"per {figure.period}",
        when,
        figure.start,
        per.end() if per else figure.end,
    )


def _day(figure: Figure) -> date | None:
    with suppress(ValueError):
        return date(*figure.dates[0]) if len(figure.dates) == 1 else None
    return None
