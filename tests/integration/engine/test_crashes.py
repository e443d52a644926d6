import errno
import itertools
import os

import pytest

from research_module import ResearchModule, research
from research_module.api.workspace import is_run, read_state
from tests.support.crashes import Crash, crashing
from tests.support.handbook import QUESTION, write_handbook
from tests.support.in_process import (
    finished_steps,
    run_phases_in_process,
    steps_started,
    trace_size,
)

SHARES = 4  # the points are dealt among this many tests, so that they can run side by side


@pytest.fixture
def run(tmp_path, monkeypatch):
    run_phases_in_process(monkeypatch)
    folder = write_handbook(tmp_path)
    return lambda key: research(QUESTION, source=folder, workspace=tmp_path / "runs", id=key)


@pytest.mark.parametrize("share", range(SHARES))
def test_a_crash_at_any_write_resumes_to_the_same_report(run, tmp_path, share):
    run("warm")
    with crashing() as points:
        clean = run("clean").plan_path.read_bytes()
    assert points.passed > 60

    for point in range(1 + share, points.passed + 1, SHARES):
        root = tmp_path / "runs" / f"crash{point}"
        with crashing(point), pytest.raises(Crash):
            run(root.name)
        finished = finished_steps(read_state(root)) if is_run(root) else set()
        offset = trace_size(root)
        with crashing():
            output = run(root.name)
        assert output.status == "success", (point, output.message)
        assert output.plan_path.read_bytes() == clean, point
        assert not finished & steps_started(root, offset), point
        assert ResearchModule().validate(output), point


@pytest.mark.parametrize("writes", [0, 7, 20, 41, 60])
def test_a_full_disk_is_f5_and_keeps_finished_work(run, monkeypatch, writes):
    clean = run("clean").plan_path.read_bytes()
    count = itertools.count()

    def fsync(_fd):
        if next(count) >= writes:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        failed = run("full")
    assert (failed.failure_category, failed.exit_code) == ("F5", 1)
    assert "Cannot write" in failed.message
    assert "No space left" in failed.message
    assert run("full").plan_path.read_bytes() == clean
