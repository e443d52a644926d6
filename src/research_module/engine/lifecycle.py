"""Creates a run, readies it for a resume, and records how it ended."""

import secrets
import shutil
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

from research_module.contracts.base import Artifact, Slot, sha256_of
from research_module.contracts.costs import COST_REPORT
from research_module.contracts.errors import BusyError
from research_module.contracts.state import STATE, Failure, PhaseRecord, RunKind, RunState
from research_module.engine import envelopes
from research_module.engine.attempts import read_attempts
from research_module.engine.costs import cost_report
from research_module.engine.failures import gravest
from research_module.engine.store import Store, sync_folder, write_atomically, write_failure


def create_run(
    root: Path,
    *,
    kind: RunKind,
    topic: str,
    phases: Sequence[str],
    inputs: Sequence[tuple[Slot[Any], Artifact]],
    budget_cap_usd: float,
    time_cap_minutes: float,
) -> None:
    """The folder appears whole or not at all."""
    files = {slot.path: envelopes.encode(artifact) for slot, artifact in inputs}
    now = datetime.now().astimezone()
    state = RunState(
        run_id=root.name,
        kind=kind,
        topic=topic,
        created=now,
        today=now.date(),
        budget_cap_usd=float(budget_cap_usd),
        time_cap_minutes=float(time_cap_minutes),
        inputs={path: sha256_of(data) for path, data in files.items()},
        phases=[PhaseRecord(name=name) for name in phases],
    )
    draft = root.with_name(f".new-{secrets.token_hex(8)}")
    try:
        for path, data in {**files, STATE.path: envelopes.encode(state)}.items():
            write_atomically(draft / path, data)
        draft.rename(root)
        sync_folder(root.parent)
    except OSError as error:
        if (root / STATE.path).exists():
            raise BusyError(f"{root.name} was just started by another process") from None
        raise write_failure(root, error) from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def reopen(state: RunState, *, caps_changed: bool) -> None:
    """After a partial or failed end, whatever fell short is tried again. After a kill it is not,
    so that the resumed run gives what an unbroken one would have."""
    fell_short = state.state == "finished" and state.status != "success"
    if not (fell_short or (caps_changed and state.status != "success")):
        return
    state.generation += 1
    for phase in state.phases:
        for step in phase.steps.values():
            if step.status == "degraded" or (state.status == "failed" and step.failed_calls):
                step.status = "pending"
                redo_from(state, phase.name)


def redo_from(state: RunState, phase_name: str) -> None:
    """Replay that phase and the later ones. Their steps still run only if an input changed."""
    for phase in state.phases[state.phases.index(state.phase(phase_name)) :]:
        phase.status = "pending"


def mark_running(store: Store, state: RunState) -> None:
    state.state, state.status, state.failure, state.question_id = "running", None, None, None
    store.write(STATE, state)


def conclude(state: RunState, failure: Failure | None) -> None:
    shortfalls = [found for step in state.finished_steps() for found in step.shortfalls]
    state.question_id = None
    if failure:
        # "Nothing found" would be a lie when a limit or an outage cut the search short.
        cut_short = failure.category == "F3" and shortfalls
        state.state, state.status = "finished", "failed"
        state.failure = gravest(shortfalls) if cut_short else failure
    elif state.unfinished_phases():
        state.state, state.status, state.failure = "stopped", "partial", None
    elif shortfalls:
        state.state, state.status, state.failure = "finished", "partial", gravest(shortfalls)
    else:
        state.state, state.status, state.failure = "finished", "success", None


def save_costs(store: Store, state: RunState) -> None:
    store.write(COST_REPORT, cost_report(read_attempts(store.root), state.budget_cap_usd))
