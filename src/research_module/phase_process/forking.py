"""Imports what all phases share once, then forks a process for each, one phase ahead."""

import gc
import os
import time
import traceback
from contextlib import suppress

from research_module.phase_process import lifeline
from research_module.phase_process.orders import Death, Ending, Order
from research_module.phase_process.playing import PreparedPhase, import_shared


def play_phases(order: Order) -> Ending:
    import_shared(order, os.environ)
    gc.freeze()  # a collection in a child would copy every page that it looked at
    following = _Child(order, order.phases[0])
    due = order.given_at
    for later in order.phases[1:]:
        playing = following
        playing.go(due)
        following = _Child(order, later)
        if (ending := playing.wait()) != Ending():
            return ending
        due = time.time()
    following.go(due)
    return following.wait()


class _Child:
    """It starts importing at once, and does nothing to the run until `go`."""

    def __init__(self, order: Order, phase: str) -> None:
        self._phase = phase
        cue, self._cue = os.pipe()
        self._report, report = os.pipe()
        self._pid = os.fork()
        if self._pid == 0:
            try:
                _play(order, phase, cue, report)
                os._exit(0)
            finally:  # it must never return into its parent's loop
                traceback.print_exc()
                os._exit(1)
        os.close(cue)
        os.close(report)

    def go(self, due: float) -> None:
        with suppress(BrokenPipeError):  # wait() reports the death
            os.write(self._cue, f"{due}\n".encode())

    def wait(self) -> Ending:
        with os.fdopen(self._report, "rb") as report:
            line = report.readline()
        code = os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1])
        if line.endswith(b"\n"):
            return Ending.model_validate_json(line)
        return Ending(death=Death(name=self._phase, code=code))


def _play(order: Order, phase: str, cue: int, report: int) -> None:
    lifeline.watch_by_thread()
    prepared = PreparedPhase(order, phase, os.environ)
    prepared.warm_up()
    with os.fdopen(cue, "rb") as cues, os.fdopen(report, "w", encoding="utf-8") as reports:
        due = float(cues.readline())
        print(prepared.play(late_by=max(time.time() - due, 0)).model_dump_json(), file=reports)
