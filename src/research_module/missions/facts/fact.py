"""A fact of a stored copy, and a change between two copies."""

from datetime import date
from typing import Literal

from research_module.contracts.base import Record
from research_module.missions.packs.snapshot import ItemKind

# `row` is a table's cell or an export's row, and `item` a line of a list.
type Nature = Literal["price", "limit", "number", "date", "clause", "item", "heading"] | ItemKind
type Action = Literal["added", "removed", "changed"]


class Fact(Record):
    key: str  # unique in its copy, and the same while only the figures change
    nature: Nature
    label: str  # what it is about: a plan, a row, a title; else the nearest heading
    value: str  # a cell, a price with its unit, or the whole sentence
    column: str = ""
    section: list[str] = []  # the headings above it, outermost first
    # The quote is `document.text[start:end]`. For a cell it is the whole row.
    quote: str
    start: int
    end: int
    amount: float | None = None
    currency: str = ""  # an ISO code; a bare $ is USD
    unit: str = ""  # "per user / month", "GB"
    when: date | None = None  # an item's date, or the first date that a sentence names
    url: str = ""  # an item's own page
    fields: dict[str, str] = {}

    @property
    def name(self) -> str:
        return ", ".join(filter(None, [self.label, self.column]))


class Edit(Record):
    """One fact as it was and as it is. Both are set when it changed, and the keys may differ."""

    before: Fact | None = None
    after: Fact | None = None

    @property
    def fact(self) -> Fact:
        fact = self.after or self.before
        assert fact is not None
        return fact


class Change(Record):
    """Edits that a person would be told of together, such as the lines of a new section."""

    key: str  # unique in its comparison
    action: Action
    nature: Nature
    label: str
    section: list[str] = []
    summary: str  # one line
    # Each is one exact span of its copy's text, or empty.
    before: str = ""
    after: str = ""
    magnitude: float  # from 0 to 1
    percent: float | None = None  # how far the amount moved, when its unit stayed the same
    url: str = ""  # an item's own page
    edits: list[Edit]


class Suppressed(Record):
    reason: str
    label: str = ""
    before: str = ""
    after: str = ""


class Comparison(Record):
    changes: list[Change]  # in the order of the page
    suppressed: list[Suppressed]
