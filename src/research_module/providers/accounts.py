"""Where each vendor is reached, and with which key."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from ipaddress import ip_address
from typing import NamedTuple

from research_module.contracts.config import ResearchModuleConfig
from research_module.contracts.errors import InputError
from research_module.sources.fetch.urls import host_of


class Vendor(NamedTuple):
    title: str
    key_variables: tuple[str, ...]  # the first that is set wins
    url_variable: str
    default_url: str


VENDORS = {
    "anthropic": Vendor(
        "Anthropic", ("ANTHROPIC_API_KEY",), "ANTHROPIC_BASE_URL", "https://api.anthropic.com"
    ),
    "openai": Vendor("OpenAI", ("OPENAI_API_KEY",), "OPENAI_BASE_URL", "https://api.openai.com/v1"),
    "gemini": Vendor(
        "Gemini",
        ("GOOGLE_API_KEY", "GEMINI_API_KEY"),
        "GOOGLE_GEMINI_BASE_URL",
        "https://generativelanguage.googleapis.com",
    ),
    "perplexity": Vendor(
        "Perplexity", ("PERPLEXITY_API_KEY",), "PERPLEXITY_BASE_URL", "https://api.perplexity.ai"
    ),
}


@dataclass(frozen=True)
class Account:
    vendor: str
    title: str
    key_variable: str
    url_variable: str
    base_url: str = field(repr=False)
    key: str = field(repr=False)

    def __post_init__(self) -> None:
        if not self.host:
            raise InputError(
                f"{self.url_variable} is not an http or https address",
                "Give it in full, such as http://localhost:11434/v1.",
            )
        if not (self.key.isascii() and self.key.isprintable()):
            raise InputError(
                f"{self.key_variable} holds a character that no key has", "Copy the key again."
            )

    @property
    def host(self) -> str:
        return host_of(self.base_url)

    @property
    def is_loopback(self) -> bool:
        try:
            return ip_address(self.host.strip("[]")).is_loopback
        except ValueError:
            return self.host == "localhost"


def has_key(vendor: str, env: Mapping[str, str]) -> bool:
    return bool(env.get(key_variable(vendor, env), "").strip())


def key_variable(vendor: str, env: Mapping[str, str]) -> str:
    names = VENDORS[vendor].key_variables
    return next((name for name in names if env.get(name, "").strip()), names[-1])


def vendor_account(vendor: str, env: Mapping[str, str]) -> Account:
    facts, variable = VENDORS[vendor], key_variable(vendor, env)
    if not has_key(vendor, env):
        raise InputError(
            f"{facts.title} needs a key, and {variable} is not set",
            f"Export {variable}, or put it in .env.local.",
        )
    url = env.get(facts.url_variable, "").strip() or facts.default_url
    key = env[variable].strip()
    return Account(vendor, facts.title, variable, facts.url_variable, url.rstrip("/"), key)


def compat_account(config: ResearchModuleConfig, env: Mapping[str, str]) -> Account:
    """It has a key of its own, so that the user's OpenAI key never goes to another server."""
    url_variable, variable = "RESEARCH_COMPAT_BASE_URL", "RESEARCH_COMPAT_API_KEY"
    url = (config.compat_base_url or env.get(url_variable, "")).strip()
    if not url:
        raise InputError(
            "A compat: model needs the address of its server",
            f"Set {url_variable}, such as http://localhost:11434/v1 for Ollama.",
        )
    key = env.get(variable, "").strip()
    return Account("compat", "The model server", variable, url_variable, url.rstrip("/"), key)
