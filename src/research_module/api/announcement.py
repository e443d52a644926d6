"""A run's first line: what is in use, and where documents will be sent."""

from pathlib import Path
from urllib.parse import urlsplit

from research_module.contracts.config import ResearchModuleConfig
from research_module.contracts.layout import SETTINGS
from research_module.contracts.settings import OWN_SEARCH, RunSettings
from research_module.engine import envelopes
from research_module.wiring.services import stays_local

_COMPANIES = {"anthropic": "Anthropic", "openai": "OpenAI", "gemini": "Google"}


def announce_run(root: Path, config: ResearchModuleConfig) -> str:
    return announce(envelopes.load(root, SETTINGS), config)


def announce(settings: RunSettings, config: ResearchModuleConfig) -> str:
    specs = list(dict.fromkeys(settings.models.values()))
    parts = [f"Using {', '.join(specs) or 'the embedded engine (no language model)'}"]
    if vendors := [name for name in settings.researchers if name != OWN_SEARCH]:
        parts.append(f"researchers: {', '.join(vendors)}")
    if settings.searches:
        parts.append(f"web search: {', '.join(settings.searches)}")
    receivers = dict.fromkeys(_receiver(s, config) for s in specs if not stays_local(s, config))
    parts.append(
        f"passages of your documents are sent to {' and '.join(receivers)}"
        if receivers
        else "your documents stay on this machine"
    )
    return "; ".join(parts) + "."


def _receiver(spec: str, config: ResearchModuleConfig) -> str:
    vendor, _, name = spec.partition(":")
    if vendor == "cli":
        return f"the service behind the {name} command"
    return _COMPANIES.get(vendor) or urlsplit(config.compat_base_url or "").hostname or vendor
