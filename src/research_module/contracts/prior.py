"""What a follow-up takes over from the run it starts from."""

from research_module.contracts.base import Artifact
from research_module.contracts.brief import ResearchBriefV1
from research_module.contracts.evidence import Claim, Evidence
from research_module.contracts.plan import SubQuestion
from research_module.contracts.sources import Source


class PriorRun(Artifact):
    artifact_kind = "prior_run"

    brief: ResearchBriefV1
    answered: list[SubQuestion]
    claims: list[Claim]  # supported there, with that run's question ids
    evidence: list[Evidence]
    sources: list[Source]  # their texts are kept in this run
    searched_ids: list[str] = []  # every source it searched, used or not
