"""One small real call through each adapter: `uv run pytest -m live`. It spends a few cents.

Gemini Deep Research has no small call, so it runs only with RESEARCH_TEST_DEEP_RESEARCH=1.
RESEARCH_TEST_MODEL adds a `compat:` or `cli:` model.
"""

import os

import pytest

from research_module.contracts.config import ResearchModuleConfig
from research_module.contracts.models import ResearchRequest
from research_module.contracts.web import SearchRequest
from research_module.prompting.ask import Prompt, ask
from research_module.prompting.replies import Reply
from research_module.providers import catalog
from research_module.providers.accounts import has_key
from tests.support.callers import DirectCaller

pytestmark = pytest.mark.live
CONFIG = ResearchModuleConfig()
QUESTION = "What is the capital of Australia?"


class LiveCapital(Reply):
    city: str


def need_key(vendor):
    if not has_key(vendor, os.environ):
        pytest.skip(f"there is no key for {vendor}")


async def capital_by(spec):
    model = catalog.build_model(spec, CONFIG, os.environ)
    prompt = Prompt(system="Answer briefly.", material=["None."], task=QUESTION, shared=True)
    return (await ask(DirectCaller(), model, prompt, LiveCapital)).city


@pytest.mark.parametrize(
    "spec", ["anthropic:claude-haiku-4-5", "openai:gpt-6-luna", "gemini:gemini-3.8-flash"]
)
async def test_a_model_answers(spec):
    need_key(spec.partition(":")[0])
    assert "Canberra" in await capital_by(spec)


async def test_your_own_model_answers():
    if not (spec := os.environ.get("RESEARCH_TEST_MODEL")):
        pytest.skip("RESEARCH_TEST_MODEL names no model")
    assert "Canberra" in await capital_by(spec)


@pytest.mark.timeout(3700)
@pytest.mark.parametrize(
    ("vendor", "effort"),
    [
        ("anthropic", "canary"),
        ("openai", "canary"),
        ("gemini", "canary"),
        ("perplexity", "canary"),
        ("perplexity", "standard"),  # a background job
    ],
)
async def test_a_researcher_finds_sources(vendor, effort):
    need_key(vendor)
    if vendor == "gemini" and not os.environ.get("RESEARCH_TEST_DEEP_RESEARCH"):
        pytest.skip("it costs dollars; set RESEARCH_TEST_DEEP_RESEARCH=1")
    caller, researcher = DirectCaller(), catalog.build_researcher(vendor, CONFIG, os.environ)
    answer = await caller.call(researcher.research(ResearchRequest(prompt=QUESTION, effort=effort)))
    assert answer.leads
    assert 0 < caller.charges[0].usd <= caller.calls[0].ceiling_usd


async def test_perplexitys_search_finds_pages():
    need_key("perplexity")
    search = catalog.build_vendor_search("perplexity", CONFIG, os.environ)
    assert await DirectCaller().call(search.search(SearchRequest(query=QUESTION, limit=2)))
