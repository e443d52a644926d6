"""Gives each statement its verdict, from the gate's ruling and the state of its sources."""

from collections.abc import Mapping, Sequence

from research_module.audit.parsed import ReportStatement
from research_module.contracts.audit import AuditedStatement
from research_module.contracts.calls import Caller
from research_module.contracts.gate import Assertion, Cited, Gate, Ruling
from research_module.contracts.sources import Source, SourceText
from research_module.evidence.retractions import blocked_by_retraction


async def audit_statements(
    caller: Caller,
    gate: Gate,
    statements: Sequence[ReportStatement],
    sources: Mapping[str, Source],
    texts: Mapping[str, SourceText],
) -> list[AuditedStatement]:
    """`sources` is by citation, and `texts` by source id."""
    cited = [[sources[citation] for citation in s.citations] for s in statements]
    assertions = [
        Assertion(statement.text, [Cited(texts[s.id]) for s in its_sources if s.id in texts])
        for statement, its_sources in zip(statements, cited, strict=True)
    ]
    rulings = await gate.check(caller, assertions, list(texts.values()))
    return [
        _audited(statement, _final(statement.text, ruling, its_sources))
        for statement, ruling, its_sources in zip(statements, rulings, cited, strict=True)
    ]


def _final(text: str, ruling: Ruling, sources: Sequence[Source]) -> Ruling:
    if blocked := blocked_by_retraction(text, sources):
        return ruling.model_copy(update={"verdict": "unsupported", "reason": blocked})
    # What was not read might hold the support, so its absence elsewhere proves nothing.
    unseen = next((source for source in sources if source.access in ("unread", "excerpt")), None)
    if unseen and ruling.verdict not in ("supported", "contradicted"):
        reason = f"{unseen.name} could not be read: {unseen.access_note}"
        return Ruling(verdict="unreachable", reason=reason)
    notes = [source.access_note for source in sources if source.access == "substitute"]
    if any(source.retraction == "not_checked" for source in sources):
        notes.append("Retraction: not checked.")
    return ruling.model_copy(update={"reason": " ".join([ruling.reason, *notes])})


def _audited(statement: ReportStatement, ruling: Ruling) -> AuditedStatement:
    return AuditedStatement(
        line=statement.line,
        page=statement.page,
        text=statement.text,
        citations=statement.citations,
        verdict=ruling.verdict,
        reason=ruling.reason,
        quote=ruling.quote,
        source_id=ruling.source_id,
        votes=ruling.votes,
    )
