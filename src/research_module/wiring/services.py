"""The outside services of one phase process, built on first use."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from urllib.parse import urlsplit

from research_module.contracts.config import ResearchModuleConfig
from research_module.contracts.models import Model, Researcher
from research_module.contracts.settings import OWN_SEARCH, Role, RunSettings
from research_module.contracts.web import Fetcher, Scholar, Search

_LOOPBACK = ("localhost", "127.0.0.1", "::1")


def cache_folder(config: ResearchModuleConfig, env: Mapping[str, str]) -> Path:
    default = Path(env.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "research"
    return config.cache_dir or default


def stays_local(spec: str, config: ResearchModuleConfig) -> bool:
    host = urlsplit(config.compat_base_url or "").hostname
    return spec.startswith("compat:") and host in _LOOPBACK


class Services:
    def __init__(
        self, settings: RunSettings, config: ResearchModuleConfig, env: Mapping[str, str]
    ) -> None:
        self.settings = settings
        self.config = config
        self.env = env
        self.workspace = config.workspace
        self.cache_dir = cache_folder(config, env)

    @cached_property
    def models(self) -> Mapping[Role, Model]:
        """Empty when everything is embedded."""
        if not self.settings.models:
            return {}
        from research_module.providers.catalog import build_model

        specs = self.settings.models
        built = {spec: build_model(spec, self.config, self.env) for spec in set(specs.values())}
        return {role: built[spec] for role, spec in specs.items()}

    @cached_property
    def researchers(self) -> Sequence[Researcher]:
        """Vendors only."""
        names = [name for name in self.settings.researchers if name != OWN_SEARCH]
        if not names:
            return []
        from research_module.providers.catalog import build_researcher

        return [build_researcher(name, self.config, self.env) for name in names]

    @cached_property
    def searches(self) -> Sequence[Search]:
        """Empty unless the run searches the web."""
        return [self._build_search(name) for name in self.settings.searches]

    @cached_property
    def fetcher(self) -> Fetcher | None:
        if self.settings.offline:
            return None
        from research_module.sources.fetch.fetcher import HttpFetcher

        trusted = self.settings.urls if self.config.trust_named_hosts else []
        named = [host for url in trusted if (host := urlsplit(url).hostname)]
        return HttpFetcher([*self.config.allow_private_hosts, *named], self.config.contact_email)

    @cached_property
    def scholar(self) -> Scholar | None:
        """None in a local-only run, which must not tell anyone what its files cite."""
        if self.settings.offline or not (self.settings.web or self.settings.urls):
            return None
        from research_module.sources.scholar.lookups import build_scholar

        return build_scholar(self.config, self.env)

    def _build_search(self, name: str) -> Search:
        from research_module.sources.search.catalog import VENDOR_SEARCHES, build_search

        if name in VENDOR_SEARCHES:
            from research_module.providers.catalog import build_vendor_search

            return build_vendor_search(name, self.config, self.env)
        return build_search(name, self.config, self.env)
