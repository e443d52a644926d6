"""The phases of each kind of run. Each is built by the module of its name in this package."""

from importlib import import_module

from research_module.contracts.state import RunKind
from research_module.contracts.steps import Phase
from research_module.wiring.services import Services

PIPELINES: dict[RunKind, tuple[str, ...]] = {
    "research": ("scoper", "planner", "fanout", "synthesis"),
    "audit": ("audit",),
    "mission": ("mission",),
}


def build_phase(name: str, services: Services) -> Phase:
    return import_module(f"{__package__}.{name}").build(services)
