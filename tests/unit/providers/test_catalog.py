"""Choosing models and researchers. Nothing here is sent."""

import subprocess
import sys
from typing import get_args

import pytest

from research_module.contracts.config import ResearchModuleConfig as Config
from research_module.contracts.errors import InputError
from research_module.contracts.settings import Role
from research_module.providers import catalog
from tests.support.vendors import MODELS, model_call

LOCAL = "http://localhost:11434/v1"
KEYS = {f"{name}_API_KEY": "sk-key" for name in ("ANTHROPIC", "OPENAI", "GEMINI", "PERPLEXITY")}


@pytest.mark.parametrize(
    ("variable", "strong", "cheap"),
    [
        ("ANTHROPIC_API_KEY", "anthropic:claude-opus-4-7", "anthropic:claude-haiku-4-5"),
        ("OPENAI_API_KEY", "openai:gpt-6.2-sol", "openai:gpt-6-luna"),
        ("GOOGLE_API_KEY", "gemini:gemini-4-hydrogen", "gemini:gemini-3.8-flash"),
    ],
)
def test_any_single_key_serves_every_role(variable, strong, cheap):
    models = catalog.choose_models(Config(), {variable: "sk-key"})
    assert set(models) == set(get_args(Role.__value__))
    assert (models["synthesis"], models["canary"]) == (strong, cheap)


def test_a_run_is_embedded_without_a_key_or_when_asked():
    assert catalog.choose_models(Config(), {"OPENAI_API_KEY": " "}) == {}
    assert catalog.choose_models(Config(model="embedded"), KEYS) == {}


def test_one_model_wins_over_the_roles_settings():
    config = Config(model="compat:qwen3:8b", compat_base_url=LOCAL, scoper_model="gpt-6-luna")
    assert set(catalog.choose_models(config, KEYS).values()) == {"compat:qwen3:8b"}


def test_roles_can_mix_vendors():
    models = catalog.choose_models(Config(aar_critic_model="gpt-6-luna"), KEYS)
    assert (models["critic"], models["scoper"]) == ("openai:gpt-6-luna", MODELS[0])


def test_without_a_key_one_named_role_serves_the_rest():
    config = Config(synthesis_model="compat:q", compat_base_url=LOCAL)
    assert set(catalog.choose_models(config, {}).values()) == {"compat:q"}


@pytest.mark.parametrize(
    ("settings", "env", "fix"),
    [
        ({"model": "ollama:llama3"}, {}, "compat:ID"),
        ({"model": "openai:"}, KEYS, "openai:ID"),
        ({"model": "openai:gpt-6-luna"}, {}, "Export OPENAI_API_KEY"),
        ({}, {"OPENAI_API_KEY": "sk-“key”"}, "Copy the key again"),
        ({}, KEYS | {"ANTHROPIC_BASE_URL": "nowhere"}, "ANTHROPIC_BASE_URL"),
        ({"model": "compat:q"}, {}, "RESEARCH_COMPAT_BASE_URL"),
        ({"model": "compat:q", "compat_base_url": "https://llm.example/v1"}, {}, '[prices."q"]'),
        ({"model": "cli:other"}, {}, "[cli_commands]"),
        ({"model": "cli:mine", "cli_commands": {"mine": "a 'b"}}, {}, "unclosed quote"),
        ({"model": "cli:claude"}, {"PATH": ""}, "Install it"),
    ],
)
def test_a_wrong_choice_names_its_fix(settings, env, fix):
    with pytest.raises(InputError) as raised:
        catalog.choose_models(Config(**settings), env)
    assert fix in str(raised.value)


def test_context_is_small_on_loopback_until_the_user_says_otherwise():
    def context(spec, **settings):
        config = Config(compat_base_url=LOCAL, **settings)
        return catalog.build_model(spec, config, KEYS).context_tokens

    assert context("compat:q") == 8192
    assert {context(spec, context_tokens=20_000) for spec in MODELS} == {20_000}


def test_a_line_of_successors_never_comes_round_again():
    model = catalog.build_model("openai:gpt-6.2-sol", Config(), KEYS)
    assert (model.successor.spec, model.successor.successor) == ("openai:gpt-6.1-terra", None)


def test_researchers_follow_the_keys_the_switches_and_geminis_terms():
    def chosen(env, *requested, **settings):
        return catalog.choose_researchers(Config(**settings), env, requested)

    assert chosen({}) == ["search"]
    assert chosen(KEYS, enable_claude_dr=False) == ["perplexity", "openai", "search"]
    assert "gemini" in chosen(KEYS, gemini_terms_accepted=True)
    assert chosen(KEYS, "openai", "Perplexity", "openai") == ["perplexity", "openai"]
    assert catalog.vendor_searches(KEYS) == ["perplexity", "anthropic", "openai"]


@pytest.mark.parametrize(
    ("name", "env", "fix"),
    [
        ("bing", KEYS, "perplexity, anthropic"),
        ("openai", {}, "OPENAI_API_KEY"),
        ("gemini", KEYS, "RESEARCH_GEMINI_TERMS_ACCEPTED"),
        ("perplexity", KEYS, "enable_perplexity"),
    ],
)
def test_a_requested_researcher_that_cannot_run_is_an_error(name, env, fix):
    with pytest.raises(InputError, match=fix):
        catalog.choose_researchers(Config(enable_perplexity=False), env, [name])


def test_a_researchers_model_can_be_chosen():
    config = Config(researcher_models={"openai": "gpt-6.1-terra"}, canary_model="claude-opus-5-5")
    assert catalog.build_researcher("openai", config, KEYS).model_for("deep") == "gpt-6.1-terra"
    claude = catalog.build_researcher("anthropic", config, KEYS)
    assert claude.model_for("canary") == "claude-opus-5-5"


@pytest.mark.parametrize("spec", MODELS)
def test_a_request_does_not_depend_on_the_key_or_the_address(spec):
    def request(secret, port):
        urls = ("ANTHROPIC", "OPENAI", "GOOGLE_GEMINI", "RESEARCH_COMPAT")
        env = {f"{name}_BASE_URL": f"http://127.0.0.1:{port}" for name in urls}
        return model_call(spec, env | dict.fromkeys(KEYS, secret)).request

    assert request("one", 1) == request("two", 2)


def test_building_a_call_imports_no_sdk_and_a_local_model_needs_no_price_table(pytestconfig):
    script = f"""
import sys
from tests.support.vendors import *
env = {KEYS | {"RESEARCH_COMPAT_BASE_URL": LOCAL}!r}
model_call("compat:q", env)
assert "genai_prices" not in sys.modules
for spec in MODELS: model_call(spec, env).charge({{}})
for vendor in ("anthropic", "openai", "gemini", "perplexity"): research_call(vendor, env)
assert not {{"anthropic", "openai", "google.genai"}} & set(sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=pytestconfig.rootpath, check=False)
    assert done.returncode == 0
