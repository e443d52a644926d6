"""The audit's own artifacts: a report's statements, and what their citations led to."""

from research_module.contracts.base import Artifact, Record, Slot
from research_module.contracts.sources import Source


class ReportStatement(Record):
    line: int
    page: int | None = None
    text: str
    # URLs and paths. A reference that leads nowhere is kept as its mark, such as `[7]`.
    citations: list[str]


class ParsedReport(Artifact):
    artifact_kind = "parsed_report"

    name: str
    statements: list[ReportStatement]


class CitedSources(Artifact):
    artifact_kind = "cited_sources"

    by_citation: dict[str, Source]


PARSED = Slot("audit/statements.json", ParsedReport)
CITED = Slot("audit/sources.json", CitedSources)
