"""The report as data. Every view of it is rendered from this."""

from datetime import date
from typing import Literal, Self

from pydantic import model_validator

from research_module.contracts.base import Artifact, Record
from research_module.contracts.evidence import Claim, Conflict, Evidence, Verdict
from research_module.contracts.sources import Source

type Confidence = Literal["high", "moderate", "low"]


class Statement(Record):
    """A sentence or table row, in plain text. Citations come from its claims, by code."""

    text: str
    claim_ids: list[str]
    cells: list[str] = []
    # The writer's own reasoning. In a draft it names its premises; in a report, its blue claim.
    inferred: bool = False


class ReportBlock(Record):
    kind: Literal["paragraph", "list", "table", "code"]
    statements: list[Statement]
    label: str = ""  # a short run-in title, such as the source heading the statements stand under
    header: list[str] = []


class Section(Record):
    role: Literal["answer", "findings", "disagreements", "plan"] = "findings"
    heading: str = ""  # renderers name the other roles themselves, in the report's language
    chapter: str = ""
    question_ids: list[str] = []
    blocks: list[ReportBlock]

    def statements(self) -> list[Statement]:
        return [statement for block in self.blocks for statement in block.statements]


class Draft(Artifact):
    artifact_kind = "draft"

    sections: list[Section]
    gaps: list[str] = []
    open_questions: list[str] = []
    conflicts: list[Conflict] = []  # those that the writer noticed
    extractive: bool = True


class OutlineSection(Record):
    heading: str
    chapter: str = ""
    question_ids: list[str] = []
    claim_ids: list[str] = []


class Outline(Artifact):
    artifact_kind = "outline"

    sections: list[OutlineSection]


class Rejected(Record):
    text: str
    verdict: Verdict
    reason: str
    # All that a view of the report may show: whatever the writer could have invented is masked.
    safe_text: str = ""
    safe_reason: str = ""


class Report(Artifact):
    artifact_kind = "report"

    question: str
    language: str = "en"
    written: date
    extractive: bool  # quoted from the sources rather than written by a model
    confidence: Confidence
    confidence_reason: str = ""
    sections: list[Section]
    claims: list[Claim]  # those in the report, in its order
    evidence: list[Evidence]
    sources: list[Source]  # those cited, in order of first citation, then those left unread
    conflicts: list[Conflict] = []
    rejected: list[Rejected] = []
    gaps: list[str] = []
    open_questions: list[str] = []
    limitations: list[str] = []  # what the run could not do


class CitationAudit(Artifact):
    artifact_kind = "citation_audit"

    passed: bool
    statements_checked: int
    citations_checked: int
    invalid_citations: list[str] = []
    unsupported_claims: list[str] = []

    @model_validator(mode="after")
    def _passes_only_when_clean(self) -> Self:
        if self.passed and (self.invalid_citations or self.unsupported_claims):
            raise ValueError("an audit with an invalid citation or unsupported claim cannot pass")
        return self
