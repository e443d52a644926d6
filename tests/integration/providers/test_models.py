"""The model adapters against the stand-in. Every reply here is synthetic."""

import pytest

from research_module.contracts.config import ResearchModuleConfig
from research_module.prompting.ask import Prompt, ask
from research_module.providers.catalog import build_model
from tests.stand_in.server import VENDORS
from tests.support.callers import DirectCaller
from tests.support.sites import closed_port_url
from tests.support.vendors import MODELS, SampleReply, model_call, outcome, usd

PAID = MODELS[:3]
PROMPT = Prompt(system="You are careful.", task="Name an item.")


@pytest.fixture
def env(stand_in):
    return stand_in.env(*VENDORS)


@pytest.mark.parametrize("spec", MODELS)
async def test_a_schema_with_bounds_and_defaults_is_accepted(stand_in, env, spec):
    stand_in.fail("think")
    caller = DirectCaller()
    reply = await ask(caller, build_model(spec, ResearchModuleConfig(), env), PROMPT, SampleReply)
    assert len(reply.items) == 2
    assert caller.charges[0].usd <= caller.calls[0].ceiling_usd
    assert (caller.charges[0].usd > 0) == (spec in PAID)


@pytest.mark.parametrize("spec", MODELS)
@pytest.mark.parametrize(
    ("kind", "fault", "maybe_billed"),
    [
        ("auth", "auth", False),
        ("quota", "quota", False),
        ("rate_limit", "rate_limit", False),
        ("server_error", "unavailable", False),
        ("overloaded", "unavailable", False),
        ("too_large", "too_large", False),
        ("unknown_model", "unknown_model", False),
        ("cut", "unavailable", True),
        ("bad_json", "unavailable", True),
        ("truncated", "truncated", False),
        ("refusal", "refused", False),
    ],
)
async def test_each_failure_is_named_after_one_request(
    stand_in, env, spec, kind, fault, maybe_billed
):
    stand_in.fail(kind, retry_after=7)
    error, _ = await outcome(model_call(spec, env | {"RESEARCH_COMPAT_API_KEY": "sk-stand-in"}))
    assert (error.fault, error.maybe_billed) == (fault, maybe_billed)
    assert error.retry_after == (7 if kind == "rate_limit" else None)
    assert "sk-stand-in" not in str(error)
    assert ("_API_KEY" in error.next_step) == (kind in ("auth", "quota"))
    assert len(stand_in.requests) == 1


@pytest.mark.parametrize("spec", MODELS[:2])
async def test_a_stream_that_ends_early_is_a_failure(stand_in, env, spec):
    stand_in.fail("early_end")
    error, _ = await outcome(model_call(spec, env))
    assert error.retryable and error.maybe_billed


@pytest.mark.parametrize("spec", MODELS[:2])
async def test_an_error_inside_a_stream_keeps_its_cause(stand_in, env, spec):
    stand_in.fail("error_event")
    error, _ = await outcome(model_call(spec, env))
    assert (error.fault, error.retryable) == ("too_large", False)
    assert "The prompt is too long" in error.cause


@pytest.mark.parametrize("spec", MODELS)
async def test_a_server_that_is_down_costs_nothing(env, spec):
    down = {name: closed_port_url() for name in env if name.endswith("BASE_URL")}
    error, _ = await outcome(model_call(spec, env | down))
    assert (error.fault, error.maybe_billed) == ("unreachable", False)
    assert "BASE_URL" in error.next_step


@pytest.mark.parametrize("spec", PAID)
async def test_a_shared_prefix_is_cheaper_the_second_time(env, spec):
    shared = "The same long material. " * 500
    _, first = await outcome(model_call(spec, env, shared=shared, prompt="One."))
    _, second = await outcome(model_call(spec, env, shared=shared, prompt="Two."))
    assert first.cached_tokens == 0 < second.cached_tokens
    assert second.usd < first.usd / 2


@pytest.mark.parametrize("spec", PAID)
async def test_a_retired_default_falls_to_its_successor(stand_in, env, spec):
    stand_in.set(retired=[spec.partition(":")[2]])
    caller, model = DirectCaller(), build_model(spec, ResearchModuleConfig(), env)
    await ask(caller, model, PROMPT, SampleReply)
    assert caller.warnings == [f"{spec} is not available; using {model.successor.spec}"]


@pytest.mark.parametrize("spec", [*MODELS[:2], "compat:stand-in"])
async def test_the_stand_in_can_charge_a_fixed_cost(stand_in, env, spec):
    stand_in.set(cost_usd=0.4)
    _, charge = await outcome(model_call(spec, env))
    assert charge.usd == usd(0.4)


async def test_a_server_without_json_schema_is_asked_for_it_only_once(stand_in, env):
    stand_in.set(json_schema=False)
    model = build_model("compat:stand-in", ResearchModuleConfig(), env)
    for _ in range(2):
        await ask(DirectCaller(), model, PROMPT, SampleReply)
    formats = [request.body["response_format"]["type"] for request in stand_in.requests]
    assert formats == ["json_schema", "json_object", "json_object"]


async def test_another_server_never_sees_the_openai_key(stand_in, env):
    await outcome(model_call("compat:stand-in", env))
    await outcome(model_call("compat:stand-in", env | {"RESEARCH_COMPAT_API_KEY": "own"}))
    assert [request.key for request in stand_in.requests] == ["", "own"]
