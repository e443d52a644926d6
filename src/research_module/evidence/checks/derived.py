"""A figure that no source states may stand if it follows from two that the claim shows."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import permutations

from research_module.evidence.reading.figure import Figure

_MOST_INPUTS = 6
_PER_YEAR = {"month": 12, "quarter": 4, "week": 52, "day": 365, "hour": 8760}
_ROUNDING = Decimal("0.05")


def follows_from(figure: Figure, inputs: Sequence[Figure]) -> bool:
    """As a sum, difference, product, ratio, share or change, to the digits that it shows."""
    if figure.dates:
        return False
    shown = [known for known in inputs if not known.loose][:_MOST_INPUTS]
    return any(
        abs(result - figure.value) <= min(_half_step(figure), result * _ROUNDING)
        for result in _results(figure, shown)
    )


def _half_step(figure: Figure) -> Decimal:
    """The zeros of "$40" are digits, unless it says "about" or has a scale word."""
    exact = not figure.bound and figure.text.rstrip("%").endswith(figure.numeral)
    return (min(figure.step, Decimal(1)) if exact else figure.step) / 2


def _results(figure: Figure, inputs: Sequence[Figure]) -> Iterator[Decimal]:
    alike = [known for known in inputs if known.dimension == figure.dimension and not known.dates]
    if len(alike) > 2:
        yield sum((known.value for known in alike), Decimal(0))
    for known in alike:
        if {known.period, figure.period} <= {"year", *_PER_YEAR} and known.period != figure.period:
            yield known.value * _PER_YEAR.get(known.period, 1) / _PER_YEAR.get(figure.period, 1)
    for one, other in permutations(inputs, 2):
        if one.dates and other.dates:
            if figure.dimension == "months":
                yield Decimal(12 * abs(one.dates[0].year - other.dates[0].year))
        elif not (one.dates or other.dates) and other.value:
            yield from _combined(figure.dimension, one, other)


def _combined(dimension: str, one: Figure, other: Figure) -> Iterator[Decimal]:
    a, b = one.value, other.value
    if one.dimension == other.dimension:
        if dimension == one.dimension or (dimension, one.dimension) == ("points", "%"):
            yield from (a + b, abs(a - b))
        if dimension == "times":
            yield a / b
        if dimension == "%" and one.role != "from":
            yield from (a / b * 100, abs(a - b) / b * 100)
    elif dimension == one.dimension and other.dimension == "%":
        yield from (a * b / 100, a * (100 + b) / 100, a * (100 - b) / 100)
    elif dimension == one.dimension and other.dimension in ("", "months"):
        yield from (a * b, a / b)
