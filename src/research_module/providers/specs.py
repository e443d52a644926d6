"""Model specs, and which model serves each role when the user does not say."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from research_module.contracts.config import ResearchModuleConfig
from research_module.contracts.errors import InputError
from research_module.contracts.settings import Role
from research_module.providers.accounts import has_key

EMBEDDED = "embedded"
MODEL_VENDORS = ("anthropic", "openai", "gemini")  # in order of preference

ROLE_SETTINGS: dict[Role, str] = {
    "scoper": "scoper_model",
    "compaction": "compaction_model",
    "angles": "aar_angle_gen_model",
    "critic": "aar_critic_model",
    "pre_researcher": "aar_pre_researcher_model",
    "composer": "aar_prompt_composer_model",
    "canary": "canary_model",
    "synthesis": "synthesis_model",
}
# The settings' defaults are Claude models. These are their equals at the other vendors.
_EQUALS = {
    "claude-opus-4-7": {"openai": "gpt-6.2-sol", "gemini": "gemini-4-hydrogen"},
    "claude-sonnet-4-6": {"openai": "gpt-6.1-terra", "gemini": "gemini-3.8-flash"},
    "claude-haiku-4-5": {"openai": "gpt-6-luna", "gemini": "gemini-3.8-flash"},
}
# Where no newer model has been named, the nearest other one serves.
SUCCESSORS = {
    "anthropic:claude-opus-4-7": "anthropic:claude-opus-5-5",
    "anthropic:claude-opus-5-5": "anthropic:claude-opus-5-6",
    "anthropic:claude-sonnet-4-6": "anthropic:claude-sonnet-5-5",
    "anthropic:claude-sonnet-5-5": "anthropic:claude-sonnet-5-6",
    "anthropic:claude-haiku-4-5": "anthropic:claude-haiku-5-5",
    "openai:gpt-6.2-sol": "openai:gpt-6.1-terra",
    "openai:gpt-6-luna": "openai:gpt-6.1-terra",
    "openai:gpt-6.1-terra": "openai:gpt-6.2-sol",
    "gemini:gemini-4-hydrogen": "gemini:gemini-3.8-flash",
    "gemini:gemini-3.8-flash": "gemini:gemini-flash-latest",
}
_BARE_IDS = {"anthropic": r"claude-", "openai": r"gpt-|o\d", "gemini": r"gemini-"}


class Spec(NamedTuple):
    vendor: str
    model: str

    def __str__(self) -> str:
        return f"{self.vendor}:{self.model}"


def parse_spec(text: str) -> Spec:
    """`vendor:ID`, or an id that only one vendor can have."""
    vendor, colon, model = (part.strip() for part in text.partition(":"))
    if model and vendor.lower() in (*MODEL_VENDORS, "compat", "cli"):
        return Spec(vendor.lower(), model)
    for owner, pattern in _BARE_IDS.items():
        if not colon and re.match(pattern, vendor):
            return Spec(owner, vendor)
    raise InputError(
        f"{text!r} does not name a model",
        "Use anthropic:ID, openai:ID, gemini:ID, compat:ID (Ollama or any OpenAI-compatible "
        f"server) or cli:NAME; or --model {EMBEDDED} to use none.",
    )


def role_specs(config: ResearchModuleConfig, env: Mapping[str, str]) -> dict[Role, Spec]:
    if config.model and config.model.strip().lower() == EMBEDDED:
        return {}
    if config.model:
        return dict.fromkeys(ROLE_SETTINGS, parse_spec(config.model))
    chosen = {role: spec for role in ROLE_SETTINGS if (spec := chosen_spec(role, config))}
    vendor = next((vendor for vendor in MODEL_VENDORS if has_key(vendor, env)), None)
    if vendor:
        return {role: chosen.get(role) or _default_spec(role, vendor) for role in ROLE_SETTINGS}
    if not chosen:
        return {}
    stand_by = chosen.get("synthesis") or next(iter(chosen.values()))
    return {role: chosen.get(role, stand_by) for role in ROLE_SETTINGS}


def chosen_spec(role: Role, config: ResearchModuleConfig) -> Spec | None:
    """None while the role's setting has its default."""
    value: str = getattr(config, ROLE_SETTINGS[role])
    return None if value == _default_id(role) else parse_spec(value)


def _default_spec(role: Role, vendor: str) -> Spec:
    claude = _default_id(role)
    return Spec(vendor, _EQUALS[claude].get(vendor, claude))


def _default_id(role: Role) -> str:
    return ResearchModuleConfig.model_fields[ROLE_SETTINGS[role]].default
