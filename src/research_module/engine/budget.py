"""The money breaker: a call starts only if its ceiling fits beside all that is committed."""

import asyncio
from collections.abc import Generator
from contextlib import contextmanager

from research_module.contracts.calls import Call
from research_module.contracts.errors import LimitError
from research_module.engine.attempts import AttemptLog

WRITING_SHARE = 0.25
_ROUNDING = 1e-9


class Budget:
    def __init__(self, log: AttemptLog, cap_usd: float, *, closing: bool) -> None:
        self._log = log
        self._cap_usd = cap_usd
        self._allowed = cap_usd * (1 if closing else 1 - WRITING_SHARE)
        self._in_flight = 0
        self._settled = asyncio.Event()

    async def admit[T](self, call: Call[T]) -> Call[T]:
        """The call, or a smaller form of it. Reserve it before the next await."""
        while not self._fits(call) and self._in_flight:
            self._settled.clear()
            await self._settled.wait()
        if self._fits(call):
            return call
        smaller = call.shrink(self._room) if call.shrink and self._room > 0 else None
        if smaller and self._fits(smaller):
            return smaller
        raise self.limit_error()

    def ceiling_of[T](self, call: Call[T]) -> float:
        """A vendor that has once cost more than was reserved is assumed to do so again."""
        return float(max(call.ceiling_usd, self._log.overshoots[call.vendor, call.kind]))

    @contextmanager
    def in_flight(self, ceiling_usd: float) -> Generator[None]:
        """Others may wait for this attempt, since it usually settles below its ceiling."""
        paid = int(ceiling_usd > 0)
        self._in_flight += paid
        try:
            yield
        finally:
            self._in_flight -= paid
            self._settled.set()

    def limit_error(self) -> LimitError:
        return LimitError(f"The budget of ${self._cap_usd:g} leaves no room for further calls")

    @property
    def _room(self) -> float:
        return self._allowed - self._log.committed_usd

    def _fits[T](self, call: Call[T]) -> bool:
        ceiling = self.ceiling_of(call)
        return ceiling == 0 or ceiling <= self._room + _ROUNDING
