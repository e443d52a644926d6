"""Runs the real supervisor and phases without starting processes, to keep many runs quick."""

from research_module.api import supervisor
from research_module.engine.trace import TraceReader
from research_module.phase_process.orders import Ending
from research_module.phase_process.playing import PreparedPhase


class _InProcessPhases:
    def __init__(self, order, env):
        self._order, self._env, self._left = order, env, list(order.phases)

    def wait(self, _seconds):
        ending = PreparedPhase(self._order, self._left.pop(0), self._env).play()
        return None if self._left and ending == Ending() else ending

    def close(self):
        pass


def run_phases_in_process(monkeypatch):
    monkeypatch.setattr(supervisor, "PhaseProcesses", _InProcessPhases)


def finished_steps(state):
    return {
        (phase.name, name)
        for phase in state.phases
        for name, step in phase.steps.items()
        if step.finished
    }


def steps_started(root, offset=0):
    events = TraceReader(root, offset).new_events()
    return {(e["phase"], e["step"]) for e in events if e["event"] == "step.started"}


def trace_size(root):
    path = root / "trace.log"
    return path.stat().st_size if path.exists() else 0
