"""Picks who judges the claims that code alone cannot settle."""

from research_module.contracts.gate import Gate
from research_module.evidence.gate import CitationGate
from research_module.evidence.local_judge import LocalJudge
from research_module.evidence.verifiers import Verifiers
from research_module.neural.entailment import load_entailment
from research_module.wiring.services import Services


def build_gate(services: Services) -> Gate:
    """With verifiers when there is a model."""
    model, settings = services.models.get("critic"), services.settings
    if model is None:
        return build_code_gate(services)
    return CitationGate(Verifiers(model, votes=settings.votes, refutations=settings.refutations))


def build_code_gate(services: Services) -> Gate:
    """Makes no paid call."""
    settings = services.settings
    if services.models or not settings.local_models:
        return CitationGate()
    download = not settings.offline
    return CitationGate(
        LocalJudge(lambda show: load_entailment(download=download, on_progress=show))
    )
