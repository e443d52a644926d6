import json
import os
import shutil
import time
from datetime import timedelta

import pytest

from research_module.api.configuration import load_setup
from research_module.api.pruning import carry_out, plan_pruning
from research_module.cli import terminal
from research_module.cli.main import run_command
from research_module.contracts.settings import RunSettings
from research_module.contracts.state import STATE, Failure
from research_module.engine import envelopes
from research_module.engine.ownership import own
from research_module.sources.library.cache import reader_version
from tests.support.runs import create_test_run, state_of


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RESEARCH_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "runs"


@pytest.fixture
def prune(capsys):
    def call(*flags, expect=0):
        assert run_command(["prune", *flags, "--json"]) == expect
        return json.loads(capsys.readouterr().out)

    return call


def age(path, days):
    os.utime(path, (time.time() - days * 86_400,) * 2)
    return path


def old_file(path, days=90):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(b"text")
    return age(path, days)


def old_run(root, days=90, state="finished", category=None, **settings):
    stored = state_of(create_test_run(root, RunSettings(topic="An old question", **settings)))
    stored.state, stored.created = state, stored.created - timedelta(days=days)
    stored.failure = category and Failure(category=category, cause="It fell short")
    (root / STATE.path).write_bytes(envelopes.encode(stored))
    age(root / STATE.path, days)
    return root


def names(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.mark.parametrize(
    ("flags", "left"),
    [
        ([], ["d01", "d10"]),
        (["--older-than", "5"], ["d01"]),
        (["--keep", "1"], ["d01"]),
        (["--keep", "0"], []),
        (["--keep", "3", "--older-than", "5"], ["d01", "d10", "d40"]),
        (["--keep", "1", "--older-than", "50"], ["d01", "d10", "d40"]),
    ],
)
def test_runs_go_by_age_and_number(workspace, prune, flags, left):
    for days in (1, 10, 40, 90):
        old_run(workspace / f"d{days:02}", days)
    planned = prune(*flags, "--dry-run")
    assert len(names(workspace)) == 4
    assert prune(*flags)["removals"] == planned["removals"]
    assert names(workspace) == left


def test_what_can_be_resumed_stays_unless_asked(workspace, prune):
    old_run(workspace / "killed", state="running")
    old_run(workspace / "capped", category="F4")
    old_run(workspace / "no-evidence", category="F3")
    old_run(workspace / "first")
    old_run(workspace / "follow-up", state="stopped", from_run="../first")
    assert sorted(prune()["kept"]) == names(workspace) == ["capped", "first", "follow-up", "killed"]
    prune("--resumable")
    assert names(workspace) == ["first"]


def test_the_widest_prune_spares_what_must_stay(workspace, prune):
    mission = workspace / "missions/rivals"
    spared = [
        old_run(workspace / "example"),
        old_file(workspace / "vault/notes/a.md"),
        old_file(workspace / "not-a-run/settings.json"),
        old_file(mission / "memory.json"),
        old_file(mission / "copies/a.json"),
        old_run(mission / "runs/2", 80),
    ]
    old_run(mission / "runs/1", category="F2")
    with own(old_run(workspace / "busy")):
        result = prune("--keep", "0", "--resumable")
    assert [removal["path"] for removal in result["removals"]] == [str(mission / "runs/1")]
    assert result["kept"] == {"busy": "it is busy"}
    assert all(path.exists() for path in spared)


def test_a_run_taken_up_after_the_plan_was_made_stays(workspace):
    busy, resumed = old_run(workspace / "busy"), old_run(workspace / "resumed")
    plan = plan_pruning(load_setup())
    age(resumed / STATE.path, 0)
    with own(busy):
        assert carry_out(plan).removals == []
    assert names(workspace) == ["busy", "resumed"]


def test_links_are_never_followed(tmp_path, workspace, prune):
    outside = tmp_path / "outside"
    for name in ("runs/1", "runs/2"):
        old_run(outside / name)
    old_file(outside / "0123456789ab/entry")
    before = sorted(age(outside, 90).rglob("*"))
    (old_run(workspace / "old") / "sources").symlink_to(outside)
    (workspace / "linked").symlink_to(outside / "runs/1")
    (workspace / ".new-0123456789abcdef").symlink_to(outside)
    for link in (workspace / "missions/rivals", tmp_path / "cache/index"):
        link.parent.mkdir()
        link.symlink_to(outside)
    prune("--keep", "0")
    assert not (workspace / "old").exists()
    assert sorted(outside.rglob("*")) == before


def test_abandoned_folders_and_stale_cache_entries_go(tmp_path, workspace, prune):
    cache = tmp_path / "cache"
    stale = [
        age(old_file(workspace / ".new-0123456789abcdef/state.json").parent, 2),
        old_file(cache / "documents/0123456789ab/entry", 2).parent,
        old_file(cache / "index/ba9876543210/sets/unused.sqlite"),
    ]
    live = [
        old_file(workspace / ".new-fedcba9876543210/state.json", 0),
        old_file(cache / "documents" / reader_version() / "entry", 2),
        old_file(cache / "index/ba9876543210/sets/in-use.sqlite", 0),
        old_file(cache / "documents/letters/mine.txt"),
    ]
    assert prune()["bytes"] == 12
    assert [path for path in stale + live if path.exists()] == live


def test_one_failure_exits_1_and_the_rest_still_go(workspace, prune, monkeypatch):
    def refuse(path):
        raise PermissionError(13, "Permission denied")

    old_run(workspace / "old")
    entry = old_file(workspace.parent / "cache/documents" / reader_version() / "entry")
    old_file(entry.with_name("in-use"), 0)
    monkeypatch.setattr(shutil, "rmtree", refuse)
    assert "Permission denied" in prune(expect=1)["faults"][0]
    assert not entry.exists()


@pytest.mark.parametrize(("answer", "code", "left"), [("", 130, ["old"]), ("y", 0, [])])
def test_a_terminal_is_asked_first(workspace, prune, monkeypatch, answer, code, left):
    old_run(workspace / "old")
    monkeypatch.setattr(terminal, "is_attended", lambda yes: True)
    monkeypatch.setattr(terminal, "ask", lambda *_: answer)
    prune(expect=code)
    assert names(workspace) == left


@pytest.mark.parametrize("flag", ["--keep=-1", "--older-than=-2", "--older-than=nan"])
def test_a_senseless_limit_is_f1(prune, flag):
    assert flag.split("=")[0] in prune(flag, expect=2)["message"]
