"""Expected failures. Each names its cause and, where it can, what to do next."""

from typing import ClassVar, Literal

type FailureCategory = Literal["F1", "F2", "F3", "F4", "F5"]

EXIT_PARTIAL = 3
EXIT_INTERRUPTED = 130


class ResearchError(Exception):
    category: ClassVar[FailureCategory] = "F5"
    exit_code: ClassVar[int] = 1

    def __init__(self, cause: str, next_step: str = "") -> None:
        super().__init__(cause)
        self.cause = cause
        self.next_step = next_step

    def __str__(self) -> str:
        if not self.next_step:
            return self.cause
        return f"{self.cause.rstrip('.')}. {self.next_step}"


class InputError(ResearchError):
    category = "F1"
    exit_code = 2


class UnreadableError(InputError):
    """One file or page gives no text. The cause does not repeat its name."""


class UnknownError(InputError):
    """The input names something that does not exist."""


class NewerFormatError(InputError):
    """A later release wrote it, so this one must not touch it."""


class BusyError(InputError):
    """Another process owns the run or mission."""

    exit_code = 4


type ServiceFault = Literal[
    "auth",  # a bad key
    "quota",  # an empty account or a spending limit
    "rate_limit",
    "unavailable",  # a 5xx, an overload, a cut stream
    "timeout",
    "unreachable",  # DNS failed or nothing listens
    "too_large",  # the request must be split or shrunk
    "unknown_model",  # retired, or never existed
    "bad_request",
    "refused",  # a model declined, or a guard, robots.txt, login or bot check stood in the way
    "not_found",
    "truncated",  # the reply hit its length limit
    "invalid_reply",
    "job_lost",  # a background job failed, expired or was cancelled
]

_RETRYABLE: frozenset[ServiceFault] = frozenset(
    {"rate_limit", "unavailable", "timeout", "unreachable"}
)


class ServiceError(ResearchError):
    category = "F2"

    def __init__(
        self,
        fault: ServiceFault,
        cause: str,
        next_step: str = "",
        *,
        retry_after: float | None = None,
        maybe_billed: bool = False,
    ) -> None:
        super().__init__(cause, next_step)
        self.fault: ServiceFault = fault
        self.retry_after = retry_after
        # True when the request may have been served unseen: it then counts at its ceiling.
        self.maybe_billed = maybe_billed

    @property
    def retryable(self) -> bool:
        return self.fault in _RETRYABLE


class NoEvidenceError(ResearchError):
    category = "F3"


class LimitError(ResearchError):
    """The budget or the time cap leaves no room."""

    category = "F4"


class IntegrityError(ResearchError):
    category = "F5"
