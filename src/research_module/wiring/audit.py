"""Builds the audit of someone's report."""

from research_module.audit.phase import Audit
from research_module.contracts.steps import Phase
from research_module.wiring.gate import build_gate
from research_module.wiring.services import Services


def build(services: Services) -> Phase:
    return Audit(services.settings, build_gate(services), services.fetcher, services.scholar)
