"""A worker may be asked for any phase again."""

import pytest

from research_module.api.batches import open_batch, plan_batch
from research_module.api.plan_review import awaits_plan_review
from research_module.api.status import run_status
from research_module.api.supervisor import Attendance
from research_module.api.working import advance
from research_module.api.workspace import list_runs, read_state
from research_module.engine import lifecycle
from research_module.engine.ownership import OwnershipLost, own
from research_module.engine.store import Store
from tests.support.handbook import QUESTION
from tests.support.runs import PHASES

RETRY = Attendance(take_over=True)


def submit(setup, **flags):
    flags = {"source": "handbook", "depth": "low", **flags}
    (root,) = open_batch(plan_batch(QUESTION, None, flags, setup), setup, ())
    return root


def finish(root, setup):
    return [advance(root, phase, setup, Attendance()) for phase in PHASES][-1]


def record(root):
    return [(root / name).read_bytes() for name in ("state.json", "trace.log")]


def test_a_finished_phase_asked_for_again_does_not_start_the_next(setup):
    root = submit(setup)
    assert advance(root, "scoper", setup, Attendance()).goes_on
    before = record(root)
    assert advance(root, "scoper", setup, RETRY).goes_on
    assert record(root) == before
    assert read_state(root).unfinished_phases() == list(PHASES[1:])


def test_a_run_that_waits_for_a_worker_is_queued_before_and_between_phases(setup):
    root = submit(setup)
    for phase in PHASES:
        (listed,), status = list_runs(root.parent), run_status(root)
        assert (listed.state, status.state, status.exit_code) == ("queued", "queued", 0)
        assert not awaits_plan_review(read_state(root))
        advance(root, phase, setup, Attendance())
    assert run_status(root).state == "finished"


def test_a_retry_leaves_a_partial_run_alone_and_a_new_submission_reopens_it(setup, stand_in):
    stand_in.fail("auth", title="PassagePicks")
    root = submit(setup, model="compat:stand-in")
    assert finish(root, setup).output.status == "partial"
    stand_in.clear_faults()
    before, sent = record(root), len(stand_in.requests)

    again = advance(root, "synthesis", setup, RETRY)

    assert (again.output.exit_code, again.goes_on) == (3, False)
    assert (record(root), len(stand_in.requests)) == (before, sent)
    assert finish(submit(setup, model="compat:stand-in"), setup).output.status == "success"


def test_a_worker_lost_just_after_the_last_phase_leaves_only_the_ending_to_record(setup):
    root = submit(setup)
    finish(root, setup)
    with own(root) as owner:
        lifecycle.mark_running(Store(owner), read_state(root))
    assert advance(root, "synthesis", setup, RETRY).output.status == "success"


def test_a_first_attempt_respects_an_owner_and_a_retry_displaces_it(setup):
    root = submit(setup)
    told_to_stop = Attendance()
    told_to_stop.interrupt.set()
    with own(root) as owner:
        assert advance(root, "scoper", setup, told_to_stop).output.exit_code == 4
        owner.confirm()
        assert advance(root, "scoper", setup, RETRY).goes_on
        with pytest.raises(OwnershipLost):
            lifecycle.mark_running(Store(owner), read_state(root))
