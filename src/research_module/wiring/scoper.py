"""Chooses the Scoper."""

from research_module.contracts.steps import Phase
from research_module.phases.scoper import embedded
from research_module.phases.scoper.challenger import Challenger
from research_module.phases.scoper.intake import Intake
from research_module.phases.scoper.phase import ScoperPhase
from research_module.wiring.gathering import build_reader, build_recall, build_searcher
from research_module.wiring.services import Services


def build(services: Services) -> Phase:
    settings = services.settings
    intake = Intake(
        settings=settings,
        workspace=services.workspace,
        cache_dir=services.cache_dir,
        reader=build_reader(services),
        recall=build_recall(services) if settings.web or settings.urls else None,
    )
    if settings.offline_scoper or not services.models:
        return ScoperPhase(settings, intake, embedded.scope)
    challenger = Challenger(
        model=services.models["scoper"],
        compaction_model=services.models["compaction"],
        intake=intake,
        searcher=build_searcher(services),
    )
    return ScoperPhase(settings, intake, challenger)
