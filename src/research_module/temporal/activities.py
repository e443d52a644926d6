"""What a worker does: the ordinary blocking call in a thread, with heartbeats beside it."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

from temporalio import activity
from temporalio.client import AsyncActivityCancelledError
from temporalio.exceptions import ApplicationError
from temporalio.service import RPCError, RPCStatusCode

from research_module.api.configuration import Setup
from research_module.api.supervisor import Attendance
from research_module.api.working import WORTH_RETRYING, advance
from research_module.api.workspace import is_run
from research_module.contracts.errors import BusyError
from research_module.temporal.workflows import (
    ADVANCE_RUN,
    CHECK_MISSION,
    MissionJob,
    Outcome,
    PhaseJob,
)

NOT_SHARED = "NotShared"
_MOST_FAILED_ATTEMPTS = 3
_BEATS_PER_TIMEOUT = 4


@dataclass(frozen=True)
class Activities:
    setup: Setup
    say: Callable[[str], None]

    @activity.defn(name=ADVANCE_RUN)
    async def advance_run(self, job: PhaseJob) -> Outcome:
        def work(attendance: Attendance) -> Outcome:
            done = advance(self._folder(job.run_id), job.phase, self.setup, attendance)
            output = done.output
            self.say(f"{job.run_id}: {job.phase}: {'done' if done.goes_on else output.message}")
            return Outcome(
                job.run_id, output.status, output.failure_category, output.exit_code, done.goes_on
            )

        return _unless_failed(await self._attend(f"{job.run_id}: {job.phase}", work))

    @activity.defn(name=CHECK_MISSION)
    async def check_mission(self, job: MissionJob) -> Outcome:
        def work(attendance: Attendance) -> Outcome:
            from research_module.api.mission_jobs import finished_since
            from research_module.api.missions import run_mission_with

            earlier = attendance.take_over and finished_since(job.name, job.runs_before, self.setup)
            output = earlier or run_mission_with(
                job.name,
                self.setup,
                attendance,
                research=job.research,
                require_baseline=job.require_baseline,
                budget=job.budget,
                time=job.time,
                model=job.model,
            )
            self.say(f"mission {job.name}: {output.message}")
            return Outcome(output.run_id, output.status, output.failure_category, output.exit_code)

        return _unless_failed(await self._attend(f"mission {job.name}", work))

    def _folder(self, run_id: str) -> Path:
        root = self.setup.config.workspace / run_id
        if root.name == run_id != ".." and is_run(root):
            return root
        self.say(f"{run_id}: not in {self.setup.config.workspace}. Is the workspace shared?")
        raise _failure(NOT_SHARED, retry=True)  # a network file system may show it late

    async def _attend(self, label: str, work: Callable[[Attendance], Outcome]) -> Outcome:
        await _require_current_attempt()
        attempt = activity.info().attempt
        self.say(f"{label}: " + ("started" if attempt == 1 else f"taking over, attempt {attempt}"))
        attendance = Attendance(take_over=attempt > 1)
        working = asyncio.ensure_future(asyncio.to_thread(work, attendance))
        try:
            while not working.done():
                activity.heartbeat()
                pause = _heartbeat_timeout().total_seconds() / _BEATS_PER_TIMEOUT
                await asyncio.wait([working], timeout=pause)
        except asyncio.CancelledError:
            attendance.interrupt.set()
            with suppress(ApplicationError):
                await working
            raise
        error = working.exception()
        if error and not isinstance(error, ApplicationError):
            self.say(f"{label}: {type(error).__name__}: {error}")
            raise _failure("F5", retry=True)
        return working.result()


async def _require_current_attempt() -> None:
    """A worker that wakes may find old tasks in its socket. It must not displace their heirs."""
    handle = activity.client().get_async_activity_handle(task_token=activity.info().task_token)
    try:
        await handle.heartbeat()
    except AsyncActivityCancelledError:
        raise asyncio.CancelledError from None
    except RPCError as error:
        stale = error.status == RPCStatusCode.NOT_FOUND
        kind = "Superseded" if stale else "ServerLost"
        raise ApplicationError("The server did not confirm this attempt", type=kind) from None


def _unless_failed(outcome: Outcome) -> Outcome:
    if outcome.status != "failed":
        return outcome
    retry = outcome.failure_category in WORTH_RETRYING or outcome.exit_code == BusyError.exit_code
    raise _failure(outcome.failure_category or "F5", outcome, retry=retry)


def _failure(kind: str, *details: Outcome, retry: bool) -> ApplicationError:
    attempt = activity.info().attempt
    return ApplicationError(
        f"{kind}: the worker's log has the cause",
        *details,
        type=kind,
        non_retryable=not retry or attempt >= _MOST_FAILED_ATTEMPTS,
        next_retry_delay=_heartbeat_timeout() * attempt,
    )


def _heartbeat_timeout() -> timedelta:
    timeout = activity.info().heartbeat_timeout
    assert timeout, "both workflows set one"
    return timeout
