"""Runs the real supervisor and phases without starting processes, to keep many runs quick."""

from research_module.api import supervisor
from research_module.engine.trace import TraceReader
from research_module.phase_process.playing import PreparedPhase


class _InProcessPhase:
    def __init__(self, order, env):
        self._order, self._env = order, env

    def go(self):
        pass

    def wait(self, _seconds):
        return PreparedPhase(self._order, self._env).play()

    def close(self):
        pass


def run_phases_in_process(monkeypatch):
    monkeypatch.setattr(supervisor, "PhaseProcess", _InProcessPhase)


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
