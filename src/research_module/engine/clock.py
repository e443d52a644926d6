"""Working time across resumes. Time spent waiting for a person does not count."""

import time
from collections.abc import Generator
from contextlib import contextmanager

from research_module.contracts.errors import LimitError

WRITING_SHARE = 0.1


class Clock:
    def __init__(self, worked_seconds: float, cap_minutes: float, *, closing: bool) -> None:
        self._cap_minutes = cap_minutes
        self._allowed = cap_minutes * 60 * (1 if closing else 1 - WRITING_SHARE)
        self._banked = worked_seconds
        self._since: float | None = time.monotonic()

    @property
    def worked(self) -> float:
        return self._banked + (0 if self._since is None else time.monotonic() - self._since)

    @property
    def left(self) -> float:
        return self._allowed - self.worked

    def add(self, seconds: float) -> None:
        self._banked += seconds

    def limit_error(self) -> LimitError:
        unit = "minute" if self._cap_minutes == 1 else "minutes"
        return LimitError(f"The time cap of {self._cap_minutes:g} {unit} was reached")

    def check(self) -> None:
        if self.left <= 0:
            raise self.limit_error()

    @contextmanager
    def paused(self) -> Generator[None]:
        self._banked, self._since = self.worked, None
        try:
            yield
        finally:
            self._since = time.monotonic()
