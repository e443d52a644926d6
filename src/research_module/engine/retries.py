"""The one retry policy. The SDKs' own retries are off."""

import asyncio

from tenacity import AsyncRetrying, RetryCallState, retry_if_exception, stop_after_attempt
from tenacity.wait import wait_exponential_jitter

from research_module.contracts.calls import CallKind
from research_module.contracts.errors import ServiceError
from research_module.engine.clock import Clock

_BACKOFF = wait_exponential_jitter(initial=0.5, max=30, jitter=0.25)
# One page among many is not worth a long wait; a paid call in a long run is.
_LONGEST_PAGE_WAIT_SECONDS = 20


def retry_policy(kind: CallKind, attempts: int, clock: Clock) -> AsyncRetrying:
    def worth_retrying(error: BaseException) -> bool:
        if not (isinstance(error, ServiceError) and error.retryable):
            return False
        patient = kind in ("model", "research")
        return patient or (error.retry_after or 0) <= _LONGEST_PAGE_WAIT_SECONDS

    def delay(state: RetryCallState) -> float:
        error = state.outcome.exception() if state.outcome else None
        asked = error.retry_after if isinstance(error, ServiceError) else None
        return _BACKOFF(state) if asked is None else asked

    async def sleep(seconds: float) -> None:
        if seconds >= clock.left:
            raise clock.limit_error()
        await asyncio.sleep(seconds)

    return AsyncRetrying(
        retry=retry_if_exception(worth_retrying),
        stop=stop_after_attempt(attempts),
        wait=delay,
        sleep=sleep,
        reraise=True,
    )
