"""What a person watching a run sees: its interview, its plan, and a timeline of its work."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from research_module.api.stored import StoredRun
from research_module.api.workspace import activity_of, read_state
from research_module.contracts import layout
from research_module.contracts.brief import ResearchBriefV1
from research_module.contracts.plan import ResearchPlan
from research_module.contracts.state import Question
from research_module.engine import envelopes, mailbox
from research_module.engine.trace import Event, TraceReader

# A longer silence before a phase starts is the time between two sittings.
_LONGEST_START_SECONDS = 1.0


@dataclass(frozen=True)
class Exchange:
    question: Question
    answer: str


@dataclass(frozen=True)
class TimedCall:
    start: float  # working seconds since the run began
    seconds: float
    kind: str
    target: str
    usd: float
    fault: str


@dataclass
class TimedStep:
    phase: str
    name: str
    start: float
    end: float
    finished: bool = False
    progress: tuple[str, int, int] | None = None  # what, done, total
    calls: list[TimedCall] = field(default_factory=list[TimedCall])


@dataclass(frozen=True)
class Story:
    interview: list[Exchange]
    brief: ResearchBriefV1 | None
    plan: ResearchPlan | None
    steps: list[TimedStep]
    events: int  # how many of the trace's events it covers


class Follower:
    """Numbers a run's events from 1, so that a watcher can say where it left off."""

    def __init__(self, root: Path, after: int = 0) -> None:
        self._root = root
        self._reader = TraceReader(root)
        self._after = after
        self._count = 0

    def poll(self) -> tuple[list[tuple[int, Event]], bool]:
        """The new events, and whether more may come."""
        # State first: whatever was written before the run ended is then among the events.
        active = activity_of(self._root, read_state(self._root).state) in ("running", "waiting")
        events = list(enumerate(self._reader.new_events(), self._count + 1))
        self._count += len(events)
        return [(number, event) for number, event in events if number > self._after], active


def story_of(root: Path) -> Story:
    events = TraceReader(root).new_events()
    run = StoredRun(root)
    return Story(
        interview=list(_interview(root, events)),
        brief=run.read(layout.BRIEF, "brief") if run.has(layout.BRIEF.path) else None,
        plan=run.read(layout.PLAN, "plan") if run.has(layout.PLAN.path) else None,
        steps=timeline(events),
        events=len(events),
    )


def timeline(events: Sequence[Event]) -> list[TimedStep]:
    steps: list[TimedStep] = []
    latest: dict[tuple[str, str], TimedStep] = {}
    for now, event in _on_working_time(events):
        key = (event.get("phase", ""), event.get("step", ""))
        if event["event"] == "step.started":
            latest[key] = TimedStep(*key, now, now)
            steps.append(latest[key])
        if (step := latest.get(key)) is None or step.finished:
            continue
        step.end = now
        if event["event"] == "step.finished":
            step.finished = True
        elif event["event"] == "progress":
            step.progress = (event["what"], event["done"], event["total"])
        elif event["event"] == "call":
            step.calls.append(_call(event, max(step.start, now - event["seconds"])))
    return steps


def _call(event: Event, start: float) -> TimedCall:
    target = event["model"] or event["vendor"]
    fault = event["cause"] or event["fault"] or ""
    return TimedCall(start, event["seconds"], event["kind"], target, event["usd"], fault)


def _on_working_time(events: Sequence[Event]) -> Iterator[tuple[float, Event]]:
    """Time spent waiting for a person, or between sittings, is cut out."""
    now, before, waiting = 0.0, None, False
    for event in events:
        moment = datetime.fromisoformat(event["time"])
        gap = max(0.0, (moment - (before or moment)).total_seconds())
        if event["event"] == "phase.started":
            gap = min(gap, _LONGEST_START_SECONDS)
        now += 0 if waiting else gap
        before, waiting = moment, event["event"] in ("question", "run.ended")
        yield now, event


def _interview(root: Path, events: Sequence[Event]) -> Iterator[Exchange]:
    asked = [e["question_id"] for e in events if e["event"] == "question"]
    for question_id in dict.fromkeys(asked):
        question = envelopes.load(root, mailbox.question_slot(question_id))
        answer = mailbox.read_answer(root, question_id)
        if answer is not None:
            yield Exchange(question, answer.strip() or question.default)
