"""The two workflows, and all that they tell the server."""

from dataclasses import dataclass
from datetime import timedelta

from temporalio import workflow
from temporalio.common import RetryPolicy

ADVANCE_RUN = "advance_run"
CHECK_MISSION = "check_mission"

# For workers that vanish. A failure that a worker reports sets a lower limit and its own delay.
_RETRIES = RetryPolicy(maximum_attempts=10, maximum_interval=timedelta(seconds=30))
# The server needs some limit; the run's own time cap is the real one.
_LONGEST_PHASE = timedelta(days=30)


@dataclass(frozen=True)
class RunJob:
    run_id: str
    phases: list[str]
    heartbeat_seconds: float


@dataclass(frozen=True)
class PhaseJob:
    run_id: str
    phase: str


@dataclass(frozen=True, kw_only=True)
class MissionJob:
    name: str
    runs_before: int  # when it was submitted
    research: bool
    require_baseline: bool
    budget: float | None
    time: float | None
    model: str | None
    heartbeat_seconds: float


@dataclass(frozen=True)
class Outcome:
    """The cause of a failure may quote a topic or a source, so it stays in the workspace."""

    run_id: str | None
    status: str
    failure_category: str | None
    exit_code: int
    goes_on: bool = False


# The sandbox guards against nondeterministic code, at the price of a fresh import per task.
@workflow.defn(name="ResearchRun", sandboxed=False)
class RunWorkflow:
    @workflow.run
    async def run(self, job: RunJob) -> Outcome | None:
        outcome = None
        for phase in job.phases:
            step = PhaseJob(job.run_id, phase)
            outcome = await _execute(ADVANCE_RUN, step, phase, job.heartbeat_seconds)
            if not outcome.goes_on:
                break
        return outcome


@workflow.defn(name="ResearchMission", sandboxed=False)
class MissionWorkflow:
    @workflow.run
    async def run(self, job: MissionJob) -> Outcome:
        return await _execute(CHECK_MISSION, job, "mission", job.heartbeat_seconds)


async def _execute(activity: str, job: object, label: str, heartbeat_seconds: float) -> Outcome:
    return await workflow.execute_activity(
        activity,
        job,
        result_type=Outcome,
        activity_id=label,
        start_to_close_timeout=_LONGEST_PHASE,
        heartbeat_timeout=timedelta(seconds=heartbeat_seconds),
        retry_policy=_RETRIES,
    )
