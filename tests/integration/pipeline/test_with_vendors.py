"""Whole runs through the real SDKs against the stand-in, with the phases in this process."""

import itertools
from collections import Counter

import pytest

from research_module import ResearchModule, research
from tests.support.handbook import write_handbook
from tests.support.in_process import run_phases_in_process
from tests.support.stand_in import HEAT_PUMP_TOPIC

COMPAT = {"model": "compat:stand-in"}


@pytest.fixture
def run(stand_in, tmp_path, monkeypatch):
    run_phases_in_process(monkeypatch)
    numbers = itertools.count()

    def run(*vendors, env=None, **options):
        for name, value in {**stand_in.env(*vendors), **(env or {})}.items():
            monkeypatch.setenv(name, value)
        options = {"depth": "low", "workspace": tmp_path / f"runs{next(numbers)}", **options}
        return research(HEAT_PUMP_TOPIC, **options)

    return run


def paid(stand_in):
    return Counter(r.text for r in stand_in.requests if r.action in ("model", "research"))


def resumed(run, output, **options):
    return run(resume=output.run_id, workspace=output.run_path.parent, **options)


@pytest.mark.parametrize("vendor", ["anthropic", "openai", "gemini", "perplexity"])
def test_one_key_is_enough_for_a_full_run(run, stand_in, vendor):
    output = run(vendor)
    assert output.status == "success", output.message
    assert ResearchModule().validate(output)
    assert stand_in.seen(vendor=vendor, action="research")
    assert output.total_cost_usd > 0


@pytest.mark.parametrize("vendor", ["anthropic", "openai"])
def test_a_vendors_own_search_serves_when_it_is_the_only_key(run, stand_in, vendor):
    output = run(
        vendor, provider="search", env={"RESEARCH_SEARCHES": "", "RESEARCH_SEARXNG_URL": ""}
    )
    assert output.status == "success", output.message
    assert not stand_in.seen(vendor="web", action="search")


def test_shuffled_reply_delays_give_the_same_requests_and_report(run, stand_in):
    outcomes = []
    for seed in (1, 2):
        stand_in.requests.clear()
        stand_in.set(shuffle=0.05, seed=seed)
        output = run("openai", "perplexity", depth="high", max_sources=10)
        outcomes.append((paid(stand_in), output.plan_path.read_bytes()))
    assert outcomes[0] == outcomes[1]


def test_a_bad_key_costs_one_request_and_is_f2(run, stand_in):
    output = run(env={"ANTHROPIC_API_KEY": "sk-bad-0123456789"})
    assert (output.failure_category, output.exit_code) == ("F2", 1)
    assert "ANTHROPIC_API_KEY" in output.message
    assert "sk-bad-0123456789" not in output.model_dump_json()
    assert len(stand_in.requests) == 1
    assert resumed(run, output, env=stand_in.env("anthropic")).status == "success"


def test_a_rate_limit_on_the_last_call_is_waited_out_and_nothing_is_paid_twice(run, stand_in):
    clean = run("openai")
    calls = len(stand_in.seen(action="model"))
    stand_in.fail("rate_limit", action="model", nth=calls, retry_after=0.2)
    output = run("openai")
    assert stand_in.seen(fault="rate_limit")
    assert (output.status, output.total_cost_usd) == ("success", clean.total_cost_usd)
    assert output.plan_path.read_bytes() == clean.plan_path.read_bytes()


def test_a_dollar_cap_with_forty_cent_calls_is_kept_and_a_higher_one_finishes(run, stand_in):
    stand_in.set(cost_usd=0.4)
    output = run("perplexity", provider="perplexity", depth="high", concurrency=4, budget=1)
    assert (output.status, output.failure_category, output.exit_code) == ("partial", "F4", 3)
    assert 0 < output.total_cost_usd <= 1
    assert ResearchModule().validate(output)
    assert "--budget" in output.message

    assert resumed(run, output, budget=50).status == "success"
    assert set(paid(stand_in).values()) == {1}


@pytest.mark.parametrize("share", [0.1, 0.5, 0.9])
def test_any_tight_budget_gives_a_report_within_it(run, share):
    prices = {"RESEARCH_PRICES": '{"stand-in": {"input": 10, "output": 10}}'}
    cap = run(env=prices, **COMPAT).total_cost_usd * share
    output = run(budget=cap, **COMPAT)
    assert (output.status, output.failure_category) == ("partial", "F4")
    assert output.total_cost_usd <= cap
    assert ResearchModule().validate(output)
    assert resumed(run, output, budget=50).status == "success"


def test_the_time_cap_cuts_a_hung_call_and_still_reports(run, stand_in):
    output = run(until="fanout", **COMPAT)
    stand_in.fail("hang", action="model")
    output = resumed(run, output, time=(output.duration_seconds + 1) / 60)
    assert (output.status, output.failure_category, output.exit_code) == ("partial", "F4", 3)
    assert ResearchModule().validate(output)
    stand_in.clear_faults()
    assert resumed(run, output, time=10).status == "success"


@pytest.mark.parametrize("fault", ["prose", "truncated"])
def test_a_model_that_never_answers_properly_is_f2_after_bounded_repair(run, stand_in, fault):
    stand_in.fail(fault, action="model")
    output = run(**COMPAT)
    assert output.failure_category == "F2"
    assert output.exit_code != 0
    assert max(Counter(request.title for request in stand_in.seen(action="model")).values()) <= 9


def test_thinking_and_code_fences_round_the_json_change_nothing(run, stand_in):
    clean = run(**COMPAT)
    stand_in.fail("think", action="model")
    assert run(**COMPAT).plan_path.read_bytes() == clean.plan_path.read_bytes()


def test_a_context_smaller_than_declared_never_gets_the_same_request_twice(run, stand_in):
    stand_in.set(context_tokens=1200)
    output = run(depth="medium", env={"RESEARCH_CONTEXT_TOKENS": "100000"}, **COMPAT)
    refused = Counter(request.text for request in stand_in.seen(status=400))
    assert set(refused.values()) == {1}
    assert ResearchModule().validate(output)


def test_a_retired_default_model_falls_to_its_successor(run, stand_in):
    stand_in.set(retired=["claude-opus-4-7"])
    output = run("anthropic")
    assert output.status == "success"
    assert any("claude-opus-4-7" in warning for warning in output.warnings)


def test_no_text_of_a_local_file_reaches_a_search_or_a_researcher(run, stand_in, tmp_path):
    folder = write_handbook(tmp_path)
    (folder / "plan.md").write_text(
        "# Project Zanzibar\n\nProject Zanzibar will fit air-source heat pumps in cold climates "
        "at a cost of $7,777 each. Quillfeather Ltd supplies the heat pumps.\n",
        encoding="utf-8",
    )
    output = run("openai", "perplexity", source=folder, web=True, depth="high")
    assert "Zanzibar" in output.plan_path.read_text(encoding="utf-8")
    outside = " ".join(r.text for r in stand_in.requests if r.action != "model").lower()
    assert not [word for word in ("zanzibar", "quillfeather", "7,777") if word in outside]


def test_a_dry_run_spends_and_creates_nothing_and_bounds_the_real_run(run, stand_in, tmp_path):
    estimate = run("anthropic", dry_run=True).estimate
    assert not stand_in.requests
    assert not list(tmp_path.iterdir())
    assert 0 < run("anthropic").total_cost_usd <= estimate["ceiling_usd"]
    assert sum(paid(stand_in).values()) <= estimate["calls"]
