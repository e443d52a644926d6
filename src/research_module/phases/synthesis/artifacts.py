"""What the stages of synthesis hand to each other."""

from research_module.contracts.base import Artifact, Slot
from research_module.contracts.evidence import Claim, Conflict
from research_module.contracts.report import Draft, Rejected
from research_module.contracts.sources import Source


class Proposal(Artifact):
    artifact_kind = "proposed_claims"

    written: list[Claim] = []  # in a model's words
    quoted: list[Claim] = []  # each is the whole quote of its one evidence
    reused: list[Claim] = []  # checked in the run that this one follows up
    uncited: list[str] = []  # they name no passage that exists
    cut: list[Claim] = []  # left unchecked by the cap on claims


class Ledger(Artifact):
    """The claims that may be used, and those that may not."""

    artifact_kind = "claim_ledger"

    claims: list[Claim] = []
    rejected: list[Rejected] = []
    cut: list[Claim] = []
    conflicts: list[Conflict] = []
    retracted: list[Source] = []


class CheckedDraft(Artifact):
    artifact_kind = "checked_draft"

    draft: Draft
    rejected: list[Rejected]
    rejected_labels: list[Rejected]  # no claims, so the report does not list them
    sources: list[Source]  # those it cites, with the outcome of the retraction look-up


def slot[T: Artifact](name: str, model: type[T]) -> Slot[T]:
    return Slot(f"03-synthesis/{name}.json", model)
