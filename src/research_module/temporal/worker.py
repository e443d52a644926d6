"""A worker: takes phases from the queue until it is told to stop."""

import asyncio
import logging
import signal
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from temporalio.worker import Worker

from research_module.api.configuration import Setup
from research_module.api.paths import require_writable_workspace
from research_module.contracts.errors import ServiceError
from research_module.temporal.activities import Activities
from research_module.temporal.connection import connect
from research_module.temporal.workflows import MissionWorkflow, RunWorkflow


async def work(setup: Setup, slots: int, say: Callable[[str], None]) -> None:
    """Returns on SIGINT or SIGTERM, after handing its phases back to the queue."""
    require_writable_workspace(setup.config.workspace)
    cluster = await connect(setup)
    # It would print a traceback for each failure that we have already explained.
    logging.getLogger("temporalio.activity").setLevel(logging.ERROR)
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    loop.set_default_executor(ThreadPoolExecutor(slots))
    for number in (signal.SIGINT, signal.SIGTERM):
        loop.add_signal_handler(number, stop.set)
    activities = Activities(setup, say)
    worker = Worker(
        cluster.client,
        task_queue=cluster.task_queue,
        workflows=[RunWorkflow, MissionWorkflow],
        activities=[activities.advance_run, activities.check_mission],
        max_concurrent_activities=slots,
        # A history is a few events, and a cached workflow would wait for its dead worker.
        max_cached_workflows=0,
    )
    try:
        async with worker:
            say(f"Working on {cluster}, in {setup.config.workspace}. Ctrl-C stops.")
            await stop.wait()
    except RuntimeError as error:
        cause = f"Temporal at {cluster.address} stopped serving this worker: {error.__cause__}"
        raise ServiceError("unavailable", cause, "Start it again: research worker") from None
