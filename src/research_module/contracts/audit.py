"""What `research audit` finds in someone's report."""

from research_module.contracts.base import Artifact, Record
from research_module.contracts.evidence import Verdict, Vote
from research_module.contracts.sources import Source


class AuditedStatement(Record):
    line: int  # from 1; in a PDF or DOCX, the number of the paragraph
    text: str
    verdict: Verdict
    reason: str
    quote: str = ""  # the passage that decided it
    source_id: str | None = None  # where the quote is from
    citations: list[str] = []  # the URLs and paths it cites
    page: int | None = None  # of a PDF report
    votes: list[Vote] = []


class AuditResult(Artifact):
    artifact_kind = "audit"

    report: str  # the file's name
    statements: list[AuditedStatement]
    sources: list[Source] = []  # every one cited, read or not
