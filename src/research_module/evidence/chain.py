"""Walks the chain of proof: statement, claim, evidence, span of a stored and hashed text."""

from collections import Counter
from collections.abc import Iterator, Mapping

from research_module.contracts.base import sha256_of
from research_module.contracts.evidence import Claim
from research_module.contracts.report import Report


def check_chain(report: Report, texts: Mapping[str, str]) -> list[str]:
    """Every broken link, in words. `texts` holds each read source's text by source id."""
    return [*citation_faults(report, texts), *claim_faults(report)]


def citation_faults(report: Report, texts: Mapping[str, str]) -> list[str]:
    """Links that lead nowhere, or to other words than those quoted."""
    return [
        *_repeated_ids(report),
        *_source_faults(report, texts),
        *_evidence_faults(report, texts),
        *_statement_faults(report),
    ]


def claim_faults(report: Report) -> list[str]:
    """Claims that did not pass the gate, or that rest on something the report lacks."""
    claims = {claim.id: claim for claim in report.claims}
    evidence_ids = {evidence.id for evidence in report.evidence}
    faults: list[str] = []
    for claim in report.claims:
        if claim.verdict != "supported":
            faults.append(f"claim {claim.id} is {claim.verdict}")
        faults += [
            f"claim {claim.id} cites evidence {missing}, which is not in the report"
            for missing in claim.evidence_ids
            if missing not in evidence_ids
        ]
        faults += _premise_faults(claim, claims)
    return faults


def _premise_faults(claim: Claim, claims: Mapping[str, Claim]) -> Iterator[str]:
    for premise_id in claim.premise_ids:
        if premise_id not in claims:
            yield f"claim {claim.id} rests on {premise_id}, which is not in the report"
        elif claims[premise_id].tier == "blue":
            yield f"claim {claim.id} rests on {premise_id}, which is itself an inference"


def _repeated_ids(report: Report) -> Iterator[str]:
    for records in (report.sources, report.evidence, report.claims):
        for identifier, count in Counter(record.id for record in records).items():
            if count > 1:
                yield f"the id {identifier} is used {count} times"


def _source_faults(report: Report, texts: Mapping[str, str]) -> Iterator[str]:
    for source in report.sources:
        if source.access == "unread":
            continue
        if source.id not in texts:
            yield f"the stored text of {source.name} ({source.text_path}) is missing"
        elif sha256_of(texts[source.id]) != source.sha256:
            yield f"the stored text of {source.name} ({source.text_path}) has changed"


def _evidence_faults(report: Report, texts: Mapping[str, str]) -> Iterator[str]:
    sources = {source.id: source for source in report.sources}
    for evidence in report.evidence:
        source = sources.get(evidence.source_id)
        if source is None:
            yield f"evidence {evidence.id} cites {evidence.source_id}, which is not in the report"
        elif source.access == "unread":
            yield f"evidence {evidence.id} cites {source.name}, which was never read"
        elif texts.get(source.id, "")[evidence.start : evidence.end] != evidence.quote:
            yield (
                f"the quote of evidence {evidence.id} is not what {source.name} says "
                f"at characters {evidence.start} to {evidence.end}"
            )


def _statement_faults(report: Report) -> Iterator[str]:
    claim_ids = {claim.id for claim in report.claims}
    for section in report.sections:
        for statement in section.statements():
            name = f"the statement {statement.text[:60]!r}"
            if not statement.claim_ids:
                yield f"{name} names no claim"
            for claim_id in statement.claim_ids:
                if claim_id not in claim_ids:
                    yield f"{name} names claim {claim_id}, which is not in the report"
