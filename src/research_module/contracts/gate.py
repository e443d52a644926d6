"""What is put to the gate, and what it answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from research_module.contracts.base import Record
from research_module.contracts.calls import Caller
from research_module.contracts.evidence import Verdict, Vote
from research_module.contracts.sources import SourceText


@dataclass(frozen=True)
class Cited:
    text: SourceText
    span: tuple[int, int] | None = None  # None: somewhere in the source


@dataclass(frozen=True)
class Assertion:
    text: str
    cites: Sequence[Cited]


class Ruling(Record):
    verdict: Verdict
    reason: str
    # The passage that decided it, if there is one.
    source_id: str | None = None
    start: int = 0
    end: int = 0
    quote: str = ""
    votes: list[Vote] = []


class Gate(Protocol):
    async def prepare(self, others: Sequence[SourceText]) -> None:
        """Reads ahead, so that a later check is quicker."""
        ...

    async def check(
        self, caller: Caller, assertions: Sequence[Assertion], others: Sequence[SourceText]
    ) -> list[Ruling]:
        """One ruling each, in order. `others` may hold counter-evidence or a quote's true home.

        An outage or a limit raises nothing: it degrades the caller and leaves `unchecked`.
        """
        ...
