"""Prices, ceilings and shrinking. Nothing here is sent."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from research_module.contracts.config import ResearchModuleConfig as Config
from research_module.providers.accounts import compat_account, vendor_account
from research_module.providers.prices import Usage, rates_for
from tests.support.vendors import MODELS, model_call, research_call, usd

KEYS = {f"{name}_API_KEY": "sk-key" for name in ("ANTHROPIC", "OPENAI", "GEMINI", "PERPLEXITY")}


def cost(spec, prices=None, **used):
    vendor, _, model = spec.partition(":")
    rates = rates_for(vendor_account(vendor, KEYS), model, Config(prices=prices or {}))
    return rates.charge(Usage(**used)).usd


def test_cache_reads_writes_and_searches_have_their_own_rates():
    used = {"input": 3000, "cached": 1000, "cache_written": 1000, "output": 100, "searches": 2}
    assert cost(MODELS[0], **used) == usd(0.005 + 0.0005 + 0.00625 + 0.0025 + 0.02)


def test_a_long_prompt_moves_the_whole_call_to_the_dearer_rates():
    assert cost("openai:gpt-6.2-sol", input=272_000, output=1000) == usd(0.544 + 0.01)
    assert cost("openai:gpt-6.2-sol", input=300_000, output=1000) == usd(1.2 + 0.015)


def test_a_users_price_replaces_only_the_figures_it_gives():
    prices = {"claude-opus-4-7": {"output": 1}}
    assert cost(MODELS[0], prices, input=1000, output=1000) == usd(0.005 + 0.001)


def test_an_unknown_model_is_dearer_than_any_default():
    reply = {"usage": {"input_tokens": 1000, "output_tokens": 1000}}
    unknown, known = (model_call(spec, KEYS) for spec in ("claude-next", MODELS[0]))
    assert unknown.charge(reply).usd > known.charge(reply).usd > 0
    assert known.charge({}) is None


def test_a_compatible_server_is_priced_by_its_address():
    def rates(url, model, **settings):
        config = Config(compat_base_url=url, **settings)
        return rates_for(compat_account(config, {}), model, config)

    assert rates("http://[::1]:8080/v1", "gpt-6.2-sol").output == 0
    assert rates("http://localhost/v1", "q", prices={"q": {"output": 3}}).output == 3
    assert rates("https://api.deepseek.com", "deepseek-chat").output > 0
    assert rates("https://llm.example/v1", "gpt-6.2-sol") is None


@given(st.sampled_from(MODELS[:3]), st.data())
def test_no_use_of_the_cache_costs_more_than_the_ceiling(spec, data):
    vendor, _, model = spec.partition(":")
    rates = rates_for(vendor_account(vendor, KEYS), model, Config())
    most = Usage(input=data.draw(st.integers(0, 10**6)), output=data.draw(st.integers(0, 10**5)))
    read = data.draw(st.integers(0, most.input))
    cached = data.draw(st.integers(0, read))
    written = data.draw(st.integers(0, read - cached))
    used = Usage(input=read, cached=cached, cache_written=written, output=most.output)
    assert rates.charge(used).usd <= rates.ceiling(most) + 1e-12


@given(st.sampled_from(MODELS[:3]), st.floats(0, 1))
def test_a_shrunk_call_fits_or_is_not_worth_making(spec, share):
    call = model_call(spec, KEYS, max_output_tokens=4000)
    smaller = call.shrink(call.ceiling_usd * share)
    assert smaller.ceiling_usd <= call.ceiling_usd * share + 1e-9 if smaller else share < 0.7


@pytest.mark.parametrize("vendor", ["anthropic", "openai", "perplexity"])
def test_research_shrinks_by_doing_less(vendor):
    deep = research_call(vendor, KEYS, effort="deep")
    assert deep.shrink(deep.ceiling_usd * 0.9).request == research_call(vendor, KEYS).request
    assert deep.shrink(0.001) is None


def test_only_models_that_think_are_given_room_for_it():
    older, newer = (model_call(spec, KEYS) for spec in ("claude-opus-4-7", "claude-opus-5-5"))
    assert older.request["max_tokens"] == 500 < newer.request["max_tokens"]
