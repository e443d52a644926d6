"""Before a resume: are the finished files as they were left? Edits and damage are told apart."""

from collections.abc import Sequence
from typing import Any

from research_module.contracts.base import Slot
from research_module.contracts.errors import InputError, IntegrityError
from research_module.contracts.state import RunState
from research_module.engine import envelopes
from research_module.engine.attempts import repair_journal
from research_module.engine.files import HashedFiles
from research_module.engine.lifecycle import redo_from
from research_module.engine.store import Store


def inspect_files(
    store: Store,
    state: RunState,
    editable: Sequence[Slot[Any]],
    *,
    accept_edits: bool,
    repair: bool,
) -> None:
    """Raises unless every change is an accepted edit, or damage that may be redone."""
    if repair:
        repair_journal(store)
    faults = HashedFiles(store.root, state.recorded_hashes()).faults()
    resume = f"research resume {store.root.name}"
    for slot in editable:
        if slot.path not in faults:
            continue
        try:
            edited = _read_edit(store, slot)
        except IntegrityError as error:
            if accept_edits:
                raise InputError(
                    error.cause, f"Correct it, then: {resume} --accept-edits"
                ) from None
            faults[slot.path] = error
            continue
        if accept_edits:
            _adopt(state, slot.path, store.write(slot, edited))
            del faults[slot.path]
        elif not repair:
            raise InputError(
                f"{store.root / slot.path} was edited",
                f"To go on with your version: {resume} --accept-edits",
            )
    for path, error in faults.items():
        if path in state.inputs:
            raise IntegrityError(error.cause, "Restore it from a copy, or start a new run.")
        if not repair:
            raise IntegrityError(
                error.cause, f"Restore it, or redo the step that wrote it: {resume} --repair"
            )
        _redo_writers(state, path)


def _read_edit(store: Store, slot: Slot[Any]) -> Any:
    path = store.root / slot.path
    data = envelopes.read_bytes(path)
    # Editors add byte order marks, and some save UTF-16.
    utf16 = data[:2] in (b"\xff\xfe", b"\xfe\xff")
    try:
        text = data.decode("utf-16" if utf16 else "utf-8-sig")
    except UnicodeDecodeError:
        raise envelopes.damaged(path, "it is not UTF-8 text") from None
    return envelopes.decode(text.encode(), slot.model, path)


def _adopt(state: RunState, path: str, digest: str) -> None:
    adopted = False
    for phase in state.phases:
        for step in phase.steps.values():
            if path in step.outputs:
                step.outputs[path] = digest
                step.status, step.edited, step.shortfalls, step.failed_calls = "done", True, [], 0
                redo_from(state, phase.name)
                adopted = True
            elif adopted:
                step.edited = False  # an older edit downstream rests on what has just changed


def _redo_writers(state: RunState, path: str) -> None:
    for phase in state.phases:
        for step in phase.steps.values():
            if path in step.outputs:
                step.status, step.edited = "pending", False
                redo_from(state, phase.name)
