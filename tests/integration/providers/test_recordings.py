"""Real vendors' recorded replies, served on loopback and read through the real SDKs."""

import json
import re
from datetime import date
from pathlib import Path

import pytest

from research_module.contracts.config import ResearchModuleConfig
from tests.stand_in.server import VENDORS
from tests.support.callers import MemoryJob
from tests.support.sites import Reply, Site
from tests.support.vendors import model_call, outcome, research_call, usd

OPUS, SOL, FLASH = "anthropic:claude-opus-4-7", "openai:gpt-6.2-sol", "gemini:gemini-3.8-flash"
# Prices are fixed here where the table's have an end date.
CONFIG = ResearchModuleConfig(
    researcher_models={"anthropic": "claude-opus-4-7"},
    prices={"gemini-3.8-flash": {"input": 1, "output": 4}},
)


class _EveryPath(dict):
    def __init__(self, replies):
        self.replies = iter(replies)

    def get(self, *_):
        return next(self.replies)


@pytest.fixture
def replay(shared_data):
    """Serves these recordings in turn, and gives the environment that leads to them."""
    with Site() as site:

        def load(name):
            if isinstance(name, dict):
                return Reply(name)
            content = (shared_data / "recordings" / name).read_bytes()
            if name.endswith(".sse"):
                return Reply(content, headers={"content-type": "text/event-stream"})
            return Reply(**json.loads(content))

        def serve(*names):
            site.routes = _EveryPath(map(load, names))
            urls = ("ANTHROPIC", "OPENAI", "GOOGLE_GEMINI", "PERPLEXITY", "RESEARCH_COMPAT")
            keys = {f"{vendor.upper()}_API_KEY": "sk-replayed" for vendor in VENDORS}
            return keys | {f"{name}_BASE_URL": site.url for name in urls}

        serve.site = site
        yield serve


def counts(charge):
    return charge.input_tokens, charge.output_tokens, charge.searches


def cited(answer):
    return [lead for lead in answer.leads if lead.statements]


def test_every_model_vendor_recording_is_replayed_here(shared_data):
    folder = shared_data / "recordings"
    recorded = {
        path.relative_to(folder).as_posix()
        for vendor in (*VENDORS, "openai_compatible")
        for path in (folder / vendor).iterdir()
    }
    named = re.findall(r'"(\w+/\w+\.(?:json|sse))"', Path(__file__).read_text(encoding="utf-8"))
    assert recorded == set(named)


@pytest.mark.parametrize(
    ("recording", "spec", "start", "used", "cost"),
    [
        ("anthropic/structured_output.json", OPUS, '{"recipe":', (371, 629, 0), 0.01758),
        ("openai/structured_output.json", SOL, '{"response":"I', (40, 23, 0), 0.00031),
        ("gemini/grounding.json", FLASH, "## Weather in San", (136, 414, 1), 0.015792),
        ("openai_compatible/ollama_json_schema.json", "compat:q", '{ "city"', (136, 15, 0), 0),
    ],
)
async def test_a_models_text_usage_and_cost(replay, recording, spec, start, used, cost):
    text, charge = await outcome(model_call(spec, replay(recording), CONFIG))
    assert text.startswith(start)
    assert (counts(charge), charge.usd) == (used, usd(cost))


@pytest.mark.parametrize(
    ("recording", "spec", "fault", "used"),
    [
        ("anthropic/error_auth.json", OPUS, "auth", None),
        ("anthropic/error_prompt_too_long.json", OPUS, "too_large", None),
        ("anthropic/refusal.json", OPUS, "refused", (18, 5, 0)),
        ("openai/error_insufficient_quota.json", SOL, "quota", None),
        ("openai/error_quota_in_stream.sse", SOL, "quota", None),
        ("openai/incomplete_max_output_tokens.json", SOL, "truncated", (18, 16, 0)),
        ("gemini/error_bad_key.json", FLASH, "auth", None),
        ("gemini/max_tokens_no_parts.json", FLASH, "truncated", (15, 2, 0)),
    ],
)
async def test_a_models_failure_keeps_its_usage(replay, recording, spec, fault, used):
    error, charge = await outcome(model_call(spec, replay(recording)))
    assert (error.fault, error.maybe_billed, charge and counts(charge)) == (fault, False, used)
    assert len(replay.site.requests) == 1


@pytest.mark.parametrize("make", [model_call, research_call])
async def test_geminis_delay_is_read_from_the_body_in_both_its_apis(replay, make):
    env = replay("gemini/error_rate_limit.json")
    error, _ = await outcome(make(FLASH if make is model_call else "gemini", env))
    assert (error.fault, error.retry_after) == ("rate_limit", 48)


@pytest.mark.parametrize(
    ("recording", "fault", "cost"),
    [
        ("anthropic/web_fetch_error_in_200.json", "unavailable", 0.01486),
        ("perplexity/error_auth.json", "auth", None),
        ("gemini/error_bad_key.json", "auth", None),
        ("perplexity/sonar_legacy_citations.json", "invalid_reply", 0.00519),  # a retired API
    ],
)
async def test_a_researchers_failure(replay, recording, fault, cost):
    vendor = recording.partition("/")[0]
    error, charge = await outcome(research_call(vendor, replay(recording), CONFIG))
    assert (error.fault, charge and charge.usd) == (fault, cost and usd(cost))


async def test_claudes_cited_pages_come_before_those_it_consulted(replay):
    env = replay("anthropic/web_search_citations.json")
    answer, charge = await outcome(research_call("anthropic", env, CONFIG))
    first, second, *rest = answer.leads
    assert answer.text.startswith("The current stable version is Ruby 4.0.6, according to")
    assert first.url == "https://www.ruby-lang.org/en/downloads/"
    assert first.excerpts == ["The current stable version is 4.0.6."]
    assert first.statements == ["The current stable version is Ruby 4.0.6"]
    assert second.published == date(2026, 7, 14)
    assert second.excerpts[0] == "Posted by k0kubun on 14 Jul 2026"
    assert rest and not any(lead.statements for lead in rest)
    assert (counts(charge), charge.usd) == ((11642, 141, 1), usd(0.071735))


async def test_claudes_stream_gives_citations_and_its_final_usage(replay):
    env = replay("anthropic/web_search_stream.sse")
    answer, charge = await outcome(research_call("anthropic", env, CONFIG))
    assert cited(answer)
    assert all(said in answer.text for lead in cited(answer) for said in lead.statements)
    assert not any(quote.endswith("...") for lead in answer.leads for quote in lead.excerpts)
    assert (counts(charge), charge.usd) == ((31772, 644, 2), usd(0.19496))


async def test_a_paused_turn_is_sent_back_and_both_parts_are_kept(replay):
    env = replay("anthropic/pause_turn_1.sse", "anthropic/pause_turn_2.sse")
    paused, first = await outcome(research_call("anthropic", env, CONFIG))
    call = research_call("anthropic", env, CONFIG, continuation=paused.continuation)
    answer, second = await outcome(call)

    before, after = (json.loads(request.body) for request in replay.site.requests)
    blocks = after["messages"][-1]["content"]
    assert [message["role"] for message in after["messages"]] == ["user", "assistant"]
    assert after["tools"] == before["tools"]
    assert blocks[0]["signature"] and blocks[-1]["input"]["query"]
    assert {key for block in blocks for key in block} <= {
        *("type", "thinking", "signature", "text", "citations", "id", "name", "input"),
        *("tool_use_id", "content", "caller"),
    }
    assert answer.continuation is None and cited(answer)
    assert answer.text.startswith(paused.text)
    assert {lead.url for lead in paused.leads} < {lead.url for lead in answer.leads}
    assert first.input_tokens + second.input_tokens == 887_029
    assert round(first.usd + second.usd, 2) == 4.64


async def test_a_citation_of_a_fetched_page_gets_that_pages_address(replay):
    env = replay("anthropic/web_fetch_citations.json")
    answer, charge = await outcome(research_call("anthropic", env, CONFIG))
    (lead,) = answer.leads
    assert (lead.url, lead.title) == ("https://docs.langchain.com/", "Home - Docs by LangChain")
    assert 'LangChain is described as "the platform for agent engineering"' in lead.statements
    assert counts(charge) == (4843, 628, 0)


async def test_an_answer_without_citations_still_names_what_was_read(replay):
    env = replay("anthropic/web_search_dynamic_filtering_uncited.json")
    answer, _ = await outcome(research_call("anthropic", env, CONFIG))
    assert "https://ai.pydantic.dev/" in [lead.url for lead in answer.leads]
    assert not cited(answer)


async def test_openais_statement_is_the_text_before_its_link(replay):
    answer, charge = await outcome(
        research_call("openai", replay("openai/web_search_citations.json"))
    )
    assert answer.leads[0].url.endswith("/838932/openai-chatgpt-code-red-vergecast")
    for lead in cited(answer):
        assert all(len(said) > 30 and said in answer.text for said in lead.statements)
        assert not any("](http" in said for said in lead.statements)
    assert not any("utm_source" in lead.url for lead in answer.leads)
    assert (charge.input_tokens, charge.searches) == (19681, 1)  # opening a page is free


async def test_a_background_job_is_polled_and_refused_when_it_never_searched(replay):
    env = replay(
        "openai/background_1_queued.json",
        "openai/background_2_in_progress.json",
        "openai/background_3_completed.json",
    )
    job = MemoryJob()
    error, charge = await outcome(research_call("openai", env), job)
    assert replay.site.paths == ["/responses", f"/responses/{job.id}", f"/responses/{job.id}"]
    assert (error.fault, counts(charge)) == ("invalid_reply", (15, 9, 0))


async def test_geminis_spans_and_links_are_passed_on(replay):
    env = replay("gemini/interaction_google_search.json")
    answer, charge = await outcome(research_call("gemini", env))
    assert answer.text.startswith("Here's a look at some notable AI developments")
    assert answer.leads[0].title == "marketingprofs.com"
    assert all("/grounding-api-redirect/" in lead.url for lead in answer.leads)
    assert all(said in answer.text for lead in answer.leads for said in lead.statements)
    assert (counts(charge), charge.usd) == ((151, 1222, 2), usd(0.084966))


async def test_geminis_text_is_taken_from_its_steps(replay):
    env = replay("gemini/interaction_structured_output.json")
    answer, charge = await outcome(research_call("gemini", env))
    assert (answer.text, answer.leads) == ('{"name":"John Doe","age":30}', [])
    assert counts(charge) == (8, 70, 0)


async def test_perplexity_states_its_own_cost_and_model(replay):
    env = replay("perplexity/agent_web_search.json")
    answer, charge = await outcome(research_call("perplexity", env))
    (first,) = [lead for lead in answer.leads if lead.url.endswith("/2026/Apr/29/llm/")]
    assert answer.model == "openai/gpt-5.6-luna"
    assert answer.leads[0].statements[0].startswith("The latest **llm 0.34** adds")
    assert first.published == date(2026, 4, 29)
    assert first.excerpts[0].startswith("I just released LLM 0.32a0")
    assert (counts(charge), charge.cached_tokens, charge.usd) == ((4661, 55, 1), 1780, 0.00414)


async def test_the_reply_that_ends_perplexitys_stream(replay, shared_data):
    """The adapter never streams, so it is given the whole reply that the last event holds."""
    stream = shared_data / "recordings" / "perplexity/agent_web_search_stream.sse"
    last = stream.read_text(encoding="utf-8").rpartition("data: ")[2]
    answer, charge = await outcome(
        research_call("perplexity", replay(json.loads(last)["response"]))
    )
    assert [lead.statements for lead in cited(answer)] == [["Paris is the capital of France."]]
    assert charge.usd == 0.00264
