"""`state.json`: how far a run has come, and the hash of everything it has finished."""

from collections.abc import Iterator
from datetime import date, datetime
from typing import Literal

from pydantic import ConfigDict

from research_module.contracts.base import Artifact, Record, Slot
from research_module.contracts.errors import FailureCategory

type RunKind = Literal["research", "audit", "mission"]
type Activity = Literal["queued", "running", "waiting", "stopped", "interrupted", "finished"]
type Status = Literal["success", "partial", "failed"]
type StepStatus = Literal["pending", "running", "done", "degraded"]


class Failure(Record):
    category: FailureCategory
    cause: str
    next_step: str = ""


class StepRecord(Record):
    model_config = ConfigDict(frozen=False)

    status: StepStatus
    title: str
    inputs: dict[str, str] = {}  # path to SHA-256
    outputs: dict[str, str] = {}
    summary: str = ""
    counts: dict[str, int] = {}
    warnings: list[str] = []
    shortfalls: list[Failure] = []
    failed_calls: int = 0
    # A digest of the run's earlier shortfalls, when they may have shaped this step's result.
    saw_shortfalls: str | None = None
    edited: bool = False  # a person's version of its output was accepted

    @property
    def finished(self) -> bool:
        return self.status in ("done", "degraded")


class PhaseRecord(Record):
    model_config = ConfigDict(frozen=False)

    name: str
    status: StepStatus = "pending"
    steps: dict[str, StepRecord] = {}


class RunState(Artifact):
    model_config = ConfigDict(frozen=False)
    artifact_kind = "run_state"

    run_id: str
    kind: RunKind
    topic: str
    created: datetime
    today: date
    # Never `interrupted` on disk: that is `running` or `waiting` with nobody holding the lock.
    state: Activity = "running"
    status: Status | None = None
    failure: Failure | None = None
    question_id: str | None = None
    # Counts reopenings. A call that failed in an earlier generation is tried again.
    generation: int = 0
    budget_cap_usd: float
    time_cap_minutes: float
    worked_seconds: float = 0.0
    inputs: dict[str, str]  # the files the run was created with
    phases: list[PhaseRecord]

    def phase(self, name: str) -> PhaseRecord:
        return next(phase for phase in self.phases if phase.name == name)

    def unfinished_phases(self) -> list[str]:
        return [phase.name for phase in self.phases if phase.status in ("pending", "running")]

    def finished_steps(self) -> Iterator[StepRecord]:
        """In a stable order: by phase, then by name."""
        for phase in self.phases:
            yield from (step for _, step in sorted(phase.steps.items()) if step.finished)

    def recorded_hashes(self) -> dict[str, str]:
        hashes = dict(self.inputs)
        for step in self.finished_steps():
            hashes |= step.outputs
        return hashes


class Question(Artifact):
    artifact_kind = "question"

    id: str
    text: str
    default: str = ""
    context: str = ""
    yes_no: bool = False


class Answer(Artifact):
    artifact_kind = "answer"

    text: str


STATE = Slot("state.json", RunState)
