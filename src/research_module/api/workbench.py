"""The Content Workbench: a draft from chosen claims, and the gate's ruling on each sentence.

A draft is Markdown in which `[^3]` cites the report's third claim, for all the text since the
previous mark on that line. Nothing is stored, and no call is paid for.
"""

import asyncio
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from research_module.api.configuration import Setup
from research_module.api.proofs import EvidenceBoard
from research_module.api.unjournalled import Unjournalled
from research_module.contracts.errors import InputError
from research_module.contracts.evidence import Claim
from research_module.contracts.gate import Assertion, Cited, Gate, Ruling
from research_module.contracts.layout import SETTINGS
from research_module.contracts.settings import RunSettings
from research_module.engine import envelopes
from research_module.evidence.inference import check_inference, check_label
from research_module.evidence.retractions import blocked_by_retraction
from research_module.render.markdown_text import escape
from research_module.render.plain import one_line
from research_module.text.sentences import sentence_spans
from research_module.wiring.gate import build_code_gate
from research_module.wiring.services import Services

MOST_SENTENCES = 300

_MARK = re.compile(r"\[\^(\d{1,6})\]")
# Marks, with the full stop that some writers put after them.
_MARKS = re.compile(r"(\[\^\d{1,6}\](?: ?\[\^\d{1,6}\])*)([.!?。]?)")
_LINE_START = re.compile(r"\s*(#{1,6}\s+|[-*>]\s+|\d{1,3}\.\s+)?")


@dataclass(frozen=True)
class Sentence:
    line: int  # from 1
    text: str
    numbers: tuple[int, ...]  # of the claims it cites
    prefix: str = ""  # what opens its line: a heading's or a list item's sign

    @property
    def is_heading(self) -> bool:
        return self.prefix.startswith("#") and not self.numbers


@dataclass(frozen=True)
class CheckedSentence:
    sentence: Sentence
    ruling: Ruling
    inferred: bool  # it rests on an inference, so no source states it


@dataclass(frozen=True)
class CheckedDraft:
    sentences: list[CheckedSentence]
    passed: bool
    markdown: str  # with its footnotes, and a flag on each sentence that did not pass


def compose_draft(root: Path, claim_ids: Sequence[str]) -> str:
    board = EvidenceBoard(root)
    chosen = {board.claim(claim_id).id for claim_id in claim_ids}
    if not chosen:
        raise InputError("No claim was chosen", "Tick at least one.")
    return "\n\n".join(
        f"{board.wording(claim)} [^{number}]"
        for number, claim in enumerate(board.report.claims, 1)
        if claim.id in chosen
    )


def check_draft(root: Path, draft: str, setup: Setup) -> CheckedDraft:
    bench = _Bench(EvidenceBoard(root))
    sentences = list(bench.split(draft))
    if not sentences:
        raise InputError("The draft is empty", "Choose claims to start from.")
    if len(sentences) > MOST_SENTENCES:
        raise InputError(f"The draft has over {MOST_SENTENCES} sentences", "Check it in parts.")
    offline = envelopes.load(root, SETTINGS).offline
    settings = RunSettings(topic="", offline=offline, local_models=setup.config.local_models)
    gate = build_code_gate(Services(settings, setup.config, setup.env))
    checked = asyncio.run(bench.check(gate, sentences))
    passed = all(item.ruling.verdict == "supported" for item in checked)
    return CheckedDraft(checked, passed, bench.markdown(checked))


class _Bench:
    def __init__(self, board: EvidenceBoard) -> None:
        self._board = board
        self._claims = dict(enumerate(board.report.claims, 1))
        self._language = board.report.language

    def split(self, draft: str) -> Iterator[Sentence]:
        for line_number, line in enumerate(draft.splitlines(), 1):
            parts = [*_MARKS.split(line), "", ""]
            for at in range(0, len(parts), 3):
                text, marks, stop = parts[at : at + 3]
                numbers = tuple(dict.fromkeys(map(int, _MARK.findall(marks))))
                whole = Sentence(line_number, one_line(text.rstrip() + stop), numbers)
                yield from self._sentences(whole, opens_line=at == 0)

    def _sentences(self, whole: Sentence, *, opens_line: bool) -> Iterator[Sentence]:
        start = _LINE_START.match(whole.text)
        if opens_line and start and not self._unchanged(whole):
            whole = replace(whole, text=whole.text[start.end() :], prefix=start[0])
        if self._unchanged(whole):
            yield whole
            return
        for position, (first, last) in enumerate(sentence_spans(whole.text, self._language)):
            yield replace(whole, text=whole.text[first:last], prefix=whole.prefix * (not position))

    async def check(self, gate: Gate, sentences: Sequence[Sentence]) -> list[CheckedSentence]:
        settled = [self._without_the_gate(sentence) for sentence in sentences]
        edited = [s for s, ruling in zip(sentences, settled, strict=True) if ruling is None]
        assertions = [self._assertion(sentence) for sentence in edited]
        others = {c.text.source.id: c.text for assertion in assertions for c in assertion.cites}
        judged = iter(await gate.check(Unjournalled(), assertions, list(others.values())))
        return [
            CheckedSentence(sentence, ruling or next(judged), self._is_inferred(sentence))
            for sentence, ruling in zip(sentences, settled, strict=True)
        ]

    def markdown(self, checked: Sequence[CheckedSentence]) -> str:
        lines: dict[int, list[str]] = {}
        for item in checked:
            sentence, verdict = item.sentence, item.ruling.verdict
            marks = "".join(f"[^{n}]" for n in sentence.numbers if n in self._claims)
            flag = verdict if verdict != "supported" else "inference" * item.inferred
            text = f"{sentence.prefix}{escape(sentence.text)}{marks}"
            lines.setdefault(sentence.line, []).append(f"{text} **({flag})**" if flag else text)
        cited = sorted({n for item in checked for n in item.sentence.numbers} & set(self._claims))
        notes = [f"[^{number}]: {self._footnote(self._claims[number])}" for number in cited]
        return "\n\n".join([*map(" ".join, lines.values()), *notes]) + "\n"

    def _footnote(self, claim: Claim) -> str:
        citations = self._board.citations
        places: list[str] = []
        for evidence in citations.evidence_for([claim.id]):
            reference = citations.reference(evidence)
            file_name = escape(citations.sources[evidence.source_id].name)
            where = f"<{reference.url}>" if reference.url else file_name
            places.append(f"{escape(reference.name)}, {where}")
        return "; ".join(dict.fromkeys(places))

    def _without_the_gate(self, sentence: Sentence) -> Ruling | None:
        if unknown := [number for number in sentence.numbers if number not in self._claims]:
            return Ruling(verdict="uncited", reason=f"The report has no claim {unknown[0]}.")
        if sentence.is_heading:
            known = [self._board.report.question, *(c.text for c in self._claims.values())]
            return check_label(sentence.text, known, self._language)
        if claim := self._unchanged(sentence):
            return Ruling(verdict=claim.verdict, reason="It is the checked claim, word for word.")
        if self._is_inferred(sentence):
            claims = self._cited(sentence)
            claims += [self._board.claim(i) for claim in claims for i in claim.premise_ids]
            return check_inference(sentence.text, [c.text for c in claims], self._language)
        sources = [cited.text.source for cited in self._assertion(sentence).cites]
        if retracted := blocked_by_retraction(sentence.text, sources):
            return Ruling(verdict="unsupported", reason=retracted)
        return None

    def _assertion(self, sentence: Sentence) -> Assertion:
        board = self._board
        evidence = board.citations.evidence_for(claim.id for claim in self._cited(sentence))
        cites = [Cited(board.text(item.source_id), (item.start, item.end)) for item in evidence]
        return Assertion(sentence.text, cites)

    def _cited(self, sentence: Sentence) -> list[Claim]:
        return [self._claims[number] for number in sentence.numbers if number in self._claims]

    def _unchanged(self, sentence: Sentence) -> Claim | None:
        cited = self._cited(sentence)
        return next((claim for claim in cited if self._board.wording(claim) == sentence.text), None)

    def _is_inferred(self, sentence: Sentence) -> bool:
        return any(claim.tier == "blue" for claim in self._cited(sentence))
