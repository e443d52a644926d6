"""What the packs read with."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Protocol

from research_module.contracts.calls import Call
from research_module.contracts.web import Fetched, Fetcher, Search


class Browser(Protocol):
    def render(self, url: str) -> Call[Fetched]:
        """The page's HTML once its scripts have run."""
        ...


@dataclass(frozen=True, kw_only=True)
class Tools:
    fetcher: Fetcher
    today: date
    folder: Path  # what a relative path is relative to
    searches: Sequence[Search] = ()
    endpoints: Mapping[str, str] = field(default_factory=dict[str, str])
    contact_email: str | None = None
    browser: Browser | None = None
