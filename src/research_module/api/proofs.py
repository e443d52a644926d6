"""Why a statement is in a report: its claims, and their passages in the stored text."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from research_module.api.stored import StoredRun
from research_module.contracts import layout
from research_module.contracts.document import BlockKind, Document
from research_module.contracts.errors import UnknownError
from research_module.contracts.evidence import Claim, Conflict, Evidence
from research_module.contracts.sources import Source, SourceText
from research_module.gather.shelf import structure_slot
from research_module.render.citations import Reference
from research_module.render.plain import one_line
from research_module.render.view import view_of

_CONTEXT_CHARACTERS = 420


@dataclass(frozen=True)
class Piece:
    """One block of a stored text, split around the part of it that is quoted."""

    kind: BlockKind
    before: str
    marked: str
    after: str


@dataclass(frozen=True)
class Passage:
    evidence: Evidence
    reference: Reference
    pieces: list[Piece]


@dataclass(frozen=True)
class Proof:
    claim: Claim
    premises: list[Claim]
    passages: list[Passage]  # for an inference, those of its premises
    conflicts: list[tuple[Conflict, Claim]]  # each with the claim on its other side


class EvidenceBoard:
    def __init__(self, root: Path) -> None:
        self._run = StoredRun(root)
        self.report = self._run.report()
        self.view, self.citations = view_of(self.report)
        self._texts: dict[str, SourceText] = {}

    def proofs(self, claim_ids: Sequence[str]) -> list[Proof]:
        return [self._proof(self.claim(claim_id)) for claim_id in dict.fromkeys(claim_ids)]

    def claim(self, claim_id: str) -> Claim:
        if claim_id not in self.citations.claims:
            raise UnknownError(f"The report has no claim {claim_id!r}")
        return self.citations.claims[claim_id]

    def wording(self, claim: Claim) -> str:
        """On one line, and for a table's row with each cell named by its column."""
        for row in self.citations.evidence_for([claim.id]):
            if row.quote == claim.text and row.cells and len(row.cells) == len(row.table_header):
                cells = zip(row.table_header, row.cells, strict=True)
                return one_line("; ".join(": ".join(filter(None, cell)) for cell in cells))
        return one_line(claim.text)

    def text(self, source_id: str) -> SourceText:
        if source_id not in self._texts:
            self._texts[source_id] = _stored_text(self._run, self.report.sources, source_id)
        return self._texts[source_id]

    def _proof(self, claim: Claim) -> Proof:
        claims = self.citations.claims
        conflicts = [
            (conflict, claims[other])
            for conflict in self.report.conflicts
            if claim.id in (sides := (conflict.claim_id, conflict.other_claim_id))
            for other in sides
            if other != claim.id and other in claims
        ]
        return Proof(
            claim,
            premises=[claims[i] for i in claim.premise_ids],
            passages=[self._passage(item) for item in self.citations.evidence_for([claim.id])],
            conflicts=conflicts,
        )

    def _passage(self, evidence: Evidence) -> Passage:
        document = self.text(evidence.source_id).document
        window = (evidence.start - _CONTEXT_CHARACTERS, evidence.end + _CONTEXT_CHARACTERS)
        pieces = pieces_of(document, (evidence.start, evidence.end), window)
        return Passage(evidence, self.citations.reference(evidence), pieces)


def stored_text(root: Path, source_id: str) -> SourceText:
    """A source that a report or an audit cites."""
    run = StoredRun(root)
    cited = run.read(layout.AUDIT, "audit") if run.state.kind == "audit" else run.report()
    return _stored_text(run, cited.sources, source_id)


def pieces_of(
    document: Document, quote: tuple[int, int], window: tuple[int, int] | None = None
) -> list[Piece]:
    """The blocks that the window touches. One that it cuts is shortened at a space."""
    first, last = window or (0, len(document.text))
    text = document.text
    pieces: list[Piece] = []
    for block in document.blocks:
        start, end = max(block.start, first), min(block.end, last)
        if start >= end:
            continue
        mark_start, mark_end = (min(max(edge, start), end) for edge in quote)
        if mark_start >= mark_end:  # all of it is context
            mark_start = mark_end = end if start > block.start else start
        before, after = text[start:mark_start], text[mark_end:end]
        if start > block.start:
            before = "… " + before.split(" ", 1)[-1]
        if end < block.end:
            after = after.rsplit(" ", 1)[0] + " …"
        pieces.append(Piece(block.kind, before, text[mark_start:mark_end], after))
    return pieces


def _stored_text(run: StoredRun, sources: Sequence[Source], source_id: str) -> SourceText:
    source = next((source for source in sources if source.id == source_id), None)
    if source is None or source.text_path is None:
        raise UnknownError(f"The run {run.root.name} has no stored text for {source_id!r}")
    text = run.files.read_text(source.text_path)
    structure = run.files.read(structure_slot(source))
    return SourceText(source, structure.model_copy(update={"text": text}))
