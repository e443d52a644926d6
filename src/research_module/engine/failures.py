"""Errors in the form that `state.json` stores."""

from research_module.contracts.errors import (
    InputError,
    IntegrityError,
    LimitError,
    NoEvidenceError,
    ResearchError,
    ServiceError,
)
from research_module.contracts.state import Failure


def failure_of(error: ResearchError) -> Failure:
    return Failure(category=error.category, cause=error.cause, next_step=error.next_step)


def error_of(failure: Failure) -> ResearchError:
    if failure.category == "F2":
        return ServiceError("unavailable", failure.cause, failure.next_step)
    kinds = {"F1": InputError, "F3": NoEvidenceError, "F4": LimitError, "F5": IntegrityError}
    return kinds[failure.category](failure.cause, failure.next_step)


def gravest(failures: list[Failure]) -> Failure:
    """A limit comes before an outage: raising the cap is what a resume needs first."""
    return min(failures, key=lambda failure: ["F5", "F4", "F2", "F1", "F3"].index(failure.category))
