"""Follows a mission's strongest signals with ordinary research runs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from research_module.api.configuration import Setup
from research_module.api.inputs import parse_input
from research_module.api.runs import run_research
from research_module.api.stored import StoredRun
from research_module.api.supervisor import Attendance
from research_module.contracts.errors import ResearchError
from research_module.contracts.mission import FollowUp, Signal
from research_module.contracts.state import Failure
from research_module.engine.failures import error_of
from research_module.missions.definition import Mission, is_address
from research_module.missions.outputs.wording import clip

_MOST_RUNS = 3
_LABEL_WORDS = 10


@dataclass(frozen=True)
class Followed:
    follow_up: FollowUp | None
    spent_usd: float
    shortfall: ResearchError | None


def worth_research(strongest_first: Sequence[Signal], mission: Mission) -> list[Signal]:
    """One signal for each subject and type, since their research would be the same."""
    leading: dict[tuple[str, str], Signal] = {}
    for signal in strongest_first:
        if not mission.is_us(signal.subject):
            leading.setdefault((signal.subject, signal.type), signal)
    return [signal for signal in list(leading.values())[:_MOST_RUNS] if not signal.follow_up]


def follow_up_on(
    signal: Signal, mission: Mission, setup: Setup, attendance: Attendance
) -> Followed:
    watch = next((watch for watch in mission.watch if watch.id == signal.source_id), None)
    is_public = bool(watch and is_address(watch.target))
    # The question becomes web queries, so of a local file it holds only what the user typed.
    about = f" ({clip(signal.label, _LABEL_WORDS)})" if is_public and signal.label else ""
    question = f"What is new in the {signal.type} of {signal.subject}{about}, and why?"
    is_page = watch and watch.pack in ("auto", "page", "file")
    request = parse_input(
        {
            "topic": question,
            "id": f"follow-up-{signal.id}",  # so that an interrupted one resumes
            "source": watch.target if watch and is_page else None,
            "web": True,
            "depth": "low",
            "model": mission.model,
            "budget": mission.budget_cap_usd,
            "time": mission.time_cap_minutes,
        }
    )
    run = run_research(request, setup, replace(attendance, interactive=False))
    answer = _answer(run.run_path) if run.run_path and run.plan_path else ""
    done = FollowUp(run_id=run.run_id, question=question, answer=answer) if run.run_id else None
    shortfall = None
    if run.failure_category and run.failure_category != "F3":  # finding nothing is an answer
        cause = f"Follow-up research on {signal.subject} fell short: {run.message}"
        shortfall = error_of(Failure(category=run.failure_category, cause=cause))
    return Followed(done, run.total_cost_usd, shortfall)


def _answer(root: Path) -> str:
    sections = StoredRun(root).report().sections[:1]
    return " ".join(statement.text for section in sections for statement in section.statements())
