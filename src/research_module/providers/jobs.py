"""Background jobs: created once, then polled until they end."""

import asyncio
from collections.abc import Awaitable, Callable

from pydantic import JsonValue

from research_module.contracts.calls import Job
from research_module.contracts.errors import ServiceError
from research_module.providers.accounts import Account
from research_module.providers.failures import failure, rejection
from research_module.providers.tree import Tree

_RUNNING = ("queued", "in_progress", "cancelling")
_FIRST_WAIT_SECONDS = 0.05
_LONGEST_WAIT_SECONDS = 10.0
_BACK_OFF = 1.5


async def finish_job(
    account: Account,
    job: Job,
    create: Callable[[], Awaitable[JsonValue]],
    poll: Callable[[str], Awaitable[JsonValue]],
) -> JsonValue:
    """The job's last state, whether or not it succeeded."""
    job_id = job.id
    if job_id is None:
        created = Tree(await create())
        if created["status"].text not in _RUNNING:
            return created.value
        if not (job_id := created["id"].text):
            raise failure(account, "job_lost", "gave its job no id", maybe_billed=True)
        job.started(job_id)
    wait, was_answering = _FIRST_WAIT_SECONDS, False
    while True:
        await asyncio.sleep(wait)
        wait = min(wait * _BACK_OFF, _LONGEST_WAIT_SECONDS)
        try:
            state = await _poll_once(account, poll, job_id)
        except ServiceError as error:
            # Among hundreds of polls a few will fail, and must not use up a paid job's retries.
            if not (was_answering and error.retryable):
                raise
            wait, was_answering = max(wait, error.retry_after or 0), False
            continue
        if state["status"].text not in _RUNNING:
            return state.value
        was_answering = True


def check_finished(account: Account, reply: Tree) -> None:
    """An incomplete job passes: the pages that it found are still worth reading."""
    status = reply["status"].text
    if status in ("completed", "incomplete"):
        return
    if not status:
        raise failure(account, "invalid_reply", "sent a reply that is not in its API's format")
    error = reply["error"] or reply["errors"].first
    reported = rejection(account, 200, error)
    if reported.fault in ("auth", "quota", "refused"):
        raise reported
    reason = error["message"].text
    raise failure(account, "job_lost", f"ended its job as {status}" + (reason and f": {reason}"))


async def _poll_once(
    account: Account, poll: Callable[[str], Awaitable[JsonValue]], job_id: str
) -> Tree:
    try:
        state = Tree(await poll(job_id))
    except ServiceError as error:
        if error.fault in ("not_found", "unknown_model"):
            raise failure(account, "job_lost", "no longer has the job", maybe_billed=True) from None
        raise
    if not state["status"]:
        raise failure(account, "unavailable", "did not say how its job stands")
    return state
