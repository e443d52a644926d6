"""Decides all that code can decide about an assertion."""

from collections.abc import Sequence
from dataclasses import dataclass

from research_module.contracts.gate import Assertion, Cited, Ruling
from research_module.contracts.sources import SourceText
from research_module.evidence.checks.quotations import find_quotations, quoted_passages
from research_module.evidence.examination import Examination, coverage, examine
from research_module.evidence.finder import Finder
from research_module.evidence.passages import Passage, SourceReader
from research_module.evidence.reading.sentence import Sentence, read_sentence
from research_module.evidence.rulings import ruling
from research_module.text.language import detect_language
from research_module.text.sentences import count_words

_SMALL_SOURCE = 30  # blocks
_SMALL_TEXT = 6000  # characters
_BLOCKS_SEARCHED = 12
_BLOCKS_ELSEWHERE = 6
_TELLING_QUOTATION = 3  # words
_MAY_BE_PARAPHRASE = 0.6  # share of words in common
_VERBATIM = "The source says this word for word."


@dataclass(frozen=True)
class OpenCase:
    """A claim in which code found no fault, for a model to judge."""

    examination: Examination
    elsewhere: Sequence[Passage]  # what the other sources say on the subject

    @property
    def by_code(self) -> Ruling:
        """The ruling if no model is asked."""
        objections, passage = self.examination.objections, self.examination.passage
        if not objections:
            return ruling("supported", "The source says this in nearly the same words.", passage)
        reason = f"{objections[0].reason} No model was at hand to judge a paraphrase."
        return ruling("unchecked", reason, passage)


class Examiner:
    """Keeps what it has read, so that a source is analysed once however often it is cited."""

    def __init__(self) -> None:
        self._readers: dict[str, SourceReader] = {}
        self._finders: dict[tuple[str, ...], Finder] = {}

    def examine(self, assertion: Assertion, others: Sequence[SourceText]) -> Ruling | OpenCase:
        if not assertion.cites:
            return ruling("uncited", "It cites no source.")
        for cited in assertion.cites:
            if verbatim := self._verbatim(assertion.text.strip(), cited):
                return verbatim
        readers = list(dict.fromkeys(self._reader(cited.text) for cited in assertion.cites))
        claim = _read_claim(assertion.text, readers[0])
        found = [p for cited in assertion.cites for p in self._passages(claim, cited)]
        examination = examine(claim, list(dict.fromkeys(found)), readers)
        if not examination.objections and (same := _same_words(examination)):
            return ruling("supported", _VERBATIM, same)
        elsewhere = self._elsewhere(claim, readers, others)
        if examination.objections and (home := _true_home(examination, readers, elsewhere)):
            reason = f"This is in {home.reader.source.name}, not in the source cited."
            return ruling("misattributed", reason, home)
        if fault := examination.fault:
            return ruling(fault.verdict, fault.reason, fault.passage or examination.passage)
        return OpenCase(examination, elsewhere)

    def read(self, texts: Sequence[SourceText]) -> None:
        self._finder(texts)
        for text in texts:
            _ = self._reader(text).vocabulary

    def _verbatim(self, text: str, cited: Cited) -> Ruling | None:
        """The cheap case: the assertion is its cited span, and that is whole sentences or rows."""
        if not text or cited.span is None:
            return None
        start, end = cited.span
        quote = cited.text.document.text[start:end]
        if quote.split() != text.split() or not self._reader(cited.text).is_whole(start, end):
            return None
        source_id = cited.text.source.id
        return Ruling(
            verdict="supported",
            reason=_VERBATIM,
            source_id=source_id,
            start=start,
            end=end,
            quote=quote,
        )

    def _passages(self, claim: Sentence, cited: Cited) -> list[Passage]:
        reader = self._reader(cited.text)
        if cited.span:
            return reader.in_span(*cited.span)
        size = len(reader.document.text)
        if len(reader.blocks) <= _SMALL_SOURCE and size <= _SMALL_TEXT:
            return reader.in_span(0, size)
        quoted = [p for q in find_quotations(claim.text) for p in quoted_passages(q, [reader])]
        return quoted + self._finder([cited.text]).find(claim.text, _BLOCKS_SEARCHED)

    def _elsewhere(
        self, claim: Sentence, cited: Sequence[SourceReader], others: Sequence[SourceText]
    ) -> list[Passage]:
        found = self._finder(others).find(claim.text, _BLOCKS_ELSEWHERE)
        return [passage for passage in found if passage.reader not in cited]

    def _reader(self, text: SourceText) -> SourceReader:
        if text.source.id not in self._readers:
            self._readers[text.source.id] = SourceReader(text)
        return self._readers[text.source.id]

    def _finder(self, texts: Sequence[SourceText]) -> Finder:
        ids = tuple(text.source.id for text in texts)
        if ids not in self._finders:
            self._finders[ids] = Finder([self._reader(text) for text in texts])
        return self._finders[ids]


def _read_claim(text: str, cited: SourceReader) -> Sentence:
    """A claim too short to show its language is taken to be in its source's."""
    language = detect_language(text)
    claim = read_sentence(text, language)
    if language == "en" != cited.language:
        words = {token.key for token in claim.tokens if token.text.islower() and not token.figure}
        if len(words & cited.vocabulary) * 2 > len(words):
            return read_sentence(text, cited.language)
    return claim


def _same_words(examination: Examination) -> Passage | None:
    words = examination.claim.text.split()
    return next((m.passage for m in examination.matches if m.passage.text.split() == words), None)


def _true_home(
    examination: Examination, cited: Sequence[SourceReader], elsewhere: Sequence[Passage]
) -> Passage | None:
    """Where another source has the quotation that the cited ones lack, or the whole statement."""
    claim = examination.claim
    readers = list(dict.fromkeys(passage.reader for passage in elsewhere))
    for quotation in find_quotations(claim.text):
        telling = count_words(quotation) >= _TELLING_QUOTATION
        if telling and not quoted_passages(quotation, cited):
            return next(iter(quoted_passages(quotation, readers)), None)
    if not examination.fault and coverage(claim, examination.passages[:3]) >= _MAY_BE_PARAPHRASE:
        return None
    for reader in readers:
        passages = [passage for passage in elsewhere if passage.reader is reader]
        if coverage(claim, passages) >= _MAY_BE_PARAPHRASE:
            there = examine(claim, passages, [reader])
            if not there.objections:
                return there.passage
    return None
