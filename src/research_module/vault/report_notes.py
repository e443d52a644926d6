"""What a run verified, as a note that links each claim to its sources."""

from collections.abc import Iterator, Mapping, Sequence

from research_module.contracts.base import content_id
from research_module.contracts.evidence import TIER_MARKS, Claim, Evidence
from research_module.contracts.report import Report
from research_module.contracts.sources import Source
from research_module.vault import markup
from research_module.vault.front_matter import Value
from research_module.vault.source_notes import note_name
from research_module.vault.writing import Draft

_TITLE_LENGTH = 200


def report_draft(report: Report, read: Sequence[Source], run_id: str) -> Draft:
    """`read` holds every source that has a note, cited or not."""
    cited = {item.source_id for item in report.evidence}
    links = {source.id: markup.wiki_link(note_name(source), source.title) for source in read}
    evidence = {item.id: item for item in report.evidence}
    parts = {
        "Claims": [line for claim in report.claims for line in _claim(claim, evidence, links)],
        "Gaps": [f"- {_shown(gap)}" for gap in report.gaps],
        "Read but not cited": [f"- {link}" for key, link in links.items() if key not in cited],
    }
    sections = [f"## {name}\n\n" + "\n".join(lines) for name, lines in parts.items() if lines]
    fields: dict[str, Value] = {
        "title": " ".join(report.question.split())[:_TITLE_LENGTH],
        "type": "report",
        "written_by": "research",
        "run": run_id,
        "date": report.written,
        "confidence": report.confidence,
        "cites": [markup.wiki_link(note_name(source)) for source in read if source.id in cited],
        "found_retracted": [s.doi for s in read if s.doi and s.retraction == "retracted"],
    }
    identifier = content_id("r", run_id, report.written.isoformat())
    body = "\n\n".join([f"# {_shown(report.question)}", *sections])
    return Draft(f"reports/{markup.file_name(report.question, identifier)}", fields, body, "review")


def _claim(
    claim: Claim, evidence: Mapping[str, Evidence], links: Mapping[str, str]
) -> Iterator[str]:
    items = [evidence[key] for key in claim.evidence_ids]
    cited = dict.fromkeys(links[item.source_id] for item in items)
    yield " ".join(["-", TIER_MARKS[claim.tier], _shown(claim.text), *cited])
    yield from (f"  > {_shown(item.quote)}" for item in items if item.quote != claim.text)


def _shown(text: str) -> str:
    return markup.escape(" ".join(text.split()))
