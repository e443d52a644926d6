"""A real engine run, in this process, for testing phases."""

from contextlib import contextmanager

from research_module.contracts.errors import ResearchError
from research_module.contracts.layout import SETTINGS
from research_module.contracts.settings import RunSettings
from research_module.contracts.state import STATE
from research_module.engine import envelopes, lifecycle
from research_module.engine.failures import failure_of
from research_module.engine.ownership import own
from research_module.engine.run import OpenRun
from research_module.engine.session import PhaseOptions, Session
from research_module.engine.store import Store

PHASES = ("scoper", "planner", "fanout", "synthesis")


def create_test_run(root, settings=None, *, inputs=(), phases=PHASES, budget=50, minutes=10):
    """`inputs` is (slot, artifact) pairs that stand in for what earlier phases would leave."""
    settings = settings or RunSettings(topic="What does the test ask?")
    if not root.exists():
        lifecycle.create_run(
            root,
            kind="research",
            topic=settings.topic,
            phases=phases,
            inputs=[(SETTINGS, settings), *inputs],
            budget_cap_usd=budget,
            time_cap_minutes=minutes,
        )
    return root


@contextmanager
def open_test_run(tmp_path, phase="synthesis", settings=None, *, create=None, **options):
    """The run in `tmp_path/run`, created on first use. Open it again to resume or go on.

    `await run.play(phase_function)` runs a phase. `create` holds create_test_run's arguments,
    and `options` those of PhaseOptions (interactive, max_retries, concurrency, env).
    """
    root = create_test_run(tmp_path / "run", settings, **(create or {}))
    with own(root) as owner:
        yield OpenRun(Session(owner, PhaseOptions(name=phase, **{"env": {}, **options})))


def state_of(root):
    return envelopes.load(root, STATE)


def end_and_reopen(root, error: ResearchError | None = None, **caps):
    """End the run as the supervisor would, then ready it for a resume with these caps."""
    with own(root) as owner:
        state = state_of(root)
        lifecycle.conclude(state, error and failure_of(error))
        for name, value in caps.items():
            setattr(state, name, float(value))
        lifecycle.reopen(state, caps_changed=True)
        lifecycle.mark_running(Store(owner), state)
