"""Many topics at once: checked together, given a share of one budget, and left for workers."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import ROUND_DOWN, Decimal
from pathlib import Path

from research_module.api.configuration import Setup
from research_module.api.inputs import parse_input
from research_module.api.outputs import describe
from research_module.api.paths import portable
from research_module.api.runs import create
from research_module.api.starting import plan_run, require_same_settings
from research_module.api.supervisor import Sitting, make_ready
from research_module.api.workspace import is_run, read_state, slug_of
from research_module.contracts.base import sha256_of
from research_module.contracts.errors import BusyError, InputError
from research_module.contracts.settings import RunSettings
from research_module.contracts.state import STATE
from research_module.engine.ownership import is_owned, own
from research_module.engine.store import Store
from research_module.sources.read.encoding import decode_text, is_binary

_DIGEST_LENGTH = 10
_SMALLEST_SHARE = Decimal("0.000001")


@dataclass(frozen=True)
class Entry:
    root: Path
    settings: RunSettings
    exists: bool


@dataclass(frozen=True)
class Batch:
    entries: list[Entry]
    budget: float | None  # None when not given
    minutes: float | None


def plan_batch(topic: str, file: Path | None, flags: Mapping[str, object], setup: Setup) -> Batch:
    """Finds every F1, and creates nothing. `flags` are those of `research run`."""
    topics = _read_topics(file) if file else {"": portable(topic)}
    # With a topic that is surely fine, a fault here is not blamed on a line of the file.
    shared = parse_input({**flags, "topic": "A placeholder topic"})
    entries: dict[str, Entry] = {}
    for place, text in topics.items():
        run_id = _run_id(text, shared.run_id, alone=file is None)
        if run_id in entries:
            continue
        try:
            request = parse_input({**flags, "topic": text, "run_id": run_id})
        except InputError as error:
            raise InputError(place + error.cause, "Nothing was submitted.") from None
        root, settings = plan_run(request, setup)
        if exists := is_run(root):
            require_same_settings(settings, root)
        entries[run_id] = Entry(root, settings, exists)
    return Batch(list(entries.values()), *shared.explicit_caps())


def open_batch(batch: Batch, setup: Setup, under_way: Collection[str]) -> list[Path]:
    """Creates the new runs and reopens those that fell short. Returns the runs that need work."""
    wanted = [
        entry
        for entry in batch.entries
        if entry.root.name not in under_way
        and not (entry.exists and read_state(entry.root).status == "success")
    ]
    idle = [entry for entry in wanted if not (entry.exists and is_owned(entry.root))]
    caps = _divide_budget(batch, idle, setup)
    for entry in idle:
        sitting = Sitting(budget_cap_usd=caps.get(entry.root), time_cap_minutes=batch.minutes)
        with suppress(BusyError):  # another submission got there first
            if not entry.exists:
                create(entry.root, "research", entry.settings, setup, sitting)
            _queue(entry.root, sitting)
    return [entry.root for entry in wanted]


def _divide_budget(batch: Batch, idle: Sequence[Entry], setup: Setup) -> dict[Path, float]:
    """Equal shares of what the batch has neither spent nor promised to a run."""
    total = setup.config.budget_cap_usd if batch.budget is None else batch.budget
    # Without --budget, a run that exists keeps its cap, as it does on any resume.
    sharing = {entry.root for entry in idle if batch.budget is not None or not entry.exists}
    if not sharing:
        return {}
    taken = {
        entry.root: Decimal(str(_money_taken(entry.root, keeps_cap=entry.root not in sharing)))
        for entry in batch.entries
        if entry.exists
    }
    left = Decimal(str(total)) - sum(taken.values())
    if left <= 0 < total and sharing - taken.keys():
        raise InputError(
            f"The batch's earlier runs have spent or hold all of its ${total:g}",
            "Give it a higher --budget.",
        )
    share = (max(left, Decimal(0)) / len(sharing)).quantize(_SMALLEST_SHARE, ROUND_DOWN)
    return {root: float(taken.get(root, 0) + share) for root in sharing}


def _money_taken(root: Path, *, keeps_cap: bool) -> float:
    state = read_state(root)
    spent = describe(root, state).total_cost_usd
    return max(spent, state.budget_cap_usd) if keeps_cap and state.status != "success" else spent


def _queue(root: Path, sitting: Sitting) -> None:
    with own(root) as owner:
        store, state = Store(owner), read_state(root)
        if state.status != "success":
            make_ready(store, state, sitting)
            state.state, state.status, state.failure, state.question_id = "queued", None, None, None
            store.write(STATE, state)


def _run_id(topic: str, key: str | None, *, alone: bool) -> str:
    """The same topic always gets the same id, which is what makes submitting again harmless."""
    if key and alone:
        return key
    digest = sha256_of(topic.strip())[:_DIGEST_LENGTH]
    return "-".join(filter(None, [key or slug_of(topic), digest]))


def _read_topics(file: Path) -> dict[str, str]:
    """Each topic, by the place to name in an error."""
    try:
        data = file.expanduser().read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {portable(str(file))}: {error.strerror}") from None
    name = portable(file.name)
    if is_binary(data) or data.startswith(b"%PDF-"):
        raise InputError(f"{name} is not a text file", "Save it as text, one topic a line.")
    lines = enumerate((line.strip() for line in decode_text(data).split("\n")), 1)
    topics = {f"{name}, line {n}: ": line for n, line in lines if line.partition(" ")[0].strip("#")}
    if not topics:
        raise InputError(f"{name} holds no topic", "Write one topic a line.")
    return topics
