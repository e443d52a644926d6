"""The outside services of one phase process, built on first use."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Protocol

from research_module.contracts.models import Model, Researcher
from research_module.contracts.settings import Role, RunSettings
from research_module.contracts.web import Fetcher, Scholar, Search


class Services(Protocol):
    settings: RunSettings
    cache_dir: Path
    workspace: Path
    models: Mapping[Role, Model]  # empty when everything is embedded
    researchers: Sequence[Researcher]  # vendors only
    searches: Sequence[Search]  # empty unless settings.web
    fetcher: Fetcher | None  # None with --offline
    scholar: Scholar | None  # None in a local-only run
