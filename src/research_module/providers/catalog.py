"""Chooses and builds models, researchers and vendor searches. No SDK is imported until needed."""

import asyncio
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from importlib import import_module

from research_module.contracts.config import ResearchModuleConfig
from research_module.contracts.errors import InputError
from research_module.contracts.health import Finding
from research_module.contracts.models import Model
from research_module.contracts.settings import OWN_SEARCH, Role
from research_module.contracts.web import Search
from research_module.providers import anthropic_model, gemini_model, openai_model
from research_module.providers.accounts import compat_account, has_key, key_variable, vendor_account
from research_module.providers.anthropic_model import AnthropicModel
from research_module.providers.anthropic_research import AnthropicResearcher
from research_module.providers.cli_model import CliModel
from research_module.providers.compat_model import CompatModel
from research_module.providers.connections import make_ahead
from research_module.providers.gemini_model import GeminiModel
from research_module.providers.gemini_research import GeminiResearcher
from research_module.providers.health import check_account, check_model, check_sdks
from research_module.providers.model_search import ModelSearch
from research_module.providers.openai_model import OpenAiModel
from research_module.providers.openai_research import OpenAiResearcher
from research_module.providers.perplexity import PerplexityResearcher, PerplexitySearch
from research_module.providers.specs import SUCCESSORS, parse_spec, role_specs
from research_module.providers.vendor_researcher import VendorResearcher

_MODELS = {"anthropic": AnthropicModel, "openai": OpenAiModel, "gemini": GeminiModel}
# The cheapest first, with the setting that turns each off.
_RESEARCHERS = {
    "perplexity": (PerplexityResearcher, "enable_perplexity"),
    "anthropic": (AnthropicResearcher, "enable_claude_dr"),
    "openai": (OpenAiResearcher, "enable_openai_dr"),
    "gemini": (GeminiResearcher, "enable_gemini_dr"),
}
_SEARCHES = ("perplexity", "anthropic", "openai")
_CLIENTS = {
    "anthropic": anthropic_model.new_client,
    "openai": openai_model.new_client,
    "gemini": gemini_model.Connection,
}
_HTTP, _PRICES = "research_module.sources.fetch.network", "genai_prices.data"
# What the SDKs and httpx import only when they first connect.
_CONNECTING = ("httpcore2", "anyio._backends._asyncio", "encodings.idna")
_IMPORTS = {
    "anthropic": ("anthropic", "anthropic.resources.messages.messages", _PRICES),
    "openai": ("openai", _PRICES),
    "gemini": ("google.genai", _PRICES),
    "perplexity": (_HTTP,),
    "compat": (_HTTP,),
}


def choose_models(config: ResearchModuleConfig, env: Mapping[str, str]) -> dict[Role, str]:
    """A spec for every role, or none at all when the run is embedded."""
    specs: dict[Role, str] = {role: str(spec) for role, spec in role_specs(config, env).items()}
    for spec in dict.fromkeys(specs.values()):
        build_model(spec, config, env)  # so that what is missing is reported before a run starts
    return specs


def choose_researchers(
    config: ResearchModuleConfig, env: Mapping[str, str], requested: Sequence[str]
) -> list[str]:
    """The vendors, cheapest first, and then our own search-and-read."""
    if not requested:
        usable = [n for n in _RESEARCHERS if has_key(n, env) and not _objection(n, config)]
        return choose_researchers(config, env, [*usable, OWN_SEARCH])
    names = [name.strip().lower() for name in requested]
    for name in names:
        if name != OWN_SEARCH:
            build_researcher(name, config, env)
            if objection := _objection(name, config):
                raise objection
    return [name for name in (*_RESEARCHERS, OWN_SEARCH) if name in names]


def vendor_searches(env: Mapping[str, str]) -> list[str]:
    """Those that have a key, the best first."""
    return [name for name in _SEARCHES if has_key(name, env)]


def build_model(spec: str, config: ResearchModuleConfig, env: Mapping[str, str]) -> Model:
    vendor, model_id = parse_spec(spec)
    if vendor == "cli":
        return CliModel(model_id, config, env)
    if vendor == "compat":
        return CompatModel(compat_account(config, env), model_id, config)
    line = [f"{vendor}:{model_id}"]
    while (following := SUCCESSORS.get(line[-1])) and following not in line:
        line.append(following)
    account, successor = vendor_account(vendor, env), None
    for later in reversed(line[1:]):
        successor = _MODELS[vendor](account, parse_spec(later).model, config, successor)
    return _MODELS[vendor](account, model_id, config, successor)


def build_researcher(
    name: str, config: ResearchModuleConfig, env: Mapping[str, str]
) -> VendorResearcher:
    if name not in _RESEARCHERS:
        raise InputError(
            f"There is no provider called {name!r}",
            f"Give --provider one of: {', '.join([*_RESEARCHERS, OWN_SEARCH])}.",
        )
    return _RESEARCHERS[name][0](vendor_account(name, env), config)


def build_vendor_search(name: str, config: ResearchModuleConfig, env: Mapping[str, str]) -> Search:
    if name not in _SEARCHES:
        raise InputError(f"{name} has no search", f"Use one of: {', '.join(_SEARCHES)}.")
    if name == "perplexity":
        return PerplexitySearch(vendor_account(name, env), config)
    return ModelSearch(build_researcher(name, config, env))


def preload(specs_and_names: Iterable[str]) -> None:
    """Imports what these models and vendors will need, while there is nothing else to do."""
    for name in specs_and_names:
        for module in (*_IMPORTS.get(name.partition(":")[0], ()), *_CONNECTING):
            with suppress(ImportError):  # the first call reports it
                import_module(module)


def make_clients(specs_and_names: Sequence[str], env: Mapping[str, str]) -> None:
    preload(specs_and_names)
    for vendor in {name.partition(":")[0] for name in specs_and_names} & _CLIENTS.keys():
        make_ahead(vendor_account(vendor, env), _CLIENTS[vendor])
    if "gemini" in specs_and_names:  # the researcher
        import_module("google.genai._gaos.interactions")


async def check_vendors(config: ResearchModuleConfig, env: Mapping[str, str]) -> list[Finding]:
    """For `research doctor`. Every request that it makes is free."""
    findings = check_sdks()
    try:
        specs = list(dict.fromkeys(choose_models(config, env).values()))
    except InputError as error:
        specs = []
        findings.append(Finding("models", "fail", error.cause, error.next_step))
    accounts = await asyncio.gather(*(_check_vendor(name, config, env) for name in _RESEARCHERS))
    refused = {finding.topic for found in accounts for finding in found if finding.level == "fail"}
    working = [spec for spec in specs if parse_spec(spec).vendor not in refused]
    models = await asyncio.gather(*(check_model(build_model(s, config, env)) for s in working))
    return [*findings, *(finding for found in accounts for finding in found), *models]


async def _check_vendor(
    name: str, config: ResearchModuleConfig, env: Mapping[str, str]
) -> list[Finding]:
    if not has_key(name, env):
        return [Finding(name, "ok", f"Not in use: {key_variable(name, env)} is not set")]
    try:
        findings = await check_account(build_researcher(name, config, env))
    except InputError as error:
        return [Finding(name, "fail", error.cause, error.next_step)]
    if objection := _objection(name, config):
        findings.append(Finding(f"{name} researcher", "ok", objection.cause, objection.next_step))
    return findings


def _objection(name: str, config: ResearchModuleConfig) -> InputError | None:
    setting = _RESEARCHERS[name][1]
    if not getattr(config, setting):
        return InputError(f"The researcher {name} is turned off", f"Set {setting} to true.")
    if name == "gemini" and not config.gemini_terms_accepted:
        return InputError(
            "Gemini Deep Research is off, because Google's terms restrict the use of its links",
            "Read docs/models.md, and set RESEARCH_GEMINI_TERMS_ACCEPTED=true if they allow yours.",
        )
    return None
