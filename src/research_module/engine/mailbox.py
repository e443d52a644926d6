"""Questions, answers and cancellation are files, so that any face can attach to any run."""

from pathlib import Path

from research_module.contracts.base import Slot
from research_module.contracts.state import Answer, Question
from research_module.engine import envelopes
from research_module.engine.store import write_atomically

_CANCEL = ".cancel"


def question_slot(question_id: str) -> Slot[Question]:
    return Slot(f"questions/{question_id}.json", Question)


def answer_slot(question_id: str) -> Slot[Answer]:
    return Slot(f"questions/{question_id}.answer.json", Answer)


def post_answer(root: Path, question_id: str, text: str) -> None:
    storable = text.encode("utf-8", "replace").decode("utf-8")
    write_atomically(root / answer_slot(question_id).path, envelopes.encode(Answer(text=storable)))


def read_answer(root: Path, question_id: str) -> str | None:
    slot = answer_slot(question_id)
    return envelopes.load(root, slot).text if (root / slot.path).exists() else None


def withdraw_answer(root: Path, question_id: str) -> None:
    (root / answer_slot(question_id).path).unlink(missing_ok=True)


def request_cancel(root: Path) -> None:
    write_atomically(root / _CANCEL, b"")


def take_cancel_request(root: Path) -> bool:
    try:
        (root / _CANCEL).unlink()
    except FileNotFoundError:
        return False
    return True
