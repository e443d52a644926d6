"""Starts one workflow per run, and can wait for them."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from itertools import batched
from pathlib import Path
from typing import Any

from temporalio.api.enums.v1 import TaskQueueType
from temporalio.api.taskqueue.v1 import TaskQueue
from temporalio.api.workflowservice.v1 import DescribeTaskQueueRequest
from temporalio.client import WorkflowExecutionStatus, WorkflowFailureError
from temporalio.common import WorkflowIDReusePolicy
from temporalio.exceptions import ActivityError, ApplicationError, WorkflowAlreadyStartedError
from temporalio.service import RPCError, RPCStatusCode
from tenacity import AsyncRetrying, retry_if_exception, stop_after_attempt, wait_fixed

from research_module.api.batches import Batch, open_batch
from research_module.api.configuration import Setup
from research_module.api.outputs import describe
from research_module.api.workspace import read_state
from research_module.contracts.errors import EXIT_PARTIAL, InputError, IntegrityError, ResearchError
from research_module.temporal.activities import NOT_SHARED
from research_module.temporal.connection import Cluster, connect, server_errors
from research_module.temporal.receipts import Receipt, receipt_of
from research_module.temporal.workflows import (
    MissionJob,
    MissionWorkflow,
    Outcome,
    RunJob,
    RunWorkflow,
)

_REQUESTS_AT_ONCE = 20
_LONGEST_WORKFLOW_TASK_SECONDS = 10
_RECONNECTS = 30


@dataclass(frozen=True)
class Submitter:
    cluster: Cluster
    setup: Setup
    say: Callable[[str], None]

    async def submit_runs(self, batch: Batch, *, wait: bool) -> list[Receipt]:
        existing = [entry.root.name for entry in batch.entries if entry.exists]
        under_way = await self._running(existing)
        roots = open_batch(batch, self.setup, under_way)
        for some in batched(roots, _REQUESTS_AT_ONCE):
            await asyncio.gather(*map(self._start_run, some))
        pending = under_way | {root.name for root in roots}
        self.say(
            f"{len(roots)} submitted to {self.cluster}; {len(under_way)} under way already, "
            f"{len(batch.entries) - len(pending)} finished."
        )
        if pending:
            await self._warn_of_no_worker()
        return [
            await self._run_receipt(entry.root, pending=entry.root.name in pending, wait=wait)
            for entry in batch.entries
        ]

    async def submit_mission(self, job: MissionJob, key: str | None, *, wait: bool) -> Receipt:
        """With a key, the mission runs once for that key. Without, whenever it is not running."""
        workflow_id = ":".join(filter(None, ["mission", job.name, key]))
        policies = WorkflowIDReusePolicy
        reuse = policies.ALLOW_DUPLICATE_FAILED_ONLY if key else policies.ALLOW_DUPLICATE
        started = await self._start(MissionWorkflow.run, job, workflow_id, reuse)
        self.say(f"{'Submitted' if started else 'Already submitted'} to {self.cluster}.")
        await self._warn_of_no_worker()
        if not wait:
            return Receipt(run_id=workflow_id, topic=job.name)
        return _mission_receipt(job.name, workflow_id, await self._ending(workflow_id))

    async def _start_run(self, root: Path) -> None:
        phases = [phase.name for phase in read_state(root).phases]
        job = RunJob(root.name, phases, self.setup.config.temporal_heartbeat_seconds)
        await self._start(RunWorkflow.run, job, root.name, WorkflowIDReusePolicy.ALLOW_DUPLICATE)

    async def _start(
        self, workflow: Any, job: RunJob | MissionJob, name: str, reuse: WorkflowIDReusePolicy
    ) -> bool:
        seconds = min(job.heartbeat_seconds, _LONGEST_WORKFLOW_TASK_SECONDS)
        with suppress(WorkflowAlreadyStartedError):
            await self.cluster.client.start_workflow(
                workflow,
                job,
                id=name,
                task_queue=self.cluster.task_queue,
                id_reuse_policy=reuse,
                task_timeout=timedelta(seconds=seconds),
            )
            return True
        return False

    async def _running(self, run_ids: Sequence[str]) -> set[str]:
        running: set[str] = set()
        for some in batched(run_ids, _REQUESTS_AT_ONCE):
            answers = await asyncio.gather(*map(self._is_running, some))
            running |= {run_id for run_id, yes in zip(some, answers, strict=True) if yes}
        return running

    async def _is_running(self, run_id: str) -> bool:
        try:
            description = await self.cluster.client.get_workflow_handle(run_id).describe()
        except RPCError as error:
            if error.status == RPCStatusCode.NOT_FOUND:
                return False
            raise
        return description.status == WorkflowExecutionStatus.RUNNING

    async def _warn_of_no_worker(self) -> None:
        client = self.cluster.client
        request = DescribeTaskQueueRequest(
            namespace=client.namespace,
            task_queue=TaskQueue(name=self.cluster.task_queue),
            task_queue_type=TaskQueueType.TASK_QUEUE_TYPE_WORKFLOW,
        )
        if not (await client.workflow_service.describe_task_queue(request)).pollers:
            self.say("No worker is listening on that queue yet. Start one: research worker")

    async def _run_receipt(self, root: Path, *, pending: bool, wait: bool) -> Receipt:
        if pending and not wait:
            return receipt_of(read_state(root))
        ending = await self._ending(root.name) if pending else None
        state = read_state(root)
        output = describe(root, state)
        if isinstance(ending, WorkflowFailureError) and state.state != "finished":
            output = output.failing_with(_why_abandoned(ending, f"research resume {root.name}"))
        if pending:
            self.say(f"{root.name}: {output.status}")
        return receipt_of(state, output)

    async def _ending(self, workflow_id: str) -> Outcome | WorkflowFailureError:
        handle = self.cluster.client.get_workflow_handle(workflow_id, result_type=Outcome)
        outlast_a_restart = AsyncRetrying(
            retry=retry_if_exception(_is_an_outage),
            stop=stop_after_attempt(_RECONNECTS),
            wait=wait_fixed(2),
            reraise=True,
        )
        try:
            return await outlast_a_restart(handle.result)
        except WorkflowFailureError as error:
            return error


async def submit(
    order: Batch | MissionJob,
    setup: Setup,
    say: Callable[[str], None],
    *,
    key: str | None,
    wait: bool,
) -> list[Receipt]:
    submitter = Submitter(await connect(setup), setup, say)
    with server_errors(submitter.cluster.address):
        if isinstance(order, Batch):
            return await submitter.submit_runs(order, wait=wait)
        return [await submitter.submit_mission(order, key, wait=wait)]


def _is_an_outage(error: BaseException) -> bool:
    final = (
        RPCStatusCode.NOT_FOUND,
        RPCStatusCode.UNAUTHENTICATED,
        RPCStatusCode.PERMISSION_DENIED,
    )
    return isinstance(error, RPCError) and error.status not in final


def _reported(failure: WorkflowFailureError) -> ApplicationError | None:
    cause = failure.cause.cause if isinstance(failure.cause, ActivityError) else None
    return cause if isinstance(cause, ApplicationError) else None


def _why_abandoned(failure: WorkflowFailureError, command: str) -> ResearchError:
    """For an end that the workspace does not record."""
    reported = _reported(failure)
    if reported is None:
        cause = "Its workflow was cancelled or terminated, or every worker that took it was lost"
        return IntegrityError(cause, "Submit it again.")
    if reported.type == NOT_SHARED:
        return InputError(
            "The workers cannot see this run",
            "Point RESEARCH_WORKSPACE at the same shared folder everywhere, and submit it again.",
        )
    kind = InputError if reported.type == "F1" else IntegrityError
    return kind("A worker could not go on with it", f"See the worker's log, or run: {command}")


def _mission_receipt(
    name: str, workflow_id: str, ending: Outcome | WorkflowFailureError
) -> Receipt:
    if isinstance(ending, WorkflowFailureError):
        reported = _reported(ending)
        error = _why_abandoned(ending, f"research mission run {name}")
        message = str(error)
        outcome = Outcome(None, "failed", error.category, error.exit_code)
        if reported and reported.details:
            outcome = Outcome(**reported.details[0])
    else:
        outcome = ending
        message = f"See: research mission show output {name}"
        if outcome.exit_code == EXIT_PARTIAL:
            message += f". For what is missing: research mission status {name}"
    return Receipt(
        run_id=outcome.run_id or workflow_id,
        topic=name,
        status=outcome.status,
        failure_category=outcome.failure_category,
        exit_code=outcome.exit_code,
        message=message,
    )
