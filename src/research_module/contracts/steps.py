"""A run and its steps, as a phase sees them.

A phase is plain async code that is replayed from its top on every resume. Whatever costs time or
money goes inside a step, which is skipped when it is done and its inputs are unchanged.
"""

from collections.abc import Awaitable, Callable, Sequence
from datetime import date
from pathlib import Path
from typing import Any, Protocol

from research_module.contracts.base import Artifact, Slot
from research_module.contracts.calls import Caller
from research_module.contracts.errors import ResearchError


class Step(Caller, Protocol):
    def write[T: Artifact](self, slot: Slot[T], artifact: T) -> None: ...

    def write_text(self, path: str, text: str) -> None:
        """A hashed output, such as a source's text or the report."""
        ...

    def write_view(self, path: str, text: str) -> None:
        """A file for people: never an input, and not hashed."""
        ...

    def summarise(self, summary: str, **counts: int) -> None:
        """A few words and counts for the step's line in progress and status."""
        ...

    def check_time(self) -> None:
        """Raise LimitError when the time is up. For long local work; safe in a thread."""
        ...

    async def ask(
        self, question: str, *, default: str = "", context: str = "", yes_no: bool = False
    ) -> str:
        """Wait for a person, off the clock. Gives `default` on Enter or when nobody is there.

        Answers are stored, so a resumed step gets them again. With `yes_no` it is "yes" or "no".
        """
        ...


class StopRequested(Exception):
    """A person declined to go on. The run ends `stopped`, and a resume asks again."""


class Run(Protocol):
    @property
    def root(self) -> Path: ...

    @property
    def today(self) -> date:
        """The day the run started."""
        ...

    @property
    def interactive(self) -> bool: ...

    @property
    def budget_cap_usd(self) -> float:
        """For showing to a person. It must never shape a request."""
        ...

    @property
    def spent_usd(self) -> float: ...

    def has(self, slot: Slot[Any]) -> bool:
        """Whether a finished step wrote it."""
        ...

    def read[T: Artifact](self, slot: Slot[T]) -> T:
        """Validated and checked against its recorded hash, else IntegrityError."""
        ...

    def read_text(self, path: str) -> str: ...

    def shortfalls(self) -> list[ResearchError]:
        """Why steps of this and earlier phases were degraded, in a stable order."""
        ...

    async def step[T: Artifact](
        self,
        name: str,
        output: Slot[T],
        work: Callable[[Step], Awaitable[T]],
        *,
        inputs: Sequence[Slot[Any]] = (),
        title: str = "",
    ) -> T:
        """Run `work` and store what it returns, or return what it stored before.

        `name` is unique in the phase, and `inputs` lists every artifact that shapes the result.
        An error that escapes `work` fails the run; call `Step.degrade` to go on instead.
        """
        ...

    async def view(
        self, path: str, render: Callable[[], str], *, inputs: Sequence[Slot[Any]]
    ) -> None:
        """Keep a file for people in step with artifacts that a person may edit."""
        ...


type Phase = Callable[[Run], Awaitable[None]]
