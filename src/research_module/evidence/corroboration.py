"""Finds the evidence of other sources that says what a claim says."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from research_module.contracts.evidence import Evidence
from research_module.contracts.sources import SourceText
from research_module.evidence.examination import Examination, examine
from research_module.evidence.passages import SourceReader
from research_module.evidence.reading.names import name_positions
from research_module.evidence.reading.sentence import read_sentence
from research_module.text.language import detect_language
from research_module.text.terms import terms

_RAREST_TERMS = 3
_MOST_CANDIDATES = 200
_MOST_EXAMINED = 10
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
        shared = {identifier: len(wanted & self._terms[identifier]) for identifier in holders}
        for identifier in sorted(holders, key=lambda i: (-shared[i], i))[:_MOST_EXAMINED]:
            if shared[identifier] >= len(wanted) * _SHARED_TERMS:
                yield self._evidence[identifier]

    def confirms(self, text: str, item: Evidence) -> bool:
        """Only by the code checks, so a paraphrase does not count."""
        examination = self._examine(text, item)
        claim = examination.claim
        is_specific = len(claim.content) >= _SPECIFIC or bool(name_positions(claim))
        return is_specific and not examination.objections

    def covers(self, text: str, item: Evidence) -> bool:
        """Whether it gives every figure and name of a claim that has already passed the gate."""
        return self._examine(text, item).fault is None

    def _examine(self, text: str, item: Evidence) -> Examination:
        reader = self._readers[item.source_id]
        claim = read_sentence(text, detect_language(text))
        return examine(claim, reader.in_span(item.start, item.end), [reader])
