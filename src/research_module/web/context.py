"""What routes ask for by annotation."""

from pathlib import Path
from typing import Annotated

from fastapi import Depends, Request

from research_module.api.limits import Limits
from research_module.api.mission_views import MissionStatus, mission_status, newest_run
from research_module.api.stored import StoredRun
from research_module.contracts.errors import InputError, UnknownError


def _limits(request: Request) -> Limits:
    return request.app.state.limits


ServerLimits = Annotated[Limits, Depends(_limits)]


def _run_root(run_id: str, limits: ServerLimits) -> Path:
    return limits.run(run_id)


RunRoot = Annotated[Path, Depends(_run_root)]


def _reported_run_root(root: RunRoot) -> Path:
    run = StoredRun(root)
    if not run.has_report:
        missing = run.lacks("report")
        raise UnknownError(missing.cause, missing.next_step)
    return root


ReportedRunRoot = Annotated[Path, Depends(_reported_run_root)]


def _mission(name: str, limits: ServerLimits) -> MissionStatus:
    try:
        mission = mission_status(name, limits.setup)
    except InputError as error:
        raise UnknownError(error.cause, error.next_step) from None
    run = newest_run(name, limits.setup)
    if run and run.status == "failed" and run.failure and not mission.problem:
        mission.problem = f"The last run failed: {run.failure.cause}"
    return mission


NamedMission = Annotated[MissionStatus, Depends(_mission)]
