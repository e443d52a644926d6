"""The one retry policy. The SDKs' own retries are off."""

import asyncio
from collections.abc import Callable

from tenacity import AsyncRetrying, RetryCallState, retry_if_exception
from tenacity.wait import wait_exponential_jitter

from research_module.contracts.calls import CallKind
from research_module.contracts.errors import LimitError, ServiceError
from research_module.engine.clock import Clock

_BACKOFF = wait_exponential_jitter(initial=0.5, max=30, jitter=0.25)
# One page among many is not worth a long wait; a paid call in a long run is.
_LONGEST_PAGE_WAIT_SECONDS = 20
# A run that nothing has answered yet most likely has no network, and should say so soon.
_FIRST_CONTACT_SECONDS = 1.5


def retry_policy(
    kind: CallKind, attempts: int, clock: Clock, ever_answered: Callable[[], bool]
) -> AsyncRetrying:
    def worth_retrying(error: BaseException) -> bool:
        if not (isinstance(error, ServiceError) and error.retryable):
            return False
        patient = kind in ("model", "research")
        return patient or (error.retry_after or 0) <= _LONGEST_PAGE_WAIT_SECONDS

    def delay(state: RetryCallState) -> float:
        error = state.outcome.exception() if state.outcome else None
        asked = error.retry_after if isinstance(error, ServiceError) else None
        return _BACKOFF(state) if asked is None else asked

    def no_network(state: RetryCallState) -> bool:
        error = state.outcome.exception() if state.outcome else None
        unreachable = isinstance(error, ServiceError) and error.fault == "unreachable"
        waited = (state.seconds_since_start or 0) >= _FIRST_CONTACT_SECONDS
        return unreachable and waited and not ever_answered()

    async def sleep(seconds: float) -> None:
        clock.check()
        if seconds >= clock.left:
            raise LimitError("A service asks for a wait that would pass the time cap")
        await asyncio.sleep(seconds)

    return AsyncRetrying(
        retry=retry_if_exception(worth_retrying),
        stop=lambda state: state.attempt_number >= attempts or no_network(state),
        wait=delay,
        sleep=sleep,
        reraise=True,
    )
