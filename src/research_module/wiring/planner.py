"""Chooses the planner."""

from research_module.contracts.steps import Phase
from research_module.gather.holdings import Holdings
from research_module.phases.planner.panel import Panel
from research_module.phases.planner.phase import PlannerPhase
from research_module.phases.planner.planning import EmbeddedPlanner
from research_module.phases.planner.pre_research import PreResearcher
from research_module.wiring.depths import lensed_questions
from research_module.wiring.gathering import build_searcher
from research_module.wiring.services import Services


def build(services: Services) -> Phase:
    settings, models = services.settings, services.models
    holdings = Holdings(services.cache_dir)
    embedded = EmbeddedPlanner(holdings)
    if not models:
        return PlannerPhase(settings=settings, planner=embedded, at_a_limit=embedded)
    panel = Panel(
        angle_model=models["angles"],
        critic_model=models["critic"],
        composer_model=models["composer"],
        pre_research=PreResearcher(
            model=models["pre_researcher"], holdings=holdings, searcher=build_searcher(services)
        ),
        lensed=lensed_questions(settings),
        domain_notes=settings.domain_notes,
    )
    return PlannerPhase(settings=settings, planner=panel, at_a_limit=embedded)
