"""What a run hands back, read from its folder."""

from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, JsonValue

from research_module.api.workspace import activity_of, read_state
from research_module.contracts import layout
from research_module.contracts.costs import COST_REPORT
from research_module.contracts.errors import (
    EXIT_INTERRUPTED,
    EXIT_PARTIAL,
    FailureCategory,
    ResearchError,
)
from research_module.contracts.state import Activity, Failure, RunState, Status
from research_module.engine.attempts import read_attempts
from research_module.engine.failures import error_of
from research_module.engine.files import HashedFiles
from research_module.engine.trace import TRACE_LOG


class ResearchModuleOutput(BaseModel):
    """Paths are absolute, and null until written."""

    model_config = ConfigDict(defer_build=True)

    version: str = "1.0.0"
    run_id: str | None = None
    run_path: Path | None = None
    state: Activity = "finished"
    status: Status
    failure_category: FailureCategory | None = None
    message: str = ""
    exit_code: int = 0
    plan_path: Path | None = None
    dossier_paths: list[Path] = []
    scoper_brief_path: Path | None = None
    aar_artifacts: dict[str, Path] = {}
    synthesis_artifacts: dict[str, Path] = {}
    trace_log_path: Path | None = None
    cost_report_path: Path | None = None
    total_cost_usd: float = 0.0
    duration_seconds: float = 0.0
    evidence_tiers: dict[str, int] = Field(default={"green": 0, "yellow": 0, "blue": 0})
    warnings: list[str] = []
    estimate: dict[str, JsonValue] | None = None  # from a dry run

    def failing_with(self, error: ResearchError) -> Self:
        """This attempt failed, whatever the run's folder says."""
        update = {
            "status": "failed",
            "failure_category": error.category,
            "message": str(error),
            "exit_code": error.exit_code,
        }
        return self.model_copy(update=update)


def refusal(error: ResearchError, root: Path | None = None) -> ResearchModuleOutput:
    output = ResearchModuleOutput(
        status="failed", run_id=root.name if root else None, run_path=root
    )
    if root:
        with suppress(ResearchError):
            output = describe(root, read_state(root))
    return output.failing_with(error)


def describe(root: Path, state: RunState) -> ResearchModuleOutput:
    def written(path: str) -> Path | None:
        return root / path if (root / path).is_file() else None

    def artifacts(folder: str) -> dict[str, Path]:
        paths = [Path(path) for path in hashes if path.startswith(f"{folder}/")]
        return {str(path.relative_to(folder).with_suffix("")): root / path for path in paths}

    hashes = state.recorded_hashes()
    activity = activity_of(root, state.state)
    reported = layout.REPORT.path in hashes and not state.unfinished_phases()
    claims = HashedFiles(root, hashes).read(layout.REPORT).claims if reported else []
    tiers = Counter(claim.tier for claim in claims)
    return ResearchModuleOutput(
        run_id=root.name,
        run_path=root,
        state=activity,
        status=state.status or "partial",
        failure_category=state.failure.category if state.failure else None,
        message=_message(root.name, state, activity),
        exit_code=_exit_code(state, activity),
        plan_path=written(layout.REPORT_VIEW) if reported else None,
        dossier_paths=sorted((root / "02-dossier").glob("*.md")),
        scoper_brief_path=written(layout.BRIEF_VIEW),
        aar_artifacts=artifacts("01-aar"),
        synthesis_artifacts=artifacts("03-synthesis") if reported else {},
        trace_log_path=written(TRACE_LOG),
        cost_report_path=written(COST_REPORT.path),
        total_cost_usd=round(sum(attempt.usd for attempt in read_attempts(root)), 6),
        duration_seconds=state.worked_seconds,
        evidence_tiers={tier: tiers[tier] for tier in ("green", "yellow", "blue")},
        warnings=_warnings(state),
    )


def _warnings(state: RunState) -> list[str]:
    steps = [step for phase in state.phases for _, step in sorted(phase.steps.items())]
    messages = [warning for step in steps for warning in step.warnings]
    messages += [found.cause for step in steps if step.finished for found in step.shortfalls]
    return list(dict.fromkeys(messages))


def _exit_code(state: RunState, activity: Activity) -> int:
    if activity == "interrupted":
        return EXIT_INTERRUPTED
    if state.failure is None:
        return 0
    return EXIT_PARTIAL if state.status == "partial" else error_of(state.failure).exit_code


def _message(run_id: str, state: RunState, activity: Activity) -> str:
    if state.failure:
        return _failure_message(run_id, state, state.failure)
    return {
        "queued": f"Waiting for a worker. To go on here instead: research resume {run_id}",
        "running": "The run is under way.",
        "waiting": "The run is waiting for an answer.",
        "stopped": f"Stopped as asked. To go on: research resume {run_id}",
        "interrupted": f"Interrupted; finished work is kept. To go on: research resume {run_id}",
        "finished": "Finished.",
    }[activity]


def _failure_message(run_id: str, state: RunState, failure: Failure) -> str:
    parts = [f"{failure.cause.rstrip('.')}.", failure.next_step]
    resume = f"research resume {run_id}"
    if failure.category == "F4":
        shortfalls = [found for step in state.finished_steps() for found in step.shortfalls]
        causes = " ".join(found.cause for found in [failure, *shortfalls])
        if "budget" in causes:
            resume += f" --budget {max(state.budget_cap_usd * 2, 1):g}"
        if "time cap" in causes:
            resume += f" --time {max(state.time_cap_minutes * 2, 5):g}"
        parts.append(f"To go on with a higher cap: {resume}")
    elif failure.category != "F3" and resume not in failure.next_step:
        parts.append(f"To try again without repeating finished work: {resume}")
    return " ".join(filter(None, parts))
