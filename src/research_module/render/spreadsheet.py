"""The claims as CSV: one row for each claim and quote."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator

from research_module.contracts.report import Report
from research_module.render.citations import Citations
from research_module.render.plain import one_line
from research_module.render.wording import wording_for

_COLUMNS = (
    *("claim_id", "claim", "tier", "verdict", "independent_sources", "premise_ids"),
    *("citation", "quote", "source", "location", "published", "access"),
)


def render_csv(report: Report) -> str:
    output = io.StringIO()
    # Quoted, so that a spreadsheet that splits at semicolons finds no new cell within a text.
    writer = csv.writer(output, quoting=csv.QUOTE_ALL)
    writer.writerow(_COLUMNS)
    writer.writerows(map(_as_text, row) for row in _rows(report))
    return output.getvalue()


def _rows(report: Report) -> Iterator[tuple[object, ...]]:
    citations = Citations(report, wording_for(report.language))
    for claim in report.claims:
        stated = (claim.id, claim.text, claim.tier, claim.verdict, claim.independent_sources)
        for evidence in citations.evidence_for([claim.id]):
            source, reference = citations.sources[evidence.source_id], citations.reference(evidence)
            quoted = (
                reference.number,
                evidence.quote,
                reference.name,
                reference.url or source.name,
            )
            premises = " ".join(claim.premise_ids)
            yield *stated, premises, *quoted, source.published or "", source.access


def _as_text(value: object) -> str:
    """A leading apostrophe keeps a spreadsheet from running the cell as a formula."""
    text = one_line(str(value))
    return f"'{text}" if re.match(r"\s*[=+\-@]", unicodedata.normalize("NFKC", text)) else text
