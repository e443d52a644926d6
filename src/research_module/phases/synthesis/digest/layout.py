"""Arranging chosen quotes as labelled paragraphs, lists and tables, in their sources' order."""

import re
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Literal

from research_module.contracts.evidence import Evidence
from research_module.contracts.report import ReportBlock, Statement
from research_module.contracts.sources import Source
from research_module.phases.synthesis.digest.selection import Quote
from research_module.text.terms import terms

type _Shape = tuple[Literal["paragraph", "list", "table", "code"], tuple[str, ...]]

_NUMBERING = re.compile(r"^(?:(?:Chapter|Appendix|Part) \w+\.|(?:[A-Z]|\d+)(?:\.\d+)*\.) +")
_LONGEST_HEADING = 70
_MOST_IN_A_PARAGRAPH = 3


def lay_out(quotes: Sequence[Quote], sources: Mapping[str, Source]) -> list[ReportBlock]:
    """`quotes` come best first, and so do their sources."""
    order = list(dict.fromkeys(quote.evidence.source_id for quote in quotes))
    ordered = sorted(quotes, key=lambda q: (order.index(q.evidence.source_id), q.evidence.start))
    blocks: list[ReportBlock] = []
    for label, under in groupby(ordered, lambda q: label_of(q.evidence, sources)):
        for number, ((kind, header), run) in enumerate(groupby(under, _shape)):
            statements = [statement_of(quote) for quote in run]
            if kind == "paragraph" and len(statements) > _MOST_IN_A_PARAGRAPH:
                kind = "list"
            blocks.append(
                ReportBlock(
                    kind=kind,
                    statements=statements,
                    label="" if number else label,
                    header=list(header),
                )
            )
    return blocks


def statement_of(quote: Quote) -> Statement:
    cells = quote.evidence.cells if quote.evidence.table_header else []
    return Statement(text=quote.claim.text, claim_ids=[quote.claim.id], cells=cells)


def label_of(evidence: Evidence, sources: Mapping[str, Source]) -> str:
    """The source's title, then the nearest heading that adds something to it."""
    title = _NUMBERING.sub("", sources[evidence.source_id].title)
    known = set(terms(title))
    headings = (_NUMBERING.sub("", heading) for heading in reversed(evidence.headings))
    telling = (h for h in headings if len(h) <= _LONGEST_HEADING and set(terms(h)) - known)
    nearest = next(telling, "")
    return f"{title} › {nearest}" if nearest else title


def _shape(quote: Quote) -> _Shape:
    evidence = quote.evidence
    if evidence.table_header and evidence.cells:
        return "table", tuple(evidence.table_header)
    if evidence.kind == "code":
        return "code", ()
    return ("list" if evidence.kind in ("list_item", "term", "table_row") else "paragraph"), ()
