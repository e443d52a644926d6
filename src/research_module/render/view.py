"""What a reader sees and in which order, whatever the format. All its text is printable."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from research_module.contracts.document import BLOCK_SEPARATOR
from research_module.contracts.evidence import Tier
from research_module.contracts.report import Rejected, Report, ReportBlock, Section, Statement
from research_module.render.citations import Citation, Citations, Reference, title_of
from research_module.render.plain import one_line, printable
from research_module.render.wording import Wording, wording_for

TIERS: tuple[Tier, ...] = ("green", "yellow", "blue")  # strongest first

_MOST_LEFT_OUT = 12  # more would bury the report under what is not in it
_NOT_CHECKED = {"unchecked", "unreachable", "uncited"}


@dataclass(frozen=True)
class Line:
    text: str
    cells: tuple[str, ...] = ()
    citations: tuple[Citation, ...] = ()
    tier: Tier | None = None
    mark: Tier | None = None  # the tier, unless the heading shows it
    aside: str = ""  # a side's source and date, or why a claim was left out
    claim_ids: tuple[str, ...] = ()


@dataclass(frozen=True)
class Block:
    kind: Literal["paragraph", "list", "table", "code"]
    lines: Sequence[Line]
    label: str = ""
    header: tuple[str, ...] = ()  # as long as every line's cells


@dataclass(frozen=True)
class Part:
    heading: str
    blocks: Sequence[Block] = ()
    level: int = 1
    mark: Tier | None = None
    references: Sequence[Reference] = ()


@dataclass(frozen=True)
class View:
    question: str
    language: str  # a well-formed code, whatever the report holds
    byline: str
    answer: Part | None
    confidence: str
    confidence_reason: str
    parts: Sequence[Part]
    sources: Sequence[Part]
    words: Wording


def view_of(report: Report) -> tuple[View, Citations]:
    language = report.language.partition("-")[0].lower()
    words = wording_for(language)
    citations = Citations(report, words)
    sections = [section for section in citations.sections if section.statements()]
    parts = list(_Body(citations, words).parts(sections))
    view = View(
        question=one_line(report.question),
        language=language if re.fullmatch("[a-z]{2,3}", language) else "en",
        byline=f"{words['digest' if report.extractive else 'report']} · {report.written}",
        answer=parts.pop(0) if sections and sections[0].role == "answer" else None,
        confidence=words["confidence"] + words["colon"] + words[report.confidence],
        confidence_reason=one_line(report.confidence_reason),
        parts=[*parts, *_caveats(report, words)],
        sources=list(_sources(citations, words)),
        words=words,
    )
    return view, citations


class _Body:
    def __init__(self, citations: Citations, words: Wording) -> None:
        self._citations = citations
        self._words = words

    def parts(self, sections: Sequence[Section]) -> Iterator[Part]:
        previous = ""
        for section in sections:
            chapter = one_line(section.chapter) if section.role == "findings" else ""
            part = self._part(section)
            if not chapter:
                yield part
            elif chapter != previous and one_line(section.heading) in ("", chapter):
                yield replace(part, heading=chapter)
            else:
                if chapter != previous:
                    yield Part(chapter)
                yield replace(part, level=2)
            previous = chapter

    def _part(self, section: Section) -> Part:
        tiers = [self._tier(statement) for statement in section.statements()]
        usual: Tier | None = "green" if tiers.count("green") > tiers.count("yellow") else "yellow"
        mark = usual if usual in tiers else None
        own_heading = one_line(section.heading) if section.role == "findings" else ""
        attributed = section.role == "disagreements"
        blocks = [self._block(b, mark, attributed) for b in section.blocks if b.statements]
        return Part(own_heading or self._words[section.role], blocks, mark=mark)

    def _block(self, block: ReportBlock, usual: Tier | None, attributed: bool) -> Block:
        width = 0
        if block.kind == "table":
            width = max(1, len(block.header), *(len(row.cells) for row in block.statements))
        lines: list[Line] = []
        for statement in block.statements:
            tier = self._tier(statement)
            line = Line(
                text=(printable if block.kind == "code" else _run_together)(statement.text),
                cells=_padded(statement.cells or [statement.text], width),
                citations=self._citations.cite(statement.claim_ids),
                tier=tier,
                mark=None if tier == usual else tier,
                aside=self._attribution(statement) if attributed else "",
                claim_ids=tuple(statement.claim_ids),
            )
            lines.append(line)
        return Block(block.kind, lines, one_line(block.label), _padded(block.header, width))

    def _tier(self, statement: Statement) -> Tier | None:
        tiers: list[Tier] = [self._citations.claims[i].tier for i in statement.claim_ids]
        return max(tiers, key=TIERS.index, default=None)

    def _attribution(self, statement: Statement) -> str:
        citations = self._citations
        ids = dict.fromkeys(e.source_id for e in citations.evidence_for(statement.claim_ids))
        sources = [citations.sources[i] for i in ids]
        return "; ".join(f"{title_of(source)}, {citations.date_of(source)}" for source in sources)


def _run_together(text: str) -> str:
    """A quote may span blocks, such as a term and its definition; a dash marks the seam."""
    pieces = [piece for piece in map(one_line, text.split(BLOCK_SEPARATOR)) if piece]
    joined = [piece + (" " if piece[-1] in ":.!?：。！？" else " — ") for piece in pieces[:-1]]
    return "".join([*joined, *pieces[-1:]])


def _padded(cells: Sequence[str], width: int) -> tuple[str, ...]:
    return tuple(one_line(cell) for cell in [*cells, *[""] * width][:width])


def _caveats(report: Report, words: Wording) -> Iterator[Part]:
    lists: dict[str, Iterable[Line]] = {
        "gaps": (Line(one_line(text)) for text in report.gaps),
        "open_questions": (Line(one_line(text)) for text in report.open_questions),
        "limitations": (Line(one_line(text)) for text in report.limitations),
        "refuted": (_left_out(r, words) for r in report.rejected if r.verdict not in _NOT_CHECKED),
        "not_checked": (_left_out(r, words) for r in report.rejected if r.verdict in _NOT_CHECKED),
    }
    for name, lines in lists.items():
        distinct = [line for line in dict.fromkeys(lines) if line.text]
        if name in ("refuted", "not_checked") and (more := len(distinct[_MOST_LEFT_OUT:])):
            distinct[_MOST_LEFT_OUT:] = [Line(f"… +{more} (report.json)")]
        if distinct:
            yield Part(words[name], [Block("list", distinct)])


def _left_out(claim: Rejected, words: Wording) -> Line:
    why = filter(None, [words[claim.verdict], one_line(claim.safe_reason)])
    return Line(one_line(claim.safe_text) or "[…]", aside=words["colon"].join(why))


def _sources(citations: Citations, words: Wording) -> Iterator[Part]:
    if references := citations.references():
        yield Part(words["sources"], references=references)
    if unread := citations.unread():
        advice = Block("paragraph", [Line(words["unread_advice"])])
        yield Part(words["unread_sources"], [advice], references=unread)
