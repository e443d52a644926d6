"""Finds the figures in a text, each with its scale, unit, bound and period."""

import re
from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal

from research_module.evidence.reading import numerals, units
from research_module.evidence.reading.dates import blank_out, find_dates
from research_module.evidence.reading.figure import Bound, DateParts, Figure

_LETTER = "A-Za-zÀ-ÖØ-öø-ÿ_"
_AMOUNT = re.compile(
    rf"(?<![0-9{_LETTER}])(?<![0-9][.:])(?![0-9]{3}0s\b)(?P<fiscal>FY ?)?"
    rf"(?P<sign>(?<![^\s(\[=:])[-−–](?=[0-9$€£]))?"
    rf"(?:(?P<currency>{units.CURRENCY_SIGN}) ?|(?P<hundredths>百分之)|(?P<rank>第))?"
    rf"(?:(?P<han>{numerals.HAN})|(?P<notation>{numerals.NOTATION}"
    rf"|{numerals.RARE_FRACTION}(?=[ -]?(?:{units.UNIT})| of\b))"
    rf"|(?P<digits>{numerals.DIGITS})(?![.:][0-9])"
    rf"|(?P<ordinal>(?ai:{'|'.join(numerals.ORDINALS)})\b)|(?P<spelt>{numerals.SPELT})"
    rf"|(?P<article>(?:(?P<half>[Hh]alf )?[Aa]|[Ee]ine)(?= {units.SCALE})))"
    rf"(?:(?P<th>(?<=[0-9])(?:st|nd|rd|th))|(?P<plus>\+|[多余])?"
    rf"(?:[ -]?(?P<scale>{units.SCALE})(?: (?P<rescale>{units.SCALE}))?"
    rf"|(?P<letter>(?<=[0-9])[kKmMbBT])(?![{_LETTER}]))?"
    rf"(?(ordinal)|(?:[ -]?(?P<unit>{units.UNIT}))?))(?![0-9{_LETTER}])"
)
_BOUNDS_BEFORE: dict[Bound, str] = {
    "below": "no more than|not more than|up to|at most|less than|fewer than|under|below|within"
    "|limited to|capped at|a maximum of|as (?:many|much|high) as|bis zu|höchstens|weniger als|unter"
    "|<=?|≤|最多|不到|不足|不超过|低于|少于|最大|高达",
    "above": "no (?:less|fewer) than|not less than|more than|greater than|over|above|at least"
    "|top(?:s|ped|ping)|surpass(?:es|ed|ing)?"
    "|exceed(?:s|ed|ing)?|in excess of|a minimum of|upwards of|mehr als|über|mindestens|>=?|≥"
    "|超过|至少|逾|高于|多于|少なくとも",
    "about": "about|around|roughly|approximately|approx\\.|nearly|almost|close to|circa|ca\\."
    "|an estimated|just (?:over|under)|rund|etwa|knapp|ungefähr|~|≈|大约|约|約|近|およそ",
}
_BOUNDS_AFTER: dict[Bound, str] = {
    "above": " or (?:more|higher|greater|above)|以上|超|を超え",
    "below": " or (?:less|fewer|lower|below)|以下|以内|未満",
    "about": " or so|左右|前後|程度",
}
_ROLES = {
    "from": "from|von|从|由",
    "to": "to|auf|(?<!达)[至到]",
    "by": "by|um",
}
_PERIODS = {
    "second": "second|sec|s|Sekunde",
    "minute": "minute|min|Minute",
    "hour": "hour|hr|h|Stunde",
    "day": "day|Tag|天|日",
    "week": "week|Woche|周|週",
    "month": "month|mo|Monat|月",
    "quarter": "quarter|Quartal",
    "year": "year|yr|annum|Jahr|年",
}
_PERIOD_WORDS = {
    "hour": "hourly",
    "day": "daily|täglich",
    "week": "weekly",
    "month": "monthly|monatlich|月額",
    "year": "annually|yearly|jährlich|年額",
}


def _named(groups: dict[Bound, str] | dict[str, str], suffix: str = "") -> str:
    return "|".join(f"(?P<{name}{suffix}>{words})" for name, words in groups.items())


_WORD_START = rf"(?:(?<![{_LETTER}])|(?![{_LETTER}]))"
_BOUND_BEFORE = re.compile(rf"{_WORD_START}(?:{_named(_BOUNDS_BEFORE)}) ?$", re.IGNORECASE)
_BOUND_AFTER = re.compile(_named(_BOUNDS_AFTER))
_ROLE = re.compile(rf"{_WORD_START}(?:{_named(_ROLES)}) ?$", re.IGNORECASE)
_PERIOD = re.compile(
    rf"(?:(?:\b(?:per|an?|each|every|pro|im) |/ ?|每|毎)(?:{_named(_PERIODS)})"
    rf"|{_named(_PERIOD_WORDS, '_ly')})(?![{_LETTER}])(?! (?:ago|earlier|later|before))",
    re.IGNORECASE,
)
_RANGE_JOINT = re.compile(r" ?(?:[-–~〜]|to|and|bis|und|至|到|から) ?")
_CLAUSE_END = re.compile(r"[,;，；]|\b(?:and|or|but)\b")
_LABEL_NOTE = re.compile(r"[(\[（].*|(?:,| in) .*|[%$€£].*|\b[A-Z]{2,3}$")
_LABEL_SCALE = re.compile(rf"(?<![{_LETTER}])({units.SCALE})|(?:[$€£]|[A-Z]{{3}}) ?([kKmMB])\b")
_LABEL_UNIT = re.compile(rf"(?<![{_LETTER}/])(?<!per )({units.UNIT})")
_STRETCHES = re.compile(r" (?:winter|summer|season|quarter|semester|night|weekend|centurie)s\b")
_LOOKBACK = 24
_WIDEST_FALL = 20  # "from 900 to 2 million" is not "from 900 million"
_YEARS = range(1000, 2101)


def find_figures(text: str, *, decimal_comma: bool = False) -> list[Figure]:
    """In the order of the text, never overlapping."""
    dates = find_dates(text)
    rest = blank_out(text, dates) if dates else text
    amounts = _summed((_amount(found, decimal_comma) for found in _AMOUNT.finditer(rest)), text)
    figures = sorted([*dates, *amounts], key=lambda figure: figure.start)
    floors = [0, *(figure.end for figure in figures)]
    ceilings = [*(figure.start for figure in figures[1:]), len(text)]
    figures = [_qualified(f, text, floors[at], ceilings[at]) for at, f in enumerate(figures)]
    for at in range(len(figures) - 1):
        figures[at : at + 2] = _as_range(figures[at], figures[at + 1], text)
    return figures


def _period_in(text: str) -> str:
    found = _PERIOD.search(text)
    return (found.lastgroup or "").removesuffix("_ly") if found else ""


def under_label(figure: Figure, label: str) -> Figure:
    """A table cell, with the unit, scale and period given by a label like "Sales ($ million)"."""
    if figure.dates:
        return figure
    figure = replace(figure, period=figure.period or _period_in(label))
    note = _LABEL_NOTE.search(label)
    if not note:
        return figure
    scale, unit = _LABEL_SCALE.search(note[0]), _LABEL_UNIT.search(note[0])
    factor = Decimal(1)
    if scale and figure.text.endswith(figure.numeral):
        factor = units.scale_named(scale[1]) if scale[1] else units.SCALE_LETTERS[scale[2].lower()]
    if unit and not figure.dimension:
        dimension, size = units.unit_named(unit[1])
        figure, factor = replace(figure, dimension=dimension), factor * size
    return replace(figure, value=figure.value * factor, step=figure.step * factor)


def _amount(found: re.Match[str], decimal_comma: bool) -> Figure:
    number = _number(found, decimal_comma)
    unit = _unit(found)
    numeral = found["digits"] or found["notation"] or found["han"] or ""
    figure = Figure(found.start(), found.end(), found[0], numeral, number)
    if _is_year(found, number):
        return replace(figure, dates=(DateParts(int(number)),))
    factor = _scale(found) * unit.factor
    vague = number <= 2 if found["ordinal"] else not found["digits"] and number * factor == 1
    return replace(
        figure,
        value=number * factor,
        step=_last_place(number.normalize() if found["han"] else number) * factor,
        factor=factor,
        dimension=unit.dimension,
        negative=bool(found["sign"]),
        bound="above" if found["plus"] else "",
        loose=(vague and unit.dimension in ("", "rank")) or found[0] in ("十", "zero", "Zero"),
    )


def _summed(amounts: Iterable[Figure], text: str) -> list[Figure]:
    """Joins the groups of a spelt number, as in "two thousand five hundred"."""
    figures: list[Figure] = []
    for low in amounts:
        high = figures[-1] if figures else None
        if high and _goes_on(high, low, text[high.end : low.start]):
            value, whole = high.value * _unit_size(low) + low.value, text[high.start : low.end]
            figures[-1] = replace(low, start=high.start, text=whole, value=value, loose=False)
        else:
            figures.append(low)
    return figures


def _goes_on(high: Figure, low: Figure, joint: str) -> bool:
    if high.numeral or low.numeral or high.dimension or low.dimension == "rank":
        return False
    is_joined = joint == " and " or (joint == " " and not low.loose)
    return is_joined and high.factor >= 1000 and low.value < high.factor * _unit_size(low)


def _unit_size(figure: Figure) -> Decimal:
    unit = _LABEL_UNIT.search(figure.text) if figure.dimension else None
    return units.unit_named(unit[1]).factor if unit else Decimal(1)


def _number(found: re.Match[str], decimal_comma: bool) -> Decimal:
    if found["digits"]:
        return numerals.digits_value(found["digits"], decimal_comma=decimal_comma)
    if found["notation"]:
        return numerals.notation_value(found["notation"])
    if found["han"]:
        return numerals.han_value(found["han"])
    if found["ordinal"]:
        return Decimal(numerals.ORDINALS[found["ordinal"].lower()])
    if found["spelt"]:
        return numerals.spelt_value(found["spelt"])
    return Decimal("0.5" if found["half"] else 1)


def _last_place(number: Decimal) -> Decimal:
    """0.1 for 4.2, and 100 for 4,200."""
    exponent = (number if "." in str(number) else number.normalize()).as_tuple().exponent
    return Decimal(1).scaleb(int(exponent))


def _scale(found: re.Match[str]) -> Decimal:
    scale = Decimal(units.SCALE_LETTERS[found["letter"].lower()] if found["letter"] else 1)
    for name in filter(None, (found["scale"], found["rescale"])):
        scale *= units.scale_named(name)
    return scale


def _unit(found: re.Match[str]) -> units.Unit:
    if found["th"] or found["ordinal"] or found["rank"]:
        return units.Unit("rank", Decimal(1))
    name = "%" if found["hundredths"] else found["currency"] or found["unit"]
    return units.unit_named(name) if name else units.Unit("", Decimal(1))


def _is_year(found: re.Match[str], number: Decimal) -> bool:
    numeral = found["digits"] or found["han"] or ""
    bare = found[0].removeprefix(found["fiscal"] or "").removesuffix("年").strip() == numeral
    return bare and len(numeral) == 4 and numeral.isalnum() and int(number) in _YEARS


def _qualified(figure: Figure, text: str, floor: int, ceiling: int) -> Figure:
    """With what the words on either side say about it."""
    floor = max(floor, figure.start - _LOOKBACK)
    before = _BOUND_BEFORE.search(text, floor, figure.start)
    role = _ROLE.search(text, floor, before.start() if before else figure.start)
    figure = replace(figure, role=(role and role.lastgroup) or "")
    if figure.dates or figure.loose:
        return figure
    after = _CLAUSE_END.split(text[figure.end : min(ceiling, figure.end + _LOOKBACK)])[0]
    period = _period_in(after) or _period_in(_CLAUSE_END.split(text[floor : figure.start])[-1])
    found = before or _BOUND_AFTER.match(text, figure.end, ceiling)
    return (
        _bounded(replace(figure, period=period), found) if found else replace(figure, period=period)
    )


def _bounded(figure: Figure, found: re.Match[str]) -> Figure:
    bound: Bound = next(bound for bound in _BOUNDS_BEFORE if bound == found.lastgroup)
    lasts = figure.kind == "seconds" or _STRETCHES.match(found.string, figure.end)
    if lasts and found[0].lower() in ("over ", "within "):
        bound = "about"  # "over five years" may mean "during"
    start, end = min(figure.start, found.start()), max(figure.end, found.end())
    return replace(figure, start=start, end=end, text=found.string[start:end], bound=bound)


def _as_range(low: Figure, high: Figure, text: str) -> list[Figure]:
    """In "10 to 20 percent" both ends are percentages, and neither is the value itself."""
    joint = text[low.end : high.start]
    between = (
        text[max(0, low.start - _LOOKBACK) : low.start].lower().endswith(("between ", "zwischen "))
    )
    if low.dates or high.dates or not _RANGE_JOINT.fullmatch(joint) or "rank" in high.dimension:
        return [low, high]
    if joint.strip() in ("and", "und") and not between:
        return [low, high]
    if low.factor == 1 and low.dimension in ("", high.dimension):
        factor = high.factor if low.value * high.factor <= high.value * _WIDEST_FALL else 1
        low = replace(low, value=low.value * factor, step=low.step * factor, loose=False)
        low = replace(low, dimension=high.dimension, period=low.period or high.period)
    if units.is_money(low.dimension) and not high.dimension:
        high = replace(high, dimension=low.dimension)
    if low.role == "from" or low.dimension != high.dimension or low.value >= high.value:
        return [low, high]
    return [replace(low, bound="above", role=""), replace(high, bound="below", role="")]
