import json
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from research_module.api.configuration import load_setup
from research_module.api.mission_creation import create_mission
from research_module.cli.action.job import Job
from research_module.cli.action.state_branch import StateBranch
from research_module.contracts.errors import InputError, ServiceError
from tests.support.action import ACTION, ROOT, play_action
from tests.support.handbook import FACTS, QUESTION, write_handbook

EXAMPLES = sorted(ROOT.glob("examples/workflows/*.yml"))


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    return subprocess.check_output(["git", *identity, *arguments], cwd=folder, encoding="utf-8")


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    folder = write_handbook(tmp_path / "checkout").parent
    git(tmp_path, "init", "-q", "--bare", "origin.git")
    git(folder, "init", "-q", "-b", "main")
    git(folder, "add", ".")
    git(folder, "commit", "-qm", "Start")
    git(folder, "remote", "add", "origin", "../origin.git")
    git(folder, "push", "-q", "origin", "main")
    monkeypatch.chdir(folder)
    return folder


def test_actionlint_passes_with_the_examples_using_this_action(tmp_path):
    if not shutil.which("actionlint"):
        pytest.skip("actionlint is not on PATH")
    git(tmp_path, "init", "-q")
    shutil.copy(ROOT / "action.yml", tmp_path)
    workflows = shutil.copytree(ROOT / ".github/workflows", tmp_path / ".github/workflows")
    for example in EXAMPLES:  # as a local action, its inputs and outputs are checked too
        text = example.read_text(encoding="utf-8")
        assert "uses: OWNER/research@main" in text
        (workflows / example.name).write_text(text.replace("OWNER/research@main", "./"), "utf-8")
    for folder, files in ((ROOT, EXAMPLES), (tmp_path, [])):
        done = subprocess.run(["actionlint", *files], cwd=folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr


def test_no_script_has_an_expression_spliced_into_it():
    jobs = [yaml.safe_load(path.read_bytes())["jobs"].popitem()[1] for path in EXAMPLES]
    scripts = [step.get("run", "") for job in [ACTION["runs"], *jobs] for step in job["steps"]]
    assert len(jobs) == 3
    assert [script for script in scripts if "${{" in script] == []


def test_a_question_gives_a_summary_and_outputs_that_no_text_can_forge(checkout):
    (checkout / "handbook/odd\n::error::forged ##[error]forged.pdf").write_bytes(b"%PDF-1.7")
    question = f'- {QUESTION} "; touch spliced; $(touch spliced)\nstatus=forged'
    inputs = {"question": question, "sources": "handbook\n\n", "arguments": "--words '300'"}
    played = play_action(checkout, inputs)

    assert not played.failed, played.log
    assert "forged" in played.log and played.commands() == []
    assert (played.outputs["status"], played.outputs["exit-code"]) == ("success", "0")
    assert Path(played.outputs["report-path"]).read_text(encoding="utf-8") in played.summary
    assert FACTS[1] in played.summary
    result = json.loads(Path(played.outputs["result-path"]).read_bytes())
    assert result["run_path"] == f"{played.outputs['workspace']}/{played.outputs['run-id']}"
    assert not (checkout / "spliced").exists()


@pytest.mark.parametrize(
    ("statement", "level", "verdict"),
    [
        ("Larkspur keeps each backup for 35 days [1](gone.md).", "warning", "unreachable"),
        ("Larkspur keeps each backup for 90 days [1](handbook/backups.html).", "error", "90"),
    ],
)
def test_exit_3_warns_and_a_failure_still_saves_the_workspace(checkout, statement, level, verdict):
    (checkout / "paper.md").write_text(statement, encoding="utf-8")
    played = play_action(checkout, {"audit": "paper.md", "arguments": "--offline"})
    assert played.failed == (level == "error")
    assert [command.split("::")[1] for command in played.commands()] == [level]
    assert "| 1 |" in played.summary and verdict in played.summary
    assert played.used[-1] == "actions/cache/save"


def test_a_missions_baseline_survives_on_its_branch(checkout):
    watch = ["Larkspur=handbook/backups.html"]
    create_mission("rivals", load_setup(), kind="competitive-intel", watch=watch)
    first = play_action(checkout, {"mission": "rivals"})
    assert (first.failed, first.outputs["signals"]) == (False, "0"), first.log

    page = checkout / "handbook/backups.html"
    page.write_bytes(page.read_bytes().replace(b"35 days", b"14 days"))
    untouched = git(checkout, "status", "--porcelain", "--branch")
    second = play_action(checkout, {"mission": "rivals", "require-baseline": "true"})
    assert (second.failed, second.outputs["signals"]) == (False, "1"), second.log
    assert "14 days" in second.summary
    assert git(checkout, "status", "--porcelain", "--branch") == untouched
    assert (
        git(checkout.parent / "origin.git", "rev-list", "--count", "research-state/rivals") == "2\n"
    )


def branch_with(workspace, memory):
    branch = StateBranch(workspace, "rivals")
    branch.restore()
    (workspace / "missions/rivals").mkdir(parents=True, exist_ok=True)
    (workspace / "missions/rivals/memory.json").write_bytes(memory)
    return branch


def test_of_two_jobs_that_overlap_the_later_cannot_overwrite_the_state(checkout, tmp_path):
    git(checkout, "config", "core.autocrlf", "input")
    winner, loser = branch_with(tmp_path / "a", b"won\r\n"), branch_with(tmp_path / "b", b"lost")
    winner.save()
    with pytest.raises(ServiceError, match="concurrency group"):
        loser.save()
    loser.restore()
    assert (tmp_path / "b/missions/rivals/memory.json").read_bytes() == b"won\r\n"


def test_a_branch_that_holds_code_is_refused_and_never_pushed(checkout):
    played = play_action(checkout, {"mission": "rivals", "state-branch": "main"})
    assert played.failed and "holds something other" in played.summary
    assert list(played.steps) == ["prepare", "restore"]


def test_a_name_that_no_branch_can_have_is_refused_before_the_mission_runs(checkout, tmp_path):
    with pytest.raises(InputError, match="cannot name a branch"):
        StateBranch(tmp_path / "runs", "rivals", "my state").restore()


def test_an_unreachable_origin_is_not_taken_for_a_first_run(checkout, tmp_path):
    shutil.rmtree(tmp_path / "origin.git")
    with pytest.raises(ServiceError, match="ls-remote"):
        StateBranch(tmp_path / "runs", "rivals").restore()


def job(run_id="7", **inputs):
    return Job({"ACTION_INPUTS": json.dumps(inputs), "GITHUB_RUN_ID": run_id})


def test_a_required_baseline_is_passed_on():
    assert "--require-baseline" in job(mission="rivals", **{"require-baseline": "true"}).command()
    assert "--require-baseline" not in job(mission="rivals").command()


def test_a_job_run_again_has_the_same_id_even_with_a_higher_cap():
    first = job(question=QUESTION).command()[1]
    assert job(question=QUESTION, budget="9").command()[1] == first
    assert job("8", question=QUESTION).command()[1] != first
    assert job(question=f"Briefly: {QUESTION}").command()[1] != first


@pytest.mark.parametrize(
    ("inputs", "cause"),
    [
        ({}, "exactly one"),
        ({"question": QUESTION, "audit": "paper.md"}, "exactly one"),
        ({"audit": "paper.md", "sources": "handbook"}, "sources does not apply"),
        ({"question": QUESTION, "arguments": "--since '2020"}, "arguments cannot be read"),
        ({"question": QUESTION, "arguments": "--help"}, "cannot ask for help"),
        ({"mission": "rivals", "require-baseline": "yes"}, "true or false"),
    ],
)
def test_a_wrong_input_is_named(inputs, cause):
    with pytest.raises(InputError, match=cause):
        job(**inputs).command()
