"""One phase of a run, for a worker that may be asked for the same phase more than once."""

import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Event as Flag

from research_module.api.configuration import Setup
from research_module.api.outputs import ResearchModuleOutput, describe, refusal
from research_module.api.supervisor import Attendance, Sitting, supervise
from research_module.api.workspace import read_state
from research_module.contracts.errors import BusyError, ResearchError
from research_module.engine.ownership import is_owned, own

# Another attempt cannot mend wrong input, a lack of evidence or a cap.
WORTH_RETRYING = ("F2", "F5")
_POLL_SECONDS = 0.2


@dataclass(frozen=True)
class Advance:
    output: ResearchModuleOutput
    goes_on: bool = False  # the phase is done and later ones are not


def advance(root: Path, phase: str, setup: Setup, attendance: Attendance) -> Advance:
    """Brings the run to the end of `phase`, unless it is there already. Blocks."""
    try:
        read_state(root)  # a folder with no sound state is left as it is
        if attendance.take_over:
            _displace_owner(root)
        else:
            _wait_for_owner(root, attendance.interrupt)
        if not _has_work(root, phase):
            return Advance(describe(root, read_state(root)), _goes_on(root, phase))
        output = supervise(root, setup, Sitting(until_phase=phase, then_queued=True), attendance)
        return Advance(output, output.status != "failed" and _goes_on(root, phase))
    except ResearchError as error:
        return Advance(refusal(error, root))


def _displace_owner(root: Path) -> None:
    """Before the state is judged, or the earlier owner could still end the run behind our back."""
    with suppress(BusyError), own(root, take_over=True):
        pass


def _wait_for_owner(root: Path, interrupt: Flag) -> None:
    """On a first attempt, an owner is somebody's own `research resume`."""
    while is_owned(root):
        if interrupt.is_set():
            raise BusyError(f"{root.name} is busy in another process")
        time.sleep(_POLL_SECONDS)


def _has_work(root: Path, phase: str) -> bool:
    state = read_state(root)
    if state.state != "finished":
        return not _goes_on(root, phase)
    failure = state.failure if state.status == "failed" else None
    return failure is not None and failure.category in WORTH_RETRYING


def _goes_on(root: Path, phase: str) -> bool:
    state = read_state(root)
    names, unfinished = [record.name for record in state.phases], state.unfinished_phases()
    if state.state == "finished" or not unfinished:
        return False
    return names.index(unfinished[0]) > names.index(phase)
