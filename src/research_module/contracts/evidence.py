"""The chain of proof below a statement: claim, evidence, span of stored text."""

from typing import Literal, Self

from pydantic import model_validator

from research_module.contracts.base import Artifact, Record
from research_module.contracts.document import BlockKind

type Tier = Literal["green", "yellow", "blue"]
type Verdict = Literal[
    "supported",
    "unsupported",
    "contradicted",
    "misattributed",
    "disputed",
    "unreachable",
    "unchecked",
    "uncited",
]

TIER_MARKS: dict[Tier, str] = {"green": "🟢", "yellow": "🟡", "blue": "🔵"}


class Evidence(Record):
    id: str  # content_id("e", source_id, start, end)
    source_id: str
    quote: str
    start: int
    end: int
    kind: BlockKind = "paragraph"
    headings: list[str] = []  # outermost first
    anchor: str | None = None
    page: int | None = None
    table_header: list[str] = []
    cells: list[str] = []
    # How well it answers each sub-question it was picked for, from 0 to 1, by question id.
    relevance: dict[str, float] = {}

    @model_validator(mode="after")
    def _quote_fills_its_span(self) -> Self:
        if self.start < 0 or not self.quote or len(self.quote) != self.end - self.start:
            raise ValueError("the quote must be exactly the text from start to end")
        return self


class EvidenceRegistry(Artifact):
    artifact_kind = "evidence_registry"

    evidence: list[Evidence]


class Vote(Record):
    refuted: bool
    reason: str = ""


class Claim(Record):
    id: str
    text: str
    tier: Tier = "yellow"
    verdict: Verdict = "unchecked"
    reason: str = ""
    evidence_ids: list[str] = []
    premise_ids: list[str] = []
    question_id: str | None = None
    independent_sources: int = 0
    votes: list[Vote] = []

    @model_validator(mode="after")
    def _rests_on_something(self) -> Self:
        if not (self.premise_ids if self.tier == "blue" else self.evidence_ids):
            raise ValueError("an inference needs premises, and any other claim evidence")
        return self


class Conflict(Record):
    """An edge of the contradiction graph. A caveat qualifies the first claim; it is no clash."""

    kind: Literal["contradiction", "caveat"]
    claim_id: str
    other_claim_id: str
    reason: str
