"""Chooses the fan-out's judgements, and the order in which researchers try the canary."""

from research_module.contracts.models import ResearchRequest
from research_module.contracts.settings import OWN_SEARCH
from research_module.contracts.steps import Phase
from research_module.phases.fanout.challenges import Challenge, Clashes, Overturn
from research_module.phases.fanout.loop import Judges
from research_module.phases.fanout.phase import FanoutPhase
from research_module.phases.fanout.reflecting import ModelReflector, embedded_reflector
from research_module.wiring import depths
from research_module.wiring.gathering import build_gatherer
from research_module.wiring.services import Services


def build(services: Services) -> Phase:
    may_spend = services.models or services.settings.web
    return FanoutPhase(
        settings=services.settings,
        gatherer=build_gatherer(services),
        judges=_judges(services),
        canaries=_cheapest_first(services),
        ceiling_usd=_ceiling_from_here(services) if may_spend else 0.0,
    )


def _judges(services: Services) -> Judges:
    settings, model = services.settings, services.models.get("angles")
    limit = depths.challenge_questions(settings)
    challenges: list[Challenge] = [Clashes(limit)] if limit else []
    if model and limit:
        challenges.append(Overturn(model=model, limit=limit, web=settings.web))
    quotes = depths.quotes_per_question(settings)
    return Judges(
        reflector=ModelReflector(model, quotes) if model else embedded_reflector,
        in_trouble=embedded_reflector,
        challenges=challenges,
    )


def _cheapest_first(services: Services) -> list[str]:
    probe = ResearchRequest(prompt=services.settings.topic, effort="canary")
    vendors = sorted(services.researchers, key=lambda vendor: vendor.research(probe).ceiling_usd)
    return [*(vendor.name for vendor in vendors), *([OWN_SEARCH] if services.searches else [])]


def _ceiling_from_here(services: Services) -> float:
    from research_module.wiring.estimate import estimate  # it imports every phase

    ahead = (entry for entry in estimate(services) if entry.phase in ("fanout", "synthesis"))
    return sum(entry.ceiling_usd for entry in ahead)
