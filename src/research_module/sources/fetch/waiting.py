"""Waiting for a turn, for several things at once, and for work that may never return."""

import asyncio
import threading
import time
from collections.abc import Awaitable, Callable, Iterable
from concurrent.futures import Future


class Pace:
    """Keeps the starts of requests apart."""

    def __init__(self) -> None:
        self._next_start = 0.0

    async def wait(self, gap_seconds: float) -> None:
        now = time.monotonic()
        start = max(now, self._next_start)
        self._next_start = start + gap_seconds
        if start > now:
            await asyncio.sleep(start - now)


async def in_daemon_thread[T](work: Callable[[], T]) -> T:
    """Unlike with `asyncio.to_thread`, a call that hangs does not keep the process alive."""
    outcome: Future[T] = Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(outcome)


async def all_of[T](awaitables: Iterable[Awaitable[T]]) -> list[T]:
    """Results in order. The first failure is raised only once nothing is left running."""
    tasks = [asyncio.ensure_future(awaitable) for awaitable in awaitables]
    await asyncio.gather(*tasks, return_exceptions=True)
    return [task.result() for task in tasks]
