"""The geometry of charts, and the words in which two texts differ. Templates do the drawing."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from research_module.contracts.mission import FactHistory, Opportunity, Reading

_WORDS = re.compile(r"\s+|[\u3040-\u9fff]|[^\s\u3040-\u9fff]+")
_MOST_COMPARED = 1200  # words and spaces; the comparison is quadratic
_CHART_X = (8.0, 92.0)
_CHART_Y = (78.0, 30.0)  # of zero and of the highest value
_MAP_MARGIN = 6.0
_DOT_SPACING = 7.0


@dataclass(frozen=True)
class Point[T]:
    """In percent of the figure, from its top left."""

    x: float
    y: float
    item: T


type Marked = list[tuple[str, bool]]  # each stretch of a text, and whether it differs


def differences(before: str, after: str) -> tuple[Marked, Marked]:
    old: list[str] = _WORDS.findall(before)
    new: list[str] = _WORDS.findall(after)
    if not (old and new) or max(len(old), len(new)) > _MOST_COMPARED:
        return [(before, False)], [(after, False)]
    edits = SequenceMatcher(str.isspace, old, new, autojunk=False).get_opcodes()
    return (
        [("".join(old[i:j]), kind != "equal") for kind, i, j, _, _ in edits if i < j],
        [("".join(new[i:j]), kind != "equal") for kind, _, _, i, j in edits if i < j],
    )


def history_points(history: FactHistory | None) -> list[Point[Reading]]:
    """One evenly spaced point for each numeric reading, on an axis that includes zero."""
    readings = [(r, r.number) for r in history.readings if r.number is not None] if history else []
    if len(readings) < 2:
        return []
    numbers = [0.0, *(number for _, number in readings)]
    low, high = min(numbers), max(numbers)
    return [
        Point(
            _between(*_CHART_X, position / (len(readings) - 1)),
            _between(*_CHART_Y, (number - low) / (high - low or 1)),
            reading,
        )
        for position, (reading, number) in enumerate(readings)
    ]


def map_points(opportunities: Sequence[Opportunity]) -> list[Point[Opportunity]]:
    """Confidence across and impact up. A dot that would hide another is set beside it."""
    points: list[Point[Opportunity]] = []
    near, far = _MAP_MARGIN, 100 - _MAP_MARGIN
    for item in opportunities:
        x, y = _between(near, far, item.confidence), _between(far, near, item.impact)
        points.append(Point(*_free_spot(x, y, points), item))
    return points


def _free_spot(x: float, y: float, taken: Sequence[Point[Opportunity]]) -> tuple[float, float]:
    """The nearest on a spiral from the true spot."""
    for turn in range(400):
        radius = 1.5 * math.sqrt(turn)
        spot = (
            round(x + radius * math.cos(2.4 * turn), 2),
            round(y + radius * math.sin(2.4 * turn), 2),
        )
        inside = all(_MAP_MARGIN / 2 <= part <= 100 - _MAP_MARGIN / 2 for part in spot)
        if inside and all(math.dist(spot, (p.x, p.y)) >= _DOT_SPACING for p in taken):
            return spot
    return x, y


def _between(start: float, end: float, share: float) -> float:
    return round(start + (end - start) * share, 2)
