"""`worker` and `submit` against a real Temporal server."""

import base64
import json
import re
import signal
from collections import Counter

import pytest

from research_module.api.configuration import load_setup
from research_module.api.mission_creation import create_mission
from research_module.api.mission_jobs import finished_since
from research_module.api.mission_views import mission_status
from research_module.api.verification import verify_run
from research_module.api.workspace import read_state
from research_module.engine.attempts import read_attempts
from research_module.engine.ownership import is_owned
from tests.support.cluster import TemporalServer, Worker, closed_port
from tests.support.command import wait_until
from tests.support.handbook import QUESTION

SMALL = ("--source", "handbook", "--depth", "low", "--angles", "1")
MODEL = ("--model", "compat:stand-in")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    started = TemporalServer(tmp_path_factory.mktemp("temporal"))
    started.start()
    yield started
    started.kill()


@pytest.fixture
def hire(research, server, stand_in, tmp_path):
    """Points the command at the server, with a queue of its own, and starts workers."""
    research.env = {
        **stand_in.env(),
        "TEMPORAL_ADDRESS": server.address,
        "TEMPORAL_CONFIG_FILE": str(tmp_path / "absent.toml"),
        "RESEARCH_TEMPORAL_TASK_QUEUE": tmp_path.name,
        "RESEARCH_TEMPORAL_HEARTBEAT_SECONDS": "4",
    }
    workers = []

    def start(slots=1, **env):
        workers.append(Worker(research, tmp_path / f"worker-{len(workers)}.log", slots, **env))
        return workers[-1]

    yield start
    for worker in workers:
        worker.kill()
        assert "Traceback" not in worker.said, worker.said


def result_of(submission):
    stdout, stderr = submission.communicate(timeout=500)
    assert submission.returncode == 0, stdout + stderr
    return json.loads(stdout)


def contents(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


def assert_paid_once(roots, stand_in):
    """Every request has an attempt on disk, and only a call that got no reply was sent again."""
    attempts = [(root, attempt) for root in roots for attempt in read_attempts(root)]
    answered = Counter((root, attempt.key) for root, attempt in attempts if attempt.reply_sha256)
    assert set(answered.values()) == {1}
    cut_off = len(attempts) - len(answered)
    assert len(answered) <= len(stand_in.requests) <= len(attempts)
    planning = Counter(r.text for r in stand_in.requests if "Topic: " in r.text)
    assert planning.total() - len(planning) <= cut_off
    return cut_off


def test_twenty_runs_outlive_a_worker_and_the_server(research, hire, server, stand_in):
    topics = [f"How long does Larkspur keep backups, for customer {n}?" for n in range(100, 120)]
    (research.folder / "topics.txt").write_text("\r\n".join(topics), encoding="utf-16")
    line = ("submit", "--file", "topics.txt", *SMALL, *MODEL, "--budget", "10", "--wait")
    stand_in.fail("hang", title="PassagePicks", nth=1)
    workers = [hire() for _ in range(3)]
    waiting = research.start(*line, "--json")

    hung = wait_until(lambda: stand_in.seen(fault="hang"), 400)[0]
    victim_run = next(
        root
        for root in (research.folder / "runs").glob("how-*")
        if read_state(root).topic in hung.text
    )
    victim = next(w for w in workers if f"{victim_run.name}: fanout: started" in w.said)
    victim.signal(signal.SIGKILL)
    stand_in.wait_for(5, timeout=400, title="PassagePicks")
    server.kill()
    server.start()
    result = result_of(waiting)

    roots = [research.run_folder(run["run_id"]) for run in result["runs"]]
    assert [(run["topic"], run["status"]) for run in result["runs"]] == [
        (topic, "success") for topic in topics
    ]
    assert {run["budget_cap_usd"] for run in result["runs"]} == {0.5}
    assert not [fault for root in roots for fault in verify_run(root).faults]
    assert all("35 days" in research.report(root.name) for root in roots)
    assert assert_paid_once(roots, stand_in) >= 1
    assert any(f"{victim_run.name}: fanout: taking over" in w.said for w in workers)

    before, sent = [contents(root) for root in roots], len(stand_in.requests)
    assert research.json(*line) == result
    assert ([contents(root) for root in roots], len(stand_in.requests)) == (before, sent)

    history = server.ask("workflow", "show", "--workflow-id", victim_run.name).stdout
    payloads = b" ".join(map(base64.b64decode, re.findall(r'"data":\s*"([^"]*)"', history)))
    assert victim_run.name.encode() in payloads
    assert b"Larkspur" not in payloads and str(research.folder).encode() not in payloads


def test_a_frozen_worker_that_wakes_damages_nothing(research, hire, stand_in):
    stand_in.fail("hang", title="ComposedTasks", nth=1)
    sleeper = hire(slots=2)
    waiting = research.start("submit", QUESTION, *SMALL, *MODEL, "--id", "ice", "--wait", "--json")
    stand_in.wait_for(fault="hang")
    assert sleeper.children()
    sleeper.signal(signal.SIGSTOP, children=True)
    stand_in.clear_faults()  # on waking, its phase finds the call dropped and wants to retry
    heir = hire()
    assert result_of(waiting)["status"] == "success"
    root = research.run_folder("ice")
    before, sent = contents(root), len(stand_in.requests)

    sleeper.signal(signal.SIGCONT, children=True)
    wait_until(lambda: re.search("ice: planner: (?!started)", sleeper.said))
    sleeper.signal(signal.SIGTERM)

    assert sleeper.process.wait(60) == 0
    assert "ice: planner: taking over" in heir.said
    assert (contents(root), len(stand_in.requests)) == (before, sent)
    assert not verify_run(root).faults
    assert assert_paid_once([root], stand_in) == 1


def test_a_stopped_worker_hands_its_phase_back_and_a_cancelled_run_is_no_success(
    research, hire, server, stand_in
):
    stand_in.fail("hang")
    first = hire()
    waiting = research.start("submit", QUESTION, *SMALL, *MODEL, "--id", "stop", "--wait")
    stand_in.wait_for(fault="hang")
    hire()
    first.signal(signal.SIGTERM)
    assert first.process.wait(60) == 0
    stand_in.wait_for(2, fault="hang")

    server.ask("workflow", "cancel", "--workflow-id", "stop")

    assert "cancelled" in waiting.communicate(timeout=60)[0] and waiting.returncode == 1
    wait_until(lambda: not is_owned(research.run_folder("stop")))


def test_no_evidence_is_not_retried_and_an_outage_is(research, hire, stand_in):
    stand_in.fail("auth", times=1)
    worker = hire()
    topic = "Which volcanoes erupted in Patagonia?"
    line = ("submit", topic, *SMALL, *MODEL, "--id", "none")
    assert research.json(*line)["status"] == "submitted"

    (run,) = research.json(*line, "--wait", expect=1)["runs"]

    assert (run["status"], run["failure_category"]) == ("failed", "F3")
    assert worker.said.count("taking over") == 1
    assert "none: fanout: taking over" not in worker.said


def test_workers_that_do_not_share_the_workspace_are_named_as_the_cause(research, hire, server):
    hire(RESEARCH_WORKSPACE="elsewhere")
    line = ("submit", QUESTION, *SMALL, "--id", "lost", "--wait")
    failed = research(*line, expect=2, RESEARCH_TEMPORAL_HEARTBEAT_SECONDS="1")
    assert "cannot see this run" in failed.stdout
    history = server.ask("workflow", "show", "--workflow-id", "lost").stdout
    assert "NotShared" in history and ".py" not in history  # a stack trace would name paths


def test_a_mission_runs_once_for_its_key(research, hire, monkeypatch):
    monkeypatch.chdir(research.folder)
    setup = load_setup()
    create_mission("watch", setup, kind="pricing-watch", watch=["Larkspur=handbook/limits.md"])
    hire()
    line = ("submit", "--mission", "watch", "--id", "monday", "--wait")

    result = research.json(*line)

    assert result["status"] == "success"
    assert research.json(*line) == result
    assert mission_status("watch", setup).runs == 1
    assert finished_since("watch", 0, setup).status == "success"
    assert finished_since("watch", 1, setup) is None


def test_a_wrong_namespace_is_wrong_input(research, hire):
    assert "nowhere" in research("worker", "--namespace", "nowhere", expect=2).stderr


def test_an_unreachable_server_is_f2_and_creates_no_run(research):
    with closed_port() as address:
        failure = research.json("submit", QUESTION, *SMALL, "--address", address, expect=1)
    assert failure["failure_category"] == "F2" and address in failure["message"]
    assert not (research.folder / "runs").exists()
