"""Chooses the judgements of synthesis, and the stages that a depth runs."""

from research_module.contracts.steps import Phase
from research_module.phases.synthesis.claims import Proposer, quote_evidence
from research_module.phases.synthesis.desk import pipeline
from research_module.phases.synthesis.drafting import Drafting, quote_the_sources
from research_module.phases.synthesis.examiner import Examiner, no_repair
from research_module.phases.synthesis.final_check import FinalCheck
from research_module.phases.synthesis.outline import Outlining, follow_the_plan
from research_module.phases.synthesis.publishing import publish
from research_module.phases.synthesis.verification import Verification
from research_module.wiring.gate import build_code_gate, build_gate
from research_module.wiring.services import Services


def build(services: Services) -> Phase:
    settings = services.settings
    examiner = Examiner(build_gate(services), build_code_gate(services), no_repair)
    stages = [
        Verification(Proposer(quote_evidence, settings.max_claims), examiner, services.scholar),
        Outlining(follow_the_plan),
        Drafting(quote_the_sources),
        FinalCheck(examiner, services.scholar),
        publish,
    ]
    return pipeline(settings, stages)
