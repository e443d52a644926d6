"""Answers or cancels a run that another process owns."""

from pathlib import Path

from research_module.api.workspace import activity_of, read_state
from research_module.contracts.errors import InputError
from research_module.engine import mailbox


def answer_question(root: Path, text: str) -> None:
    """Answers the question that the run is waiting on. Empty text takes its default."""
    state = read_state(root)
    if activity_of(root, state.state) != "waiting" or state.question_id is None:
        raise InputError(f"The run {root.name} is not waiting for an answer")
    mailbox.post_answer(root, state.question_id, text)


def cancel_run(root: Path) -> None:
    """The run ends `stopped` within a moment, and can be resumed."""
    if activity_of(root, read_state(root).state) not in ("running", "waiting"):
        raise InputError(f"The run {root.name} is not running")
    mailbox.request_cancel(root)
