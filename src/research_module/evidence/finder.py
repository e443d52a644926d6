"""Finds the passages that a claim is most likely about, in one source or in hundreds."""

import heapq
import math
from collections import defaultdict
from collections.abc import Sequence

from research_module.evidence.passages import Passage, SourceReader
from research_module.text.terms import words

_PREFIX = 5  # cheaper than a stemmer, and as good for finding candidates
_RAREST_TERMS = 12
_MOST_POSTINGS = 2000
_PASSAGES_PER_BLOCK = 12


class Finder:
    def __init__(self, readers: Sequence[SourceReader]) -> None:
        self._blocks = [(reader, at) for reader in readers for at in range(len(reader.blocks))]
        self._postings: dict[str, list[int]] = defaultdict(list)
        for place, (reader, at) in enumerate(self._blocks):
            for term in _terms(reader.document.text_of(reader.blocks[at])):
                self._postings[term].append(place)

    def find(self, text: str, blocks: int) -> list[Passage]:
        """The passages of the best blocks, best first."""
        wanted = _terms(text)
        known = sorted(wanted & self._postings.keys(), key=lambda t: (len(self._postings[t]), t))
        scores: dict[int, float] = defaultdict(float)
        for term in known[:_RAREST_TERMS]:
            places = self._postings[term]
            if scores and len(places) > _MOST_POSTINGS:
                break
            weight = math.log(1 + len(self._blocks) / len(places))
            for place in places[:_MOST_POSTINGS]:
                scores[place] += weight
        best = heapq.nsmallest(blocks, scores, key=lambda place: (-scores[place], place))
        return [passage for place in best for passage in self._best_in(place, wanted)]

    def _best_in(self, place: int, wanted: set[str]) -> list[Passage]:
        reader, at = self._blocks[place]
        passages = reader.in_block(at)
        if len(passages) <= _PASSAGES_PER_BLOCK:
            return passages
        return heapq.nlargest(
            _PASSAGES_PER_BLOCK, passages, key=lambda passage: len(wanted & _terms(passage.text))
        )


def _terms(text: str) -> set[str]:
    return {word[:_PREFIX] for word in words(text)}
