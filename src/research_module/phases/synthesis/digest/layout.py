"""Arranging chosen quotes as labelled paragraphs, lists and tables, in their sources' order."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise
from typing import Literal

from research_module.contracts.evidence import Evidence
from research_module.contracts.report import ReportBlock, Statement
from research_module.contracts.sources import Source
from research_module.phases.synthesis.digest.quotes import Quote
from research_module.text.terms import terms

type _Shape = tuple[Literal["paragraph", "list", "table", "code"], tuple[str, ...]]

_NUMBERING = re.compile(r"^(?:(?:Chapter|Appendix|Part) \w+\.|(?:[A-Z]|\d+)(?:\.\d+)*\.) +")
_SUBTITLE = re.compile(r" [—–|] .*")
_PARAMETERS = re.compile(r"(?<=\w)\((?!\)).{12,}")
_ASIDES = "Note Tip Important"
_LONGEST_HEADING = 70
_MOST_IN_A_PARAGRAPH = 2


class Layout:
    """Lays out one section after another. No label repeats what stands above it."""

    def __init__(self, sources: Mapping[str, Source]) -> None:
        self._sources = sources
        self._title: str = ""  # of the source that was quoted last

    def blocks(self, quotes: Sequence[Quote], heading: str = "") -> list[ReportBlock]:
        """`quotes` come best first, and so do their sources."""
        order = list(dict.fromkeys(quote.evidence.source_id for quote in quotes))
        ordered = sorted(
            quotes, key=lambda q: (order.index(q.evidence.source_id), q.evidence.start)
        )
        placed = zip(_places(ordered, self._sources), ordered, strict=True)
        blocks: list[ReportBlock] = []
        for (source_id, nearest), pairs in groupby(placed, lambda pair: pair[0]):
            under, title = [quote for _, quote in pairs], title_of(self._sources[source_id])
            if blocks and title == self._title:
                # Some label has to end the one before.
                parts = [nearest or next(_headings(under[0].evidence), title)]
            elif blocks:
                parts = [title, nearest]
            else:
                repeats = set(terms(nearest)) <= set(terms(heading))
                parts = [title * (title not in (heading, self._title)), nearest * (not repeats)]
            first, *others = _blocks(under)
            blocks += [first.model_copy(update={"label": " › ".join(filter(None, parts))}), *others]
            self._title = title
        return blocks


def title_of(source: Source) -> str:
    if source.origin == "file" and source.title == source.name:
        return source.name.rpartition("/")[2]
    return _SUBTITLE.sub("", _NUMBERING.sub("", source.title))


def _places(quotes: Sequence[Quote], sources: Mapping[str, Source]) -> Iterator[tuple[str, str]]:
    """Each quote's source and heading. More about a term just quoted stays in the same place."""
    heading = ""
    defined: set[tuple[str, ...]] = set()
    for quote in quotes:
        evidence = quote.evidence
        if not any(quote.place[: len(place)] == place for place in defined):
            heading = _nearest_heading(evidence, sources[evidence.source_id])
            defined.clear()
        if evidence.kind == "term" and not defined:
            defined = {(*quote.place, term) for term in evidence.quote.splitlines()[:-1]}
        yield evidence.source_id, heading


def _nearest_heading(evidence: Evidence, source: Source) -> str:
    """The nearest that adds something to the title."""
    known = set(terms(f"{source.title} {_ASIDES}"))
    return next((heading for heading in _headings(evidence) if set(terms(heading)) - known), "")


def _headings(evidence: Evidence) -> Iterator[str]:
    """Those that are fit for a label, the nearest first."""
    headings = (_PARAMETERS.sub("", _NUMBERING.sub("", h)) for h in reversed(evidence.headings))
    return (heading for heading in headings if len(heading) <= _LONGEST_HEADING)


def _blocks(quotes: Sequence[Quote]) -> list[ReportBlock]:
    """Scattered sentences are set as a list. Neighbours, and those by a list or table, are not."""
    runs_on = [False, *(b.evidence.start - a.evidence.end <= 1 for a, b in pairwise(quotes))]
    is_prose = any(runs_on) or any(quote.introduces or quote.evidence.cells for quote in quotes)
    scattered = len(quotes) > _MOST_IN_A_PARAGRAPH and not is_prose
    blocks: list[tuple[_Shape, list[Statement]]] = []
    for quote, follows in zip(quotes, runs_on, strict=True):
        shape = _shape(quote, scattered=scattered)
        breaks = shape[0] == "paragraph" and is_prose and not follows
        if not blocks or blocks[-1][0] != shape or breaks:
            blocks.append((shape, []))
        blocks[-1][1].append(_statement(quote))
    return [
        ReportBlock(kind=kind, statements=statements, header=list(header))
        for (kind, header), statements in blocks
    ]


def _shape(quote: Quote, *, scattered: bool) -> _Shape:
    evidence = quote.evidence
    if evidence.table_header and evidence.cells:
        return "table", tuple(evidence.table_header)
    if evidence.kind == "code":
        return "code", ()
    listed = scattered or evidence.kind in ("list_item", "table_row", "term")
    return ("list" if listed and not quote.introduces else "paragraph"), ()


def _statement(quote: Quote) -> Statement:
    cells = quote.evidence.cells if quote.evidence.table_header else []
    return Statement(text=quote.claim.text, claim_ids=[quote.claim.id], cells=cells)
