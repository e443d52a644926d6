"""Assembles the report from the checked draft, audits its chain of proof and writes it."""

from collections.abc import Sequence

from research_module.contracts.base import content_id
from research_module.contracts.errors import IntegrityError
from research_module.contracts.evidence import Claim
from research_module.contracts.layout import CITATION_AUDIT, REPORT, REPORT_VIEW
from research_module.contracts.report import CitationAudit, Report, Section, Statement
from research_module.contracts.steps import Step
from research_module.evidence.chain import citation_faults, claim_faults
from research_module.phases.synthesis.balance import conflicts_of
from research_module.phases.synthesis.candour import Candour
from research_module.phases.synthesis.desk import Desk
from research_module.phases.synthesis.sections import rewritten, statements_of, words_in
from research_module.phases.synthesis.shares import distinct
from research_module.render.markdown import render_markdown
from research_module.text.counting import counted


async def publish(desk: Desk) -> Desk:
    run = desk.dossier.run

    async def work(step: Step) -> Report:
        report = _assemble(desk)
        texts = {s.id: run.read_text(s.text_path) for s in report.sources if s.text_path}
        audit = _audit(report, texts)
        step.write(CITATION_AUDIT, audit)
        if not audit.passed:
            fault = [*audit.invalid_citations, *audit.unsupported_claims][0]
            raise IntegrityError(
                f"The report failed its citation audit: {fault}",
                f"Every fault is listed in {CITATION_AUDIT.path}; please report this as a bug.",
            )
        step.write_text(REPORT_VIEW, render_markdown(report))
        words, cited = words_in(report.sections), len(texts)
        step.summarise(
            f"{counted(words, 'word')}, {counted(len(report.claims), 'claim')}, "
            f"{counted(cited, 'source')}",
            words=words,
            claims=len(report.claims),
            citations=audit.citations_checked,
        )
        return report

    await run.step("report", REPORT, work, inputs=desk.inputs, title="Auditing the citations")
    return desk


def _assemble(desk: Desk) -> Report:
    dossier = desk.dossier
    sections, claims = _with_blue_claims(desk.draft.sections, desk)
    shown = {claim.id for claim in claims}
    candour = Candour(desk, dossier.run.shortfalls())
    confidence, reason = candour.confidence()
    unread = [
        source
        for source in dossier.sources.values()
        if source.access == "unread" and (source.exists or source.supplied)
    ]
    return Report(
        question=dossier.brief.topic,
        language=dossier.brief.language,
        written=dossier.run.today,
        extractive=desk.draft.extractive,
        confidence=confidence,
        confidence_reason=reason,
        sections=sections,
        claims=claims,
        evidence=dossier.evidence_for(claims),
        sources=[*dossier.sources_of(claims), *unread],
        conflicts=[c for c in conflicts_of(desk) if {c.claim_id, c.other_claim_id} <= shown],
        rejected=desk.ledger.rejected,
        gaps=candour.gaps(),
        open_questions=candour.open_questions(),
        limitations=candour.limitations(),
    )


def _with_blue_claims(sections: Sequence[Section], desk: Desk) -> tuple[list[Section], list[Claim]]:
    """Each inference becomes a claim. Also gives all claims in order, premises included."""
    claims: list[Claim] = []
    changes: dict[int, list[Statement]] = {}
    for index, statement in enumerate(statements_of(sections)):
        if statement.inferred:
            claims.append(blue := _blue_claim(statement))
            changes[index] = [statement.model_copy(update={"claim_ids": [blue.id]})]
        claims += [desk.claims[each] for each in statement.claim_ids]
    return rewritten(sections, changes), distinct(claims)


def _blue_claim(statement: Statement) -> Claim:
    return Claim(
        id=content_id("c", statement.text, *statement.claim_ids),
        text=statement.text,
        tier="blue",
        verdict="supported",
        reason="It brings no name, number or quotation that its premises lack.",
        premise_ids=statement.claim_ids,
    )


def _audit(report: Report, texts: dict[str, str]) -> CitationAudit:
    invalid, unsupported = citation_faults(report, texts), claim_faults(report)
    statements = statements_of(report.sections)
    return CitationAudit(
        passed=not invalid and not unsupported,
        statements_checked=len(statements),
        citations_checked=sum(len(claim.evidence_ids) for claim in report.claims),
        invalid_citations=invalid,
        unsupported_claims=unsupported,
    )
