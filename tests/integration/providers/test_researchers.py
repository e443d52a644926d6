"""Researchers and vendor searches against the stand-in. Every reply here is synthetic."""

import asyncio
from datetime import date

import pytest

from research_module.contracts.config import ResearchModuleConfig
from research_module.contracts.web import SearchRequest
from research_module.providers.anthropic_research import MOST_PAUSES
from research_module.providers.catalog import build_vendor_search, check_vendors
from tests.stand_in.server import VENDORS
from tests.support.callers import MemoryJob
from tests.support.vendors import outcome, research_call

WITH_JOBS = ["openai", "gemini", "perplexity"]


@pytest.fixture
def env(stand_in):
    return stand_in.env(*VENDORS)


@pytest.mark.parametrize("vendor", VENDORS)
@pytest.mark.parametrize("effort", ["canary", "deep"])
async def test_each_statement_is_tied_to_its_page(stand_in, env, vendor, effort):
    call = research_call(vendor, env, effort=effort)
    answer, charge = await outcome(call)
    hits = stand_in.site.search(
        call.request.get("input") or call.request["messages"][0]["content"], 5
    )
    assert hits
    assert [(lead.url, lead.statements) for lead in answer.leads] == [
        (hit.url, [hit.snippet]) for hit in hits
    ]
    assert 0 < charge.usd <= call.ceiling_usd
    assert charge.searches == 1


@pytest.mark.parametrize("vendor", VENDORS)
async def test_prose_without_sources_gives_no_leads(stand_in, env, vendor):
    stand_in.fail("no_sources")
    answer, _ = await outcome(research_call(vendor, env))
    assert answer.text and answer.leads == []


@pytest.mark.parametrize("vendor", VENDORS)
@pytest.mark.parametrize(
    ("kind", "fault"),
    [("auth", "auth"), ("quota", "quota"), ("server_error", "unavailable"), ("cut", "unavailable")],
)
async def test_a_create_call_is_never_sent_twice(stand_in, env, vendor, kind, fault):
    stand_in.fail(kind)
    error, _ = await outcome(research_call(vendor, env))
    assert (error.fault, error.maybe_billed, len(stand_in.requests)) == (fault, kind == "cut", 1)


@pytest.mark.parametrize("vendor", WITH_JOBS)
async def test_after_a_failed_poll_the_same_job_is_polled(stand_in, env, vendor):
    stand_in.set(job_polls=1)
    stand_in.fail("server_error", action="poll", times=1)
    job = MemoryJob()
    error, _ = await outcome(research_call(vendor, env), job)
    answer, _ = await outcome(research_call(vendor, env), job)
    assert error.retryable and answer.leads
    assert [request.action for request in stand_in.requests] == ["research", *["poll"] * 3]


async def test_scattered_failed_polls_are_passed_over_but_two_in_a_row_are_not(stand_in, env):
    stand_in.set(job_polls=2)
    stand_in.fail("server_error", action="poll", nth=2)
    answer, _ = await outcome(research_call("openai", env))
    assert answer.leads
    stand_in.fail("server_error", action="poll", after=1)
    error, _ = await outcome(research_call("openai", env))
    assert error.retryable


@pytest.mark.parametrize("vendor", WITH_JOBS)
@pytest.mark.parametrize("kind", ["job_failed", "job_expired"])
async def test_a_lost_job_has_an_unknown_cost(stand_in, env, vendor, kind):
    stand_in.fail(kind)
    error, charge = await outcome(research_call(vendor, env))
    assert (error.fault, charge) == ("job_lost", None)


@pytest.mark.parametrize("vendor", WITH_JOBS)
async def test_a_cancelled_job_is_lost(stand_in, env, vendor):
    stand_in.set(job_polls=1000)
    call, job = research_call(vendor, env), MemoryJob()
    running = asyncio.create_task(outcome(call, job))
    await asyncio.to_thread(stand_in.wait_for, action="poll")
    await call.cancel(job.id)
    error, _ = await running
    assert error.fault == "job_lost"


async def test_claude_is_not_continued_for_ever(stand_in, env):
    stand_in.fail("pause")
    answer, _ = await outcome(research_call("anthropic", env))
    while getattr(answer, "continuation", None):
        answer, _ = await outcome(research_call("anthropic", env, continuation=answer.continuation))
    assert answer.fault == "invalid_reply"
    assert [request.status for request in stand_in.requests] == [200] * (MOST_PAUSES + 1)


@pytest.mark.parametrize("vendor", VENDORS)
async def test_limits_that_no_filter_can_express_still_reach_the_vendor(stand_in, env, vendor):
    limits = {"allow_domains": ["*.gov"], "deny_domains": ["spam.example"]}
    answer, _ = await outcome(research_call(vendor, env, since=date(2026, 1, 2), **limits))
    assert answer.leads
    assert all(
        text in stand_in.requests[0].text for text in ("*.gov", "spam.example", "2026-01-02")
    )


@pytest.mark.parametrize("vendor", ["perplexity", "anthropic", "openai"])
async def test_a_vendors_search_gives_pages_with_their_own_words(env, vendor):
    search = build_vendor_search(vendor, ResearchModuleConfig(), env)
    call = search.search(SearchRequest(query="thermal runaway fire safety", limit=1))
    (lead,), charge = await outcome(call)
    assert lead.url.endswith("/batteries/safety.html") and lead.excerpts
    assert call.kind == "search" and 0.005 <= charge.usd <= call.ceiling_usd


async def test_doctor_spends_nothing_and_names_each_fix(stand_in, env):
    stand_in.set(retired=["claude-haiku-4-5", "gpt-6-luna"])
    env |= {"GEMINI_API_KEY": "bad-key", "PERPLEXITY_API_KEY": "bad-key"}
    findings = await check_vendors(ResearchModuleConfig(), env)
    problems = {f.topic: (f.level, f.fix) for f in findings if f.level != "ok"}
    assert {topic: level for topic, (level, _) in problems.items()} == {
        "gemini": "fail",
        "perplexity": "fail",
        "anthropic:claude-haiku-4-5": "warn",
        "openai researcher gpt-6-luna": "fail",
    }
    assert "GEMINI_API_KEY" in problems["gemini"][1]
    assert "claude-haiku-5-5" in problems["anthropic:claude-haiku-4-5"][1]
    assert {request.method for request in stand_in.requests} == {"GET"}


@pytest.mark.parametrize(
    ("model", "level"),
    [
        ("compat:stand-in", "ok"),
        ("compat:other", "warn"),
        ("anthropic:claude-not-yet-priced", "warn"),
        ("nonsense", "fail"),
    ],
)
async def test_doctor_judges_the_chosen_model(stand_in, model, level):
    findings = await check_vendors(ResearchModuleConfig(model=model), stand_in.env("anthropic"))
    (finding,) = [f for f in findings if f.topic in (model, "models")]
    assert (finding.level, bool(finding.fix)) == (level, level != "ok")
