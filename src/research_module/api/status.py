"""`research status`: where a run stands, step by step."""

from datetime import datetime
from pathlib import Path

from research_module.api.outputs import ResearchModuleOutput, describe
from research_module.api.workspace import read_state
from research_module.contracts.base import Record
from research_module.contracts.state import Question, RunKind, StepStatus
from research_module.engine import envelopes, mailbox


class StepSummary(Record):
    name: str
    title: str
    status: StepStatus
    summary: str
    counts: dict[str, int]


class PhaseSummary(Record):
    name: str
    status: StepStatus
    steps: list[StepSummary]


class RunStatus(ResearchModuleOutput):
    kind: RunKind
    topic: str
    created: datetime
    budget_cap_usd: float
    time_cap_minutes: float
    phases: list[PhaseSummary]
    question: Question | None  # the one it is waiting on


def run_status(root: Path) -> RunStatus:
    state = read_state(root)
    output = describe(root, state)
    asked = state.question_id if output.state == "waiting" else None
    phases = [
        PhaseSummary(
            name=phase.name,
            status=phase.status,
            steps=[
                StepSummary(
                    name=name,
                    title=step.title,
                    status=step.status,
                    summary=step.summary,
                    counts=step.counts,
                )
                for name, step in phase.steps.items()
            ],
        )
        for phase in state.phases
    ]
    return RunStatus(
        **dict(output),
        kind=state.kind,
        topic=state.topic,
        created=state.created,
        budget_cap_usd=state.budget_cap_usd,
        time_cap_minutes=state.time_cap_minutes,
        phases=phases,
        question=envelopes.load(root, mailbox.question_slot(asked)) if asked else None,
    )
