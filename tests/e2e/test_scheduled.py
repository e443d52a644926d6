"""The same line, again and again, as a scheduler gives it."""

import re
import subprocess
from datetime import date
from pathlib import Path

import pytest

from research_module import research as research_in_python
from research_module.api.workspace import list_runs, read_state
from research_module.cli.main import run_command
from tests.support.command import PROGRAM, processes_in, wait_until
from tests.support.handbook import FACTS, QUESTION
from tests.support.in_process import (
    finished_steps,
    run_phases_in_process,
    steps_started,
    trace_size,
)

MANUAL = Path(__file__).parents[2] / "docs/scheduling.md"


def test_the_manuals_cron_line_works_with_no_environment_terminal_or_stdin(research):
    manual = MANUAL.read_text(encoding="utf-8")
    line = re.search(r"^\S+ \S+ \* \* \* (.*research run .*)$", manual, re.MULTILINE)[1]
    assert not re.search(r"(?<!\\)%", line)  # cron would end the command there
    line = line.replace(r"\%", "%").replace("/srv/research", str(research.folder))
    line = re.sub(r'\S+/research run "[^"]+"', f'{PROGRAM} run "{QUESTION}"', line)
    settings = 'local_models = false\ncache_dir = "cache"\n'
    (research.folder / "research.toml").write_text(settings, encoding="utf-8")

    shell = ["env", "-i", "/bin/sh", "-c", f"exec <&-; {line}"]
    done = subprocess.run(shell, start_new_session=True, capture_output=True, timeout=300)
    assert done.returncode == 0, (research.folder / "research.log").read_text(encoding="utf-8")
    (run,) = list_runs(research.folder / "runs")
    assert date.fromisoformat(run.run_id.removeprefix("handbook-"))
    assert FACTS[1] in (research.folder / "latest.md").read_text(encoding="utf-8")


def test_the_same_id_resumes_after_a_crash(research, monkeypatch):
    line = ("run", QUESTION, "--source", "handbook", "--id", "daily")
    process, root = research.start(*line), research.run_folder("daily")
    wait_until(lambda: (root / "01-aar/research_plan.json").exists())
    process.kill()
    process.communicate()
    wait_until(lambda: not processes_in(research.folder))
    assert read_state(root).state == "running"

    finished, offset = finished_steps(read_state(root)), trace_size(root)
    run_phases_in_process(monkeypatch)
    monkeypatch.chdir(research.folder)
    assert run_command(list(line)) == 0
    assert finished and not finished & steps_started(root, offset)


@pytest.fixture
def daily(research, stand_in, monkeypatch):
    run_phases_in_process(monkeypatch)
    monkeypatch.chdir(research.folder)
    for name, value in stand_in.env().items():
        monkeypatch.setenv(name, value)
    options = {"source": "handbook", "model": "compat:stand-in", "depth": "low", "id": "daily"}
    return lambda **changes: research_in_python(QUESTION, **options | changes)


def test_the_same_id_completes_a_partial_run_and_then_costs_nothing(daily, stand_in):
    stand_in.fail("quota", title="WrittenOpening")
    first = daily()
    assert (first.status, first.exit_code) == ("partial", 3)

    stand_in.clear_faults()
    assert daily(budget=7).status == "success"
    calls = len(stand_in.requests)
    assert daily().status == "success"
    assert daily(words=120).failure_category == "F1"
    assert "different input: source." in daily(source="handbook/limits.md").message
    assert len(stand_in.requests) == calls


def test_a_follow_up_of_the_latest_run_can_be_repeated(daily):
    daily(model="embedded")
    for _ in range(2):
        assert daily(model="embedded", id="next", from_run="latest").status == "success"
