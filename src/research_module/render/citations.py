"""Citation numbers, shared by every format: one for each cited section or page of a source."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import quote

from research_module.contracts.evidence import Claim, Evidence
from research_module.contracts.report import Report
from research_module.contracts.sources import Source
from research_module.render.plain import one_line
from research_module.render.wording import Wording

_ROLE_ORDER = ("answer", "findings", "disagreements", "plan")

type _Place = tuple[str, str | None, int | None, tuple[str, ...]]


@dataclass(frozen=True)
class Citation:
    number: int
    evidence_ids: tuple[str, ...]


@dataclass(frozen=True)
class Reference:
    number: int | None  # None for an unread source
    name: str  # the title, then the section and page
    url: str  # a web address, or empty
    path: str  # a file's address relative to the run, or empty
    details: str


class Citations:
    def __init__(self, report: Report, words: Wording) -> None:
        self.claims = {claim.id: claim for claim in report.claims}
        self.evidence = {evidence.id: evidence for evidence in report.evidence}
        self.sources = {source.id: source for source in report.sources}
        self.sections = sorted(report.sections, key=lambda s: _ROLE_ORDER.index(s.role))
        self._words = words
        stated = [i for s in self.sections for line in s.statements() for i in line.claim_ids]
        first_cited: dict[_Place, Evidence] = {}
        for evidence in self.evidence_for([*stated, *self.claims]):
            first_cited.setdefault(_place(evidence), evidence)
        self._numbers = {place: number for number, place in enumerate(first_cited, 1)}
        self._first_cited = list(first_cited.values())

    def evidence_for(self, claim_ids: Iterable[str]) -> list[Evidence]:
        """An inference has the evidence of its premises."""
        grounds = [ground for i in claim_ids for ground in self._grounds(self.claims[i])]
        return [self.evidence[i] for i in dict.fromkeys(i for g in grounds for i in g.evidence_ids)]

    def number(self, evidence: Evidence) -> int:
        return self._numbers[_place(evidence)]

    def cite(self, claim_ids: Iterable[str]) -> tuple[Citation, ...]:
        by_number: dict[int, list[str]] = {}
        for evidence in self.evidence_for(claim_ids):
            by_number.setdefault(self.number(evidence), []).append(evidence.id)
        return tuple(Citation(number, tuple(ids)) for number, ids in sorted(by_number.items()))

    def reference(self, evidence: Evidence, details: str = "") -> Reference:
        source = self.sources[evidence.source_id]
        heading = one_line(evidence.headings[-1]) if evidence.headings else ""
        place = [heading] if heading and heading not in title_of(source) else []
        fragment = quote(one_line(evidence.anchor or ""), safe=":/%=")
        if evidence.page is not None:
            place.append(self._words["page"].format(evidence.page))
            fragment = f"page={evidence.page}"
        details = details or self._details(source)
        return _reference(source, self.number(evidence), ", ".join(place), fragment, details)

    def references(self) -> list[Reference]:
        """A source is described once, at its first number."""
        described: dict[str, int] = {}
        references: list[Reference] = []
        for number, evidence in enumerate(self._first_cited, 1):
            first = described.setdefault(evidence.source_id, number)
            details = "" if first == number else self._words["same_source"].format(first)
            references.append(self.reference(evidence, details))
        return references

    def unread(self) -> list[Reference]:
        unread = [source for source in self.sources.values() if source.access == "unread"]
        return [_reference(source, None, "", "", self._details(source)) for source in unread]

    def date_of(self, source: Source) -> str:
        if source.published is None:
            return self._words["undated"]
        return self._words["published"].format(source.published)

    def _grounds(self, claim: Claim) -> list[Claim]:
        return [self.claims[i] for i in claim.premise_ids] if claim.tier == "blue" else [claim]

    def _details(self, source: Source) -> str:
        words = self._words
        name, note = one_line(source.name), one_line(source.access_note)
        parts = [
            name if name != title_of(source) else "",
            self.date_of(source) if source.published or source.access != "unread" else "",
            words["fetched"].format(source.fetched) if source.fetched else "",
            words[source.access] + (f" ({note})" if note else ""),
            f"doi:{one_line(source.doi)}" if source.doi else "",
            words[f"retraction_{source.retraction}"] if source.retraction else "",
        ]
        return " · ".join(filter(None, parts))


def title_of(source: Source) -> str:
    return one_line(source.title) or one_line(source.name)


def web_address(source: Source) -> str:
    """Only http and https, with nothing in it that could end a link in any format."""
    url = one_line(source.url)
    if source.origin != "web" or not re.match(r"https?://", url, re.IGNORECASE):
        return ""
    return quote(url, safe=":/?#[]@!$&+,;=%")


def _place(evidence: Evidence) -> _Place:
    if evidence.page is not None:
        return evidence.source_id, None, evidence.page, ()
    return evidence.source_id, evidence.anchor, None, tuple(evidence.headings)


def _reference(
    source: Source, number: int | None, place: str, fragment: str, details: str
) -> Reference:
    url = web_address(source)
    path = quote(source.url, errors="replace") if source.origin == "file" else ""
    if fragment:
        url, path = (link and f"{link.partition('#')[0]}#{fragment}" for link in (url, path))
    name = " › ".join(filter(None, [title_of(source), place]))
    return Reference(number, name, url, path, details)
