import asyncio
import subprocess
import sys

import pytest
from pydantic import ValidationError

import research_module
from research_module import ResearchModule, ResearchModuleConfig, ResearchModuleInput, research
from research_module.api.workspace import list_runs, read_state
from tests.support.handbook import QUESTION, write_handbook
from tests.support.in_process import run_phases_in_process


@pytest.fixture
def where(tmp_path):
    return {"sources": [write_handbook(tmp_path)], "workspace_parent": tmp_path / "runs"}


async def test_cancelling_execute_leaves_a_run_that_resumes_and_validates(where):
    module, workspace = ResearchModule(), where["workspace_parent"]
    task = asyncio.create_task(module.execute(ResearchModuleInput(topic=QUESTION, **where)))
    while not list_runs(workspace):
        await asyncio.sleep(0.005)
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
    [run] = list_runs(workspace)
    assert run.state == "interrupted"

    output = await module.execute(ResearchModuleInput(resume_run_id=run.run_id, **where))
    assert module.validate(output)
    output.plan_path.write_text("forged", encoding="utf-8")
    assert not module.validate(output)


def test_an_explicit_cap_wins_then_the_runs_then_the_configs(where, monkeypatch):
    run_phases_in_process(monkeypatch)

    def cap(config_cap, **options):
        config = ResearchModuleConfig(budget_cap_usd=config_cap)
        output = research(QUESTION, config=config, until="scope", id="job", **where, **options)
        return read_state(output.run_path).budget_cap_usd

    assert cap(7) == 7
    assert cap(9) == 7
    assert cap(9, budget=50) == 50


def test_failures_come_back_in_the_output(tmp_path):
    assert research("short").failure_category == "F1"
    assert research(QUESTION, colour="red").failure_category == "F1"
    assert research(QUESTION, source=7).failure_category == "F1"
    assert research(resume="nothing", workspace=tmp_path).failure_category == "F1"
    assert "--until is not an option" in research_module.audit_report("a.md", until="plan").message
    assert "--depth is not an option" in research_module.run_mission("a", depth="low").message


def test_a_short_topic_is_fine_only_in_chinese_or_japanese():
    assert ResearchModuleInput(topic="什么是热泵").topic
    with pytest.raises(ValidationError, match="too short"):
        ResearchModuleInput(topic="heat pump")


def test_a_script_needs_no_main_guard(where, tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        f"import research_module\nprint(research_module.research({QUESTION!r}, "
        "source='handbook').status)",
        encoding="utf-8",
    )
    (tmp_path / "handbook/json.py").write_text("raise SystemExit", encoding="utf-8")
    result = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True)
    assert result.stdout == "success\n", result.stderr


def test_the_public_names_resolve_and_load_lazily():
    assert all(getattr(research_module, name) for name in research_module.__all__)
    probe = "import sys, research_module.cli.main; sys.exit('pydantic' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", probe]).returncode == 0


def test_a_phase_that_cannot_be_started_is_f5_and_not_an_exception(where, monkeypatch):
    monkeypatch.setattr(sys, "executable", "/no/such/python")
    assert research(QUESTION, **where).failure_category == "F5"
