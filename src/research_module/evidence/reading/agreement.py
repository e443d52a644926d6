"""Whether the figure in a claim says what the figure in a source says."""

from decimal import Decimal

from research_module.evidence.reading.figure import Figure

_ROUNDING = Decimal("0.1")  # how far "about" may stray
_ROUND_BOUND = Decimal("0.25")  # how far a round "more than" may lie from the true value


def same_value(claimed: Figure, stated: Figure) -> bool:
    """As value, scale and unit. A claim may round only when it says that it does."""
    if claimed.dates and stated.dates:
        return any(
            all(part in (0, other) for part, other in zip(mine, theirs, strict=True))
            for mine in claimed.dates
            for theirs in stated.dates
        )
    if claimed.dimension != stated.dimension:
        return False
    if claimed.value == stated.value:
        return not _differ_as_versions(claimed, stated)
    return claimed.text == stated.text or _rounds(claimed, stated)


def changed_meaning(claimed: Figure, stated: Figure) -> bool:
    """For figures of the same value: "up to $5 a month" is neither "$5" nor "$5 a year"."""
    if claimed.period and stated.period and claimed.period != stated.period:
        return True
    if claimed.role and stated.role and claimed.role != stated.role and not claimed.dates:
        return True
    return stated.bound in ("above", "below") and claimed.bound not in (stated.bound, "about")


def _differ_as_versions(claimed: Figure, stated: Figure) -> bool:
    """Version 3.10 is not version 3.1."""
    bare = claimed.text == claimed.numeral and stated.text == stated.numeral
    return bare and claimed.step != stated.step and max(claimed.step, stated.step) < 1


def _rounds(claimed: Figure, stated: Figure) -> bool:
    if claimed.dates or stated.dates or claimed.step <= stated.step:
        return False
    excess = stated.value - claimed.value
    if claimed.bound == "about":
        return abs(excess) <= min(claimed.step / 2, stated.value * _ROUNDING)
    slack = {"above": excess, "below": -excess}.get(claimed.bound, Decimal(0))
    return 0 < slack <= min(claimed.step, stated.value * _ROUND_BOUND)
