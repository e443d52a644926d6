"""Chooses how a question is researched, for every phase that gathers evidence."""

from __future__ import annotations

from collections.abc import Callable
from datetime import date
from functools import cache
from typing import TYPE_CHECKING

from research_module.contracts.settings import RunSettings
from research_module.gather.gatherer import Gatherer, Web
from research_module.gather.holdings import Holdings
from research_module.gather.picking import ModelPicker, RankPicker
from research_module.gather.scouting import Effort, Scout
from research_module.wiring.services import Services

if TYPE_CHECKING:  # a run over files never loads the web's libraries
    from research_module.gather.recall import Recall
    from research_module.gather.web.reader import WebReader
    from research_module.gather.web.searcher import WebSearcher


def build_gatherer(services: Services) -> Gatherer:
    settings, model = services.settings, services.models.get("critic")
    picker = ModelPicker(model) if model else RankPicker(settings.words)
    return Gatherer(Holdings(services.cache_dir), picker, _web(services))


def build_searcher(services: Services) -> WebSearcher | None:
    if not services.searches:
        return None
    from research_module.gather.web.searcher import WebSearcher

    return WebSearcher(services.searches, services.settings)


def build_reader(services: Services) -> Callable[[date], WebReader] | None:
    """Built on first use: most runs over files never read a page."""
    if services.settings.offline:
        return None

    @cache
    def reader(today: date) -> WebReader:
        from research_module.gather.web.reader import WebReader

        assert services.fetcher is not None
        return WebReader(services.fetcher, services.scholar, services.settings, today)

    return reader


def build_recall(services: Services) -> Recall:
    from research_module.gather.recall import Recall
    from research_module.sources.fetch.guard import AddressGuard
    from research_module.wiring.vault import build_vault

    settings, config = services.settings, services.config
    guard = AddressGuard(config.allow_private_hosts)
    return Recall(vault=build_vault(config, settings.vault_slug), settings=settings, guard=guard)


def research_effort(settings: RunSettings) -> Effort:
    return "deep" if settings.depth == "ultra" else "standard"


def _web(services: Services) -> Web | None:
    settings, reader = services.settings, build_reader(services)
    if not (settings.web and reader):
        return None
    vendors = {researcher.name: researcher for researcher in services.researchers}
    scout = Scout(build_searcher(services), vendors, settings, research_effort(settings))
    return Web(scout, reader, build_recall(services))
