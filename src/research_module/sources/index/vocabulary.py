"""What a word of a question stands for in one set of sources."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from research_module.sources.index.database import Database
from research_module.sources.index.occurrences import Floats, Occurrences
from research_module.text.terms import is_bigram, stem
from research_module.text.thesaurus import synonyms

_COMPOUNDING = frozenset({"de", "nl"})
_MOST_VARIANTS = 20
_RECURRENCE_POWER = 0.15
_COLLECTION_RARITY = 0.2
_STRAY_BIGRAM_RARITY = 0.5  # half of all bigrams straddle two words


@dataclass(frozen=True)
class Concept:
    word: str
    terms: frozenset[str]  # its stems, or failing those its nearest spellings
    related: frozenset[str]  # synonyms, and compounds that hold it
    exact: Occurrences
    loose: Occurrences  # of the related terms
    passages_by_source: Floats  # how many of each source's passages hold it
    rarity: float
    collection: NDArray[np.bool_] | None  # the sources in a folder of this name

    @property
    def known(self) -> bool:
        return bool(len(self.exact.keys) or len(self.loose.keys)) or self.collection is not None


class Vocabulary:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._languages = sorted(set(database.languages))
        self._folders = _folder_words(database.names)
        self._concepts: dict[str, Concept] = {}

    def concept(self, word: str) -> Concept:
        if word not in self._concepts:
            self._concepts[word] = self._look_up(word)
        return self._concepts[word]

    def phrase(self, words: Sequence[str]) -> Occurrences:
        """Where these words stand in this order, with room for a middle name."""
        places = [self.concept(word).exact for word in words]
        if not places:
            return Occurrences.of_any(())
        return reduce(lambda a, b: a.followed_by(b, within=2), places)

    def _look_up(self, word: str) -> Concept:
        stems = {stem(word, language) for language in self._languages}
        terms = {term for term in stems if self._has(term)} or self._near(word, stems)
        related = ({stem(other) for other in synonyms(word)} | self._compounds(stems)) - terms
        exact, loose = self._places(terms), self._places(related)
        places = Occurrences.of_any([exact, loose])
        holders = places.passages
        by_source = self._database.per_source(np.ones(len(holders)), holders)
        collection = self._collection(word)
        rarity = self._rarity(len(places.keys), by_source)
        if is_bigram(word) and not len(places.keys):
            rarity *= _STRAY_BIGRAM_RARITY
        return Concept(
            word=word,
            terms=frozenset(terms),
            related=frozenset(related),
            exact=exact,
            loose=loose,
            passages_by_source=by_source,
            rarity=rarity if collection is None else rarity * _COLLECTION_RARITY,
            collection=collection,
        )

    def _rarity(self, occurrences: int, passages_by_source: Floats) -> float:
        """The margins keep the few words of a small folder from all seeming common."""
        holders = float(passages_by_source.sum())
        idf = math.log(1 + (len(self._database.length) - holders + 5) / (holders + 1))
        # A word that pages are about recurs in them. One that is merely rare stands alone.
        recurrence = (occurrences + 6) / (int(np.count_nonzero(passages_by_source)) + 3)
        return idf * min(recurrence, 6) ** _RECURRENCE_POWER

    def _has(self, term: str) -> bool:
        return len(self._database.occurrences(term).keys) > 0

    def _places(self, terms: set[str]) -> Occurrences:
        return Occurrences.of_any(map(self._database.occurrences, sorted(terms)))

    def _near(self, word: str, stems: set[str]) -> set[str]:
        """For a word the sources lack: a longer form of it, or the word with one slip mended."""
        if is_bigram(word) and len(word) == 1:
            return set(self._database.terms_starting(word)[:_MOST_VARIANTS])
        root = min(stems, key=lambda term: (len(term), term), default=word)
        if len(root) < 6 or not root.isalpha():
            return set()
        from rapidfuzz.distance import OSA  # most questions have no such word

        neighbours = self._database.terms_starting(root[:3])
        near = (t for t in neighbours if t.startswith(root) or OSA.distance(t, root) == 1)
        return set([*near][:1])

    def _compounds(self, stems: set[str]) -> set[str]:
        """Urlaub is found in Urlaubsanspruch, and the other way round."""
        if _COMPOUNDING.isdisjoint(self._languages):
            return set()
        found: set[str] = set()
        for root in (root for root in stems if len(root) >= 5):
            found.update(self._database.terms_starting(root)[:_MOST_VARIANTS])
            cuts = range(3, len(root) - 2)
            parts = (part for cut in cuts for part in (root[:cut], root[cut:]) if len(part) >= 5)
            found.update(filter(self._has, parts))
        return found

    def _collection(self, word: str) -> NDArray[np.bool_] | None:
        named = {
            folder
            for folder in set(self._folders)
            if any(w == word or (len(word) >= 6 and w.startswith(word)) for w in folder)
        }
        return np.array([folder in named for folder in self._folders]) if named else None


def _folder_words(names: Sequence[str]) -> list[tuple[str, ...]]:
    """The words of each file's top folder. One folder that holds only folders is looked into."""
    paths = [[] if "://" in name else name.split("/")[:-1] for name in names]
    wrapped = all(len(path) > 1 and path[0] == paths[0][0] for path in paths)
    depth = 2 if wrapped else 1
    return [tuple(re.findall(r"[^\W\d_]{3,}", " ".join(path[:depth]).lower())) for path in paths]
