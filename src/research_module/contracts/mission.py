"""What a mission remembers and reports. Any text here may come from a source."""

from datetime import date, datetime
from typing import Literal

from research_module.contracts.base import Artifact, Record

type Review = Literal["new", "kept", "dismissed"]
type Health = Literal["waiting", "ok", "unread", "failing"]  # failing: unread twice running
type Movement = Literal["added", "removed", "changed"]


class Span(Record):
    """Where a quotation stands in a stored copy."""

    copy_id: str
    start: int
    end: int


class Score(Record):
    """Each part runs from 0 to 1, and `value` from 0 to 100."""

    value: int
    impact: float
    confidence: float
    novelty: float
    reason: str


class Advice(Record):
    """An inference, never a fact: always shown as 🔵."""

    impact: str
    action: str
    owner: str
    talk_track: str = ""
    opportunity: str = ""
    unless: str = ""  # what would change the advice
    by: Literal["rule", "model"] = "rule"


class FollowUp(Record):
    run_id: str  # a research run in the same workspace
    question: str
    answer: str  # empty when the run gave no report


class Signal(Record):
    id: str
    subject: str
    type: str
    summary: str
    before: str  # verbatim from the earlier copy; empty for something new
    after: str  # verbatim from the later copy; empty for something removed
    url: str  # for a file, its path from the folder that holds `missions/`
    seen: date
    sequence: int  # of the run that raised it
    score: Score
    advice: Advice
    movement: Movement
    label: str = ""  # a cell's row and column, an item's title or a clause's heading
    old_value: str = ""
    new_value: str = ""
    fact_id: str = ""
    source_id: str = ""
    before_span: Span | None = None
    after_span: Span | None = None
    review: Review = "new"
    follow_up: FollowUp | None = None


class Suppressed(Record):
    subject: str
    url: str
    reason: str
    before: str = ""
    after: str = ""


class UnreadSource(Record):
    subject: str
    url: str
    reason: str
    times: int = 1  # runs in a row


class Reading(Record):
    seen: date
    value: str  # empty once the fact has gone
    number: float | None = None


class FactHistory(Record):
    """One value, such as a plan's price, and each time that it was seen to differ."""

    id: str
    subject: str
    url: str
    type: str
    label: str
    readings: list[Reading]  # oldest first


class SourceHealth(Record):
    id: str
    subject: str
    url: str
    pack: str
    health: Health = "waiting"
    note: str = ""  # why it is unread
    failures: int = 0  # runs in a row
    last_tried: datetime | None = None
    last_read: datetime | None = None
    last_changed: datetime | None = None


class Opportunity(Record):
    """An inference from signals. Impact and confidence run from 0 to 1."""

    subject: str
    title: str
    action: str
    owner: str
    impact: float
    confidence: float
    signal_ids: list[str]


class Entry(Record):
    """`text` and the quotations are facts. `impact` to `unless` are inferences."""

    lead: str = ""
    text: str = ""
    before: str = ""
    after: str = ""
    quotes: list[str] = []  # examples, under a theme
    url: str = ""
    detail: str = ""  # a date, a score or a count
    impact: str = ""
    action: str = ""
    say: str = ""
    unless: str = ""  # what would change the advice
    signal_ids: list[str] = []


class Section(Record):
    heading: str
    entries: list[Entry] = []
    columns: list[str] = []
    rows: list[list[str]] = []
    more: int = 0  # entries or rows left out for length
    note: str = ""  # shown last, such as "Insufficient signal."


class Output(Record):
    """One document, such as the digest or a battlecard."""

    name: str  # its file's stem
    role: str  # its name in the kind's file: digest, battlecard, price-table
    title: str
    subject: str = ""
    sections: list[Section]


class Outputs(Artifact):
    artifact_kind = "mission_outputs"

    mission: str
    kind: str
    written: date
    outputs: list[Output]
