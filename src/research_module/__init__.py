"""A deep-research engine that checks every statement against stored source text."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from research_module.api.audits import audit_report
    from research_module.api.inputs import ResearchModuleInput
    from research_module.api.missions import run_mission
    from research_module.api.module import ResearchModule, research
    from research_module.api.outputs import ResearchModuleOutput
    from research_module.contracts.config import ResearchModuleConfig

__all__ = [
    "ResearchModule",
    "ResearchModuleConfig",
    "ResearchModuleInput",
    "ResearchModuleOutput",
    "audit_report",
    "research",
    "run_mission",
]

_HOMES = {
    "ResearchModule": "api.module",
    "ResearchModuleConfig": "contracts.config",
    "ResearchModuleInput": "api.inputs",
    "ResearchModuleOutput": "api.outputs",
    "audit_report": "api.audits",
    "research": "api.module",
    "run_mission": "api.missions",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return list(__all__)
