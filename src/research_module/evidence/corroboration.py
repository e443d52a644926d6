"""Finds the evidence of other sources that says what a claim says."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from research_module.contracts.evidence import Evidence
from research_module.contracts.sources import SourceText
from research_module.evidence.examination import examine
from research_module.evidence.passages import SourceReader
from research_module.evidence.reading.names import name_positions
from research_module.evidence.reading.sentence import read_sentence
from research_module.text.language import detect_language
from research_module.text.terms import terms

_RAREST_TERMS = 3
_MOST_CANDIDATES = 200
_SHARED_TERMS = 0.6
_SPECIFIC = 4  # words; a shorter statement with no name in it could be about anything


class Corroborator:
    def __init__(self, evidence: Mapping[str, Evidence], texts: Mapping[str, SourceText]) -> None:
        self._evidence = evidence
        self._readers = {source_id: SourceReader(text) for source_id, text in texts.items()}
        self._terms: dict[str, set[str]] = {}
        self._holders: dict[str, list[str]] = defaultdict(list)
        for identifier, item in sorted(evidence.items()):
            if item.source_id in texts:
                self._terms[identifier] = set(terms(item.quote))
                for term in self._terms[identifier]:
                    self._holders[term].append(identifier)

    def candidates(self, text: str) -> Iterator[Evidence]:
        wanted = set(terms(text))
        rarest = sorted(wanted & self._holders.keys(), key=lambda t: (len(self._holders[t]), t))
        holders = {i for t in rarest[:_RAREST_TERMS] for i in self._holders[t][:_MOST_CANDIDATES]}
        for identifier in sorted(holders):
            if len(wanted & self._terms[identifier]) >= len(wanted) * _SHARED_TERMS:
                yield self._evidence[identifier]

    def confirms(self, text: str, item: Evidence) -> bool:
        """Only by the code checks, so a paraphrase does not count."""
        claim = read_sentence(text, detect_language(text))
        if len(claim.content) < _SPECIFIC and not name_positions(claim):
            return False
        reader = self._readers[item.source_id]
        return not examine(claim, reader.in_span(item.start, item.end), [reader]).objections

    def covers(self, text: str, item: Evidence) -> bool:
        """Whether it gives every figure and name of a claim that has already passed the gate."""
        claim = read_sentence(text, detect_language(text))
        reader = self._readers[item.source_id]
        return examine(claim, reader.in_span(item.start, item.end), [reader]).fault is None
