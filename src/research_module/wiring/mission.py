"""Builds a mission's run."""

from datetime import date
from pathlib import Path

from research_module.contracts.steps import Phase
from research_module.missions.packs.browser import find_browser
from research_module.missions.packs.tools import Tools
from research_module.missions.phase import MissionPhase
from research_module.wiring.services import Services


def build(services: Services) -> Phase:
    fetcher, config = services.fetcher, services.config
    assert fetcher, "a mission is never offline"

    def tools_for(folder: Path, today: date) -> Tools:
        return Tools(
            fetcher=fetcher,
            today=today,
            folder=folder,
            searches=services.searches,
            endpoints=config.endpoints,
            contact_email=config.contact_email,
            browser=find_browser(fetcher),
        )

    return MissionPhase(tools_for, services.models.get("synthesis"))
