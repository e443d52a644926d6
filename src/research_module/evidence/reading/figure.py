"""A number or a date, as it stands in a text."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, NamedTuple

from research_module.evidence.reading.units import is_money

type Bound = Literal["", "about", "above", "below"]


class DateParts(NamedTuple):
    """Zero stands for a part that is not given."""

    year: int = 0
    month: int = 0
    day: int = 0


@dataclass(frozen=True, slots=True)
class Figure:
    start: int
    end: int
    text: str
    numeral: str = ""  # as written, without scale or unit
    value: Decimal = Decimal(0)  # without its sign, in the dimension's base unit
    step: Decimal = Decimal(1)  # what its last digit is worth
    factor: Decimal = Decimal(1)  # what its scale and unit multiply the numeral by
    dimension: str = ""
    negative: bool = False
    bound: Bound = ""
    role: str = ""  # from, to or by
    period: str = ""  # the month of "per month"
    dates: tuple[DateParts, ...] = ()  # two, when day and month could be either way round
    loose: bool = False  # a word such as "one" or "first", which need not be a count

    @property
    def kind(self) -> str:
        """Figures of one kind could be taken for each other."""
        if self.dates:
            return "date"
        if is_money(self.dimension):
            return "money"
        return {"points": "%", "months": "seconds"}.get(self.dimension, self.dimension)
