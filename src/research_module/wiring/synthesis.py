"""Chooses the judgements of synthesis, and the stages that a depth runs."""

from dataclasses import replace

from research_module.contracts.models import Model
from research_module.contracts.settings import RunSettings
from research_module.contracts.steps import Phase
from research_module.phases.synthesis.claims import Proposer, quote_evidence
from research_module.phases.synthesis.deposit import Deposit
from research_module.phases.synthesis.desk import Stage, pipeline, side_by_side
from research_module.phases.synthesis.drafting import Drafting, quote_the_sources
from research_module.phases.synthesis.examiner import Examiner, no_repair
from research_module.phases.synthesis.final_check import FinalCheck
from research_module.phases.synthesis.outline import Outlining, follow_the_plan
from research_module.phases.synthesis.publishing import publish
from research_module.phases.synthesis.studio.claimer import ModelClaimer
from research_module.phases.synthesis.studio.gap_search import GapSearch
from research_module.phases.synthesis.studio.outliner import ModelOutliner
from research_module.phases.synthesis.studio.repairer import ModelRepairer
from research_module.phases.synthesis.studio.review import Review
from research_module.phases.synthesis.studio.viewpoints import Viewpoints
from research_module.phases.synthesis.studio.writer import ModelWriter
from research_module.phases.synthesis.verification import Verification
from research_module.wiring.gate import build_code_gate, build_gate
from research_module.wiring.gathering import build_gatherer
from research_module.wiring.services import Services
from research_module.wiring.vault import build_vault

_WORDS_PER_CLAIM = 25


def build(services: Services) -> Phase:
    model = services.models.get("synthesis")
    repair = ModelRepairer(model) if model else no_repair
    examiner = Examiner(build_gate(services), build_code_gate(services), repair)
    stages = _with_model(services, examiner, model) if model else _embedded(services, examiner)
    deposit = Deposit(build_vault(services.config, services.settings.vault_slug))
    closing = [FinalCheck(examiner, services.scholar), publish, deposit]
    return pipeline(services.settings, [*stages, *closing])


def _embedded(services: Services, examiner: Examiner) -> list[Stage]:
    # Checking a quote is free, so only the user sets a cap.
    proposer = Proposer(quote_evidence, services.settings.max_claims)
    return [
        Verification(proposer, examiner, services.scholar),
        Outlining(follow_the_plan),
        Drafting(quote_the_sources),
    ]


def _with_model(services: Services, examiner: Examiner, model: Model) -> list[Stage]:
    settings, depth = services.settings, services.settings.depth
    usual = usual_claims(settings)
    claimer = ModelClaimer(model, max(usual, settings.max_claims or 0))
    proposer = Proposer(claimer, settings.max_claims or usual)
    verification = Verification(proposer, examiner, services.scholar)
    drafting = Drafting(ModelWriter(model))
    if depth == "low":
        return [verification, Outlining(follow_the_plan), drafting]
    outlining = Outlining(ModelOutliner(model, chapters=depth == "ultra"))
    # What fills a gap is worth checking even when the usual number of claims has been reached.
    gap_check = replace(verification, proposer=Proposer(claimer, settings.max_claims))
    return [
        verification,
        outlining if depth == "medium" else side_by_side(outlining, Viewpoints(model)),
        drafting,
        Review(model, GapSearch(build_gatherer(services), gap_check)),
    ]


def usual_claims(settings: RunSettings) -> int:
    """About as many as the report has room for, and never so few that an angle goes without."""
    return max(settings.words // _WORDS_PER_CLAIM, 3 * settings.angles)
