"""An outside call, described so that the journal can make it without knowing the vendor."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Literal, Protocol

from pydantic import JsonValue

from research_module.contracts.base import Record
from research_module.contracts.errors import ResearchError

type CallKind = Literal["model", "research", "search", "fetch", "lookup"]


class Charge(Record):
    usd: float = 0.0
    input_tokens: int = 0  # cached ones included
    cached_tokens: int = 0
    output_tokens: int = 0
    searches: int = 0


class Job(Protocol):
    """A background job's id. When it is already set, poll that job instead of creating one."""

    @property
    def id(self) -> str | None: ...

    def started(self, job_id: str) -> None:
        """Store the id. Call it before the first poll."""
        ...


@dataclass(frozen=True, kw_only=True)
class Call[T]:
    kind: CallKind
    vendor: str  # for a fetch, the host
    model: str = ""
    # All that decides the reply; never a key, a base URL or a cap.
    request: JsonValue
    # One attempt, with no retry. Returns the raw reply or raises ServiceError.
    send: Callable[[Job], Awaitable[JsonValue]]
    # Pure. Raises ServiceError for a failure that came inside a reply.
    parse: Callable[[JsonValue], T]
    ceiling_usd: float = 0.0
    # Pure. None when the reply does not say: the attempt then counts at its ceiling.
    charge: Callable[[JsonValue], Charge | None] = lambda _raw: Charge()
    cancel: Callable[[str], Awaitable[None]] | None = None
    # The same call with a ceiling of at most this many dollars, if that is still useful.
    shrink: "Callable[[float], Call[T] | None] | None" = None
    max_retries: int | None = None  # fewer than the run's, where failing fast matters


class Caller(Protocol):
    """What code below the phases needs of the step it runs in."""

    async def call[T](self, call: Call[T], label: str = "") -> T:
        """Replay the call or make it. `label` tells deliberate repeats apart.

        Raises ServiceError once retries are spent, and LimitError when no money or time is left.
        """
        ...

    def reject[T](self, call: Call[T], label: str = "") -> None:
        """Mark a reply as useless, so that it is asked for again if the step is reopened."""
        ...

    def degrade(self, error: ResearchError) -> None:
        """Go on with less: the run ends partial, and a resume reopens this step."""
        ...

    def warn(self, message: str) -> None:
        """Tell the user, once, in the run's warnings."""
        ...

    def note(self, message: str, **details: JsonValue) -> None:
        """Record a decision in the trace."""
        ...

    def progress(self, what: str, done: int, total: int) -> None:
        """Move a progress bar. Safe to call from a thread."""
        ...
