"""How hard each vendor is pressed: fewer calls under 429s, and none after a bad key."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncGenerator
from contextlib import asynccontextmanager, suppress

from research_module.contracts.calls import CallKind
from research_module.engine.attempts import Attempt, StoredError

# A bad key is refused at once, so a first call that takes longer than this has a good one.
_KEY_CHECK_SECONDS = 5.0
_KEYED_KINDS: tuple[CallKind, ...] = ("model", "research", "search")


class _Lane:
    def __init__(self, most: int) -> None:
        self._most = most
        self._limit = float(most)
        self._strikes = 0
        self._active = 0
        self._freed = asyncio.Event()

    async def enter(self) -> None:
        while self._active >= int(self._limit):
            self._freed.clear()
            await self._freed.wait()
        self._active += 1

    def leave(self) -> None:
        self._active -= 1
        self._freed.set()

    def observe(self, rate_limited: bool) -> None:
        self._strikes = self._strikes + 1 if rate_limited else 0
        if self._strikes > 1:
            self._limit = max(1, self._limit / 2)
        elif not rate_limited:
            self._limit = min(self._most, self._limit + 0.5)


class Throttle:
    def __init__(self, concurrency: int, generation: int, history: list[Attempt]) -> None:
        self._generation = generation
        # Long research jobs must not hold up the same vendor's short calls.
        self._lanes: defaultdict[tuple[str, CallKind], _Lane] = defaultdict(
            lambda: _Lane(concurrency)
        )
        self._first_answer: dict[str, asyncio.Event] = {}
        self._locked_out: dict[str, StoredError] = {}
        for attempt in history:
            if attempt.charge is not None:
                self._learn_key(attempt)

    @asynccontextmanager
    async def turn(self, vendor: str, kind: CallKind) -> AsyncGenerator[None]:
        if kind not in _KEYED_KINDS:  # the fetcher has its own limits per host
            yield
            return
        answered = await self._wait_for_key_check(vendor)
        lane = self._lanes[vendor, kind]
        await lane.enter()
        try:
            if refusal := self._locked_out.get(vendor):
                raise refusal.error()
            yield
        finally:
            lane.leave()
            answered.set()

    def observe(self, attempt: Attempt) -> None:
        if attempt.kind in _KEYED_KINDS:
            self._learn_key(attempt)
            limited = attempt.failure is not None and attempt.failure.fault == "rate_limit"
            self._lanes[attempt.vendor, attempt.kind].observe(limited)

    async def _wait_for_key_check(self, vendor: str) -> asyncio.Event:
        answered = self._first_answer.get(vendor)
        if answered is None:
            answered = self._first_answer[vendor] = asyncio.Event()
        elif not answered.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(answered.wait(), _KEY_CHECK_SECONDS)
            answered.set()
        return answered

    def _learn_key(self, attempt: Attempt) -> None:
        if attempt.generation != self._generation:
            return
        self._first_answer.setdefault(attempt.vendor, asyncio.Event()).set()
        if attempt.failure and attempt.failure.fault in ("auth", "quota"):
            self._locked_out[attempt.vendor] = attempt.failure
