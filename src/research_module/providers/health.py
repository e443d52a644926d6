"""Checks of SDKs, keys and models that cost nothing."""

import asyncio
from collections.abc import Awaitable
from importlib.metadata import PackageNotFoundError, version

from pydantic import JsonValue

from research_module.contracts.errors import ServiceError
from research_module.contracts.health import Finding
from research_module.contracts.models import Model
from research_module.providers import anthropic_model, gemini_model, openai_model
from research_module.providers.accounts import Account
from research_module.providers.api_model import ApiModel
from research_module.providers.connections import request_json
from research_module.providers.failures import failure
from research_module.providers.perplexity import job_path
from research_module.providers.prices import ASSUMED, rates_for
from research_module.providers.tree import Tree
from research_module.providers.vendor_researcher import VendorResearcher

_SDK_MAJOR_VERSIONS = {"anthropic": "2", "openai": "3", "google-genai": "3"}
_DESCRIBE = {
    "anthropic": anthropic_model.describe_model,
    "openai": openai_model.describe_model,
    "gemini": gemini_model.describe_model,
}
_NO_SUCH_JOB = "resp_00000000-0000-0000-0000-000000000000"
_SECONDS = 20.0
_REINSTALL = "Reinstall research, or run `uv sync` in its checkout."


def check_sdks() -> list[Finding]:
    return [_check_sdk(package, major) for package, major in _SDK_MAJOR_VERSIONS.items()]


async def check_account(researcher: VendorResearcher) -> list[Finding]:
    """The key, and the models that the vendor researches with."""
    account = researcher.account
    try:
        await _in_time(account, _any_request(account, researcher.model_for("standard")))
    except ServiceError as error:
        if error.fault not in ("not_found", "unknown_model"):  # these come after the key passed
            return [_problem(account.vendor, error)]
    findings = [Finding(account.vendor, "ok", f"{account.key_variable} is accepted")]
    if account.vendor in ("anthropic", "openai"):  # the others' agents cannot be looked up
        fix = f"Set {account.vendor} under [researcher_models] in research.toml."
        for model in dict.fromkeys(map(researcher.model_for, ("canary", "standard"))):
            topic = f"{account.vendor} researcher {model}"
            findings.append(await _check_lifecycle(topic, account, model, fix, has_successor=False))
    return findings


async def check_model(model: Model) -> Finding:
    if not isinstance(model, ApiModel):
        return Finding(model.spec, "ok", "Its program is installed; its login was not checked")
    if model.account.vendor == "compat":
        return await _check_server(model)
    fix = "Choose another model with --model."
    if model.successor:
        fix = f"Runs fall back to {model.successor.spec}; set it in research.toml to use it now."
    found = await _check_lifecycle(
        model.spec, model.account, model.model_id, fix, has_successor=bool(model.successor)
    )
    if found.level == "ok" and rates_for(model.account, model.model_id, model.config) is None:
        detail = f"No price is known; ${ASSUMED.input:g} and ${ASSUMED.output:g} are assumed"
        fix = f'Add [prices."{model.model_id}"] to research.toml, with `input` and `output`.'
        return Finding(model.spec, "warn", f"{detail} for a million tokens in and out", fix)
    return found


def _check_sdk(package: str, major: str) -> Finding:
    topic = f"{package} SDK"
    try:
        installed = version(package)
    except PackageNotFoundError:
        return Finding(topic, "fail", "Not installed", _REINSTALL)
    if installed.partition(".")[0] != major:
        return Finding(topic, "warn", f"Version {installed}, where {major}.x is needed", _REINSTALL)
    return Finding(topic, "ok", f"Version {installed}")


async def _any_request(account: Account, model_id: str) -> JsonValue:
    if account.vendor == "perplexity":
        return await request_json(account, job_path(_NO_SUCH_JOB))
    return await _DESCRIBE[account.vendor](account, model_id)


async def _check_lifecycle(
    topic: str, account: Account, model_id: str, fix: str, *, has_successor: bool
) -> Finding:
    gone = Finding(topic, "warn" if has_successor else "fail", "Retired, or not known", fix)
    try:
        model = await _in_time(account, _DESCRIBE[account.vendor](account, model_id))
    except ServiceError as error:
        return gone if error.fault in ("not_found", "unknown_model") else _problem(topic, error)
    ends = (model["retires_at"].text or model["shutdown_date"].text)[:10]
    if model["lifecycle"].text == "retired":
        return gone
    if ends or model["lifecycle"].text == "deprecated":
        return Finding(topic, "warn", f"Retires on {ends}" if ends else "Deprecated", fix)
    return Finding(topic, "ok", "Available")


async def _check_server(model: ApiModel) -> Finding:
    try:
        listing = await _in_time(model.account, request_json(model.account, "/models"))
    except ServiceError as error:
        return _problem(model.spec, error)
    served = [entry["id"].text for entry in listing["data"]]
    if served and not {model.model_id, f"{model.model_id}:latest"} & set(served):
        detail = f"The server does not list it; it lists {', '.join(served[:8])}"
        return Finding(model.spec, "warn", detail, "Load the model, or name a listed one.")
    return Finding(model.spec, "ok", f"Served; prompts are kept to {model.context_tokens:,} tokens")


async def _in_time(account: Account, request: Awaitable[JsonValue]) -> Tree:
    try:
        return Tree(await asyncio.wait_for(request, _SECONDS))
    except TimeoutError:
        raise failure(account, "timeout", "did not answer in time") from None


def _problem(topic: str, error: ServiceError) -> Finding:
    passing = error.fault in ("rate_limit", "unavailable")
    return Finding(topic, "warn" if passing else "fail", error.cause, error.next_step)
