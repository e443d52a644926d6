"""The compat adapter against a real server, such as llama.cpp with a context of 8,192 tokens.

Run it with `RESEARCH_TEST_LLM_URL=http://127.0.0.1:8080/v1 uv run pytest -m slow`.
"""

import os
from typing import Literal

import pytest

from research_module.contracts.config import ResearchModuleConfig
from research_module.prompting.ask import Prompt, ask
from research_module.prompting.replies import Reply
from research_module.providers.catalog import build_model, check_vendors
from tests.support.callers import DirectCaller
from tests.support.vendors import model_call, outcome

pytestmark = pytest.mark.slow


class SkyColour(Reply):
    colour: Literal["blue", "green"]


@pytest.fixture
def config():
    if not (url := os.environ.get("RESEARCH_TEST_LLM_URL")):
        pytest.skip("RESEARCH_TEST_LLM_URL does not name a local model server")
    return ResearchModuleConfig(model="compat:local", compat_base_url=url)


async def test_the_server_keeps_to_the_schema_and_reports_usage(config):
    caller, prompt = DirectCaller(), Prompt(system="Be brief.", task="What colour is the sky?")
    await ask(caller, build_model(config.model, config, {}), prompt, SkyColour)
    (charge,) = caller.charges
    assert charge.input_tokens > charge.output_tokens > charge.usd == 0


async def test_a_prompt_over_the_context_is_too_large(config):
    error, _ = await outcome(model_call(config.model, {}, config, prompt="word " * 20_000))
    assert error.fault == "too_large"


async def test_doctor_finds_the_model(config):
    assert {finding.level for finding in await check_vendors(config, {})} == {"ok"}
