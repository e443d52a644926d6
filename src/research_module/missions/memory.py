"""What a mission keeps between runs, and what one run adds to it."""

from datetime import date, datetime

from research_module.contracts.base import Artifact, Record, Slot
from research_module.contracts.mission import (
    FactHistory,
    Signal,
    SourceHealth,
    Suppressed,
    UnreadSource,
)
from research_module.missions.definition import Mission
from research_module.missions.facts.fact import Fact
from research_module.missions.kind import Kind
from research_module.missions.packs.snapshot import Snapshot, Validators


class Baseline(Record):
    copy_id: str
    validators: Validators
    since: date  # when the source was first read
    revision: int = 0  # counts its copies, so that a change that recurs gets a new id
    # Of a rolling list: an item that drops off and comes back is not news.
    seen_keys: list[str] = []


class SourceMemory(Record):
    health: SourceHealth
    baseline: Baseline | None = None


class Delivery(Record):
    id: str
    signal_ids: list[str]
    unread: list[UnreadSource]


class Memory(Artifact):
    """One file, so that one rename commits the baselines, the signals and the deliveries."""

    artifact_kind = "mission_memory"

    sequence: int = 0  # runs committed
    last_run: datetime | None = None
    # The latest digest covers the runs after this one: several, when one was interrupted.
    digest_after: int = 0
    first_baseline: int = 0  # the run that first read anything
    sources: dict[str, SourceMemory] = {}
    signals: list[Signal] = []
    histories: dict[str, FactHistory] = {}  # only of facts that have changed
    suppressed: list[Suppressed] = []
    deliveries: list[Delivery] = []

    def baseline_of(self, watch_id: str) -> Baseline | None:
        return self.sources[watch_id].baseline if watch_id in self.sources else None

    @property
    def latest_signals(self) -> list[Signal]:
        return strongest_first([s for s in self.signals if s.sequence > self.digest_after])

    @property
    def is_baseline(self) -> bool:
        return self.first_baseline > self.digest_after and not self.latest_signals


class FactSheet(Artifact):
    """A copy's facts, stored so that an unchanged source is never parsed again."""

    artifact_kind = "fact_sheet"

    title: str
    facts: list[Fact]


class Order(Artifact):
    """The mission as it stood when the run began."""

    artifact_kind = "mission_order"

    name: str
    sequence: int
    folder: str  # the one that holds `missions/`, relative to the run
    mission: Mission
    kind: Kind


class Finding(Record):
    """What one run made of one source."""

    watch_id: str
    pack: str = ""
    unread: str = ""  # the reason
    baseline: Baseline | None = None  # the next one, unless it is unread
    snapshot: Snapshot | None = None  # when the copy is new
    sheet: FactSheet | None = None
    signals: list[Signal] = []
    suppressed: list[Suppressed] = []
    histories: list[FactHistory] = []
    retired: list[str] = []  # histories that go on under another id


class Findings(Artifact):
    artifact_kind = "mission_findings"

    findings: list[Finding]


class Signals(Artifact):
    artifact_kind = "mission_signals"

    signals: list[Signal]


ORDER = Slot("mission.json", Order)
SIGNALS = Slot("signals.json", Signals)
MEMORY = Slot("memory.json", Memory)
BATCH_SIZE = 100  # each step rewrites the run's state, so sources share steps


def findings_slots(order: Order) -> list[Slot[Findings]]:
    batches = range(0, len(order.mission.watch), BATCH_SIZE)
    return [Slot(f"findings/{n:03d}.json", Findings) for n, _ in enumerate(batches, 1)]


def strongest_first(signals: list[Signal]) -> list[Signal]:
    return sorted(signals, key=lambda signal: -signal.score.value)


def unread_sources(memory: Memory, mission: Mission) -> list[UnreadSource]:
    healths = [memory.sources[w.id].health for w in mission.watch if w.id in memory.sources]
    return [
        UnreadSource(subject=h.subject, url=h.url, reason=h.note, times=h.failures)
        for h in healths
        if h.failures
    ]
