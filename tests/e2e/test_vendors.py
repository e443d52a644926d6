import json
import os
from collections import Counter

import pytest

from research_module.api.workspace import read_state
from research_module.engine.attempts import read_attempts
from tests.support.command import processes_in, wait_until
from tests.support.handbook import QUESTION
from tests.support.stand_in import HEAT_PUMP_TOPIC

VENDORS = ("anthropic", "openai", "gemini", "perplexity")
RUN = ("run", HEAT_PUMP_TOPIC, "--depth", "low", "--id", "job")


def kill(research, process):
    process.kill()
    process.communicate()
    wait_until(lambda: not processes_in(research.folder))


def test_a_three_sentence_topic_through_all_four_vendors(research, stand_in):
    research.env = stand_in.env(*VENDORS)
    topic = f"We manage old houses in the north. {HEAT_PUMP_TOPIC} Which rebates apply?"
    result = research("run", topic, "--id", "job", "--json")
    output, root = json.loads(result.stdout), research.run_folder("job")

    assert "sent to Anthropic" in result.stderr.splitlines()[0]
    assert {request.vendor for request in stand_in.seen(action="research")} == set(VENDORS)
    assert len(output["dossier_paths"]) >= len(VENDORS)
    assert {phase.status for phase in read_state(root).phases} == {"done"}
    costs = research.json("show", "cost")
    assert set(VENDORS) <= set(costs["by_vendor"])
    assert costs["total_cost_usd"] == output["total_cost_usd"]
    research("verify")

    written = [path.read_bytes() for path in research.folder.rglob("*") if path.is_file()]
    assert not any(b"sk-stand-in" in text for text in [*written, result.stderr.encode()])


def test_the_lazily_loaded_sdk_reports_each_fault_as_itself(research, stand_in):
    research.env = stand_in.env("anthropic")
    stand_in.fail("rate_limit", nth=1, retry_after=0)
    stand_in.fail("pause", action="research", times=1)
    stand_in.fail("auth", action="model", title="AtomicClaims")
    output = research.json(*RUN, expect=3)
    assert "rejected the key in ANTHROPIC_API_KEY" in output["message"]
    assert {request.fault for request in stand_in.requests} == {None, "rate_limit", "pause", "auth"}


def test_a_background_job_is_polled_after_sigkill_and_not_created_again(research, stand_in):
    research.env = stand_in.env("openai")
    stand_in.set(job_polls=10_000)
    process = research.start(*RUN, "--provider", "openai")
    stand_in.wait_for(action="poll")
    kill(research, process)
    stand_in.set(job_polls=0)
    research("resume")
    sent = Counter(r.text for r in stand_in.requests if r.action in ("model", "research"))
    assert set(sent.values()) == {1}


def test_after_each_sigkill_only_open_attempts_are_sent_again(research, stand_in):
    research.env = stand_in.env()
    command = (*RUN, "--model", "compat:stand-in")
    stand_in.set(delay=0.05)
    for calls in (2, 6, 9):
        process = research.start(*command)
        stand_in.wait_for(calls, action="model")
        kill(research, process)
    research(*command)

    attempts = [a for a in read_attempts(research.run_folder("job")) if a.kind == "model"]
    left_open = sum(attempt.charge is None for attempt in attempts)
    sent = Counter(request.text for request in stand_in.seen(action="model"))
    assert left_open > 0
    assert sent.total() - len(sent) <= left_open
    assert set(Counter(a.key for a in attempts if a.reply_sha256).values()) == {1}


def test_with_no_source_and_no_network_a_run_is_f2_and_suggests_source(research):
    nowhere = dict.fromkeys(("wikipedia", "openalex", "arxiv"), "http://127.0.0.1:9")
    output = research.json(*RUN, expect=1, RESEARCH_ENDPOINTS=json.dumps(nowhere))
    assert output["failure_category"] == "F2"
    assert "--source" in output["message"]


def test_doctor_gives_a_fix_for_a_bad_key(research, stand_in):
    research.env = stand_in.env("anthropic", "perplexity")
    assert research.json("doctor")["ok"]
    result = research("doctor", expect=1, OPENAI_API_KEY="sk-bad-0123456789")
    assert "OPENAI_API_KEY" in result.stdout
    assert "sk-bad-0123456789" not in result.stdout
    assert not stand_in.seen(action="model")


@pytest.mark.slow
@pytest.mark.timeout(1800)
def test_a_real_local_model_ends_in_a_verified_report_or_a_clean_failure(research):
    if not (url := os.environ.get("RESEARCH_TEST_LLM_URL")):
        pytest.skip("RESEARCH_TEST_LLM_URL does not name a local model server")
    arguments = ("run", QUESTION, "--source", "handbook", "--model", "compat:local", "--json")
    process = research.start(*arguments, "--depth", "low", RESEARCH_COMPAT_BASE_URL=url)
    output = json.loads(process.communicate()[0])
    assert output["failure_category"] in (None, "F2", "F3"), output["message"]
    assert (process.returncode == 0) == (output["status"] == "success")
    assert research.json("verify")["has_report"] == (output["status"] != "failed")
