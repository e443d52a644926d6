"""Ranks passages by how well they fit a query's words, and by what else speaks for them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise

import numpy as np

from research_module.sources.index.database import Database
from research_module.sources.index.fit import Fit, Fitter
from research_module.sources.index.occurrences import Floats, Integers, Occurrences
from research_module.sources.index.vocabulary import Concept, Vocabulary

# Beside a word that is asked for.
_AS_PHRASE, _AS_CONTEXT = 0.4, 0.25
_COVERAGE_POWER = 0.2

# Bonuses, and then the factors for what speaks against a passage.
_TITLE_IS_THE_QUERY, _FAVOURED, _PER_CITATION, _OPENS_PAGE = 0.25, 0.15, 0.07, 0.05
_INTRODUCES_IT = 0.5
_OTHER_COLLECTION, _LACKS_A_NAME, _LACKS_THE_FOCUS, _RELEASE_NOTES = 0.3, 0.75, 0.7, 0.7
_REFERENCE_ENTRY, _PER_LATER_PART = 0.88, 0.04

_HISTORY_NAME = re.compile(r"release|relnotes|change_?log|changes|whats_?new", re.IGNORECASE)
_FITS_AT_HAND = 128


@dataclass(frozen=True)
class Query:
    words: Sequence[str]  # folded, in the order they were written
    weights: Mapping[str, float] = field(default_factory=dict[str, float])  # 1 unless named here
    context: Sequence[str] = ()  # words that only help to choose between matches
    names: Sequence[Sequence[str]] = ()  # a page that never mentions one is about something else
    focus: Sequence[str] = ()  # a passage with none of these is beside the point
    subject: Sequence[str] = ()  # one of several that are compared
    required: Sequence[str] = ()  # a name that every page must hold, unless it is favoured
    favoured: Sequence[str] = ()  # source ids


@dataclass(frozen=True)
class Hit:
    source_id: str
    passage: int  # its place among its source's passages
    score: float  # about 1 for a perfect match
    coverage: float  # the share of the query that it holds, rare words counting for more
    own_coverage: float  # the same, without what only its source's title holds
    matched: frozenset[str]  # the query's words that it or its headings hold


@dataclass(frozen=True)
class Ranking:
    hits: list[Hit]
    concepts: list[Concept]
    weights: dict[str, float]  # by word, rarity included


class Ranker:
    def __init__(self, database: Database, vocabulary: Vocabulary) -> None:
        self._database, self._vocabulary = database, vocabulary
        self._fitter = Fitter(database)
        self._is_history = np.array([bool(_HISTORY_NAME.search(n)) for n in database.names], bool)
        place = np.arange(len(database.length)) - database.first_passage[database.source_of]
        self._openness = 1 / (1 + place / 3)
        self._prior = _prior(database) * (1 + _OPENS_PAGE * self._openness)
        self._fit = lru_cache(_FITS_AT_HAND)(self._fit_of)

    def rank(self, query: Query, limit: int) -> Ranking:
        database, concept = self._database, self._vocabulary.concept
        asked = list(dict.fromkeys(query.words))
        if not asked or not len(database.length):
            return Ranking([], [], {})
        weights = {word: _AS_CONTEXT * concept(word).rarity for word in query.context}
        weights |= {word: query.weights.get(word, 1.0) * concept(word).rarity for word in asked}
        fits = {word: self._fit(word) for word in weights}
        total = sum(weights[word] for word in asked)
        coverage = self._held([(weights[word] / total, fits[word]) for word in asked])
        phrases = [
            (_AS_PHRASE * (weights[first] + weights[second]) / 2, self._fit(first, second))
            for first, second in dict.fromkeys(pairwise(query.words))
        ]
        scores = self._about([*((weights[word], fit) for word, fit in fits.items()), *phrases])
        scores *= coverage**_COVERAGE_POWER * self._standing(query, fits) / total
        best = _best(scores, limit)
        says = {word: np.isin(best, fits[word].saying) for word in asked}
        hits = [
            Hit(
                source_id=database.source_ids[int(source)],
                passage=int(at - database.first_passage[source]),
                score=float(scores[at]),
                coverage=float(coverage[at]),
                own_coverage=sum(weights[word] for word in asked if says[word][n]) / total,
                matched=frozenset(w for w in asked if says[w][n] or fits[w].in_title[source]),
            )
            for n, (at, source) in enumerate(zip(best, database.source_of[best], strict=True))
        ]
        return Ranking(hits, [concept(word) for word in weights], weights)

    def _fit_of(self, word: str, *following: str) -> Fit:
        if following:
            phrase = self._vocabulary.phrase((word, *following))
            return self._fitter.fit(phrase, Occurrences.of_any(()))
        concept = self._vocabulary.concept(word)
        return self._fitter.fit(concept.exact, concept.loose)

    def _about(self, fits: Sequence[tuple[float, Fit]]) -> Floats:
        """For each passage, the weighted sum of its fits."""
        by_page = np.sum([weight * fit.by_page for weight, fit in fits], axis=0)
        about = by_page[self._database.source_of]
        for weight, fit in fits:
            about[fit.passages] += weight * fit.more
        return about

    def _held(self, fits: Sequence[tuple[float, Fit]]) -> Floats:
        """For each passage, the weight of the words that it or its source's title holds."""
        source_of = self._database.source_of
        held = np.sum([weight * np.sign(fit.in_title) for weight, fit in fits], axis=0)[source_of]
        for weight, fit in fits:
            held[fit.saying] += weight * (fit.in_title[source_of[fit.saying]] == 0)
        return held

    def _standing(self, query: Query, fits: Mapping[str, Fit]) -> Floats:
        """What speaks for or against a passage, apart from how often it holds the words."""
        database = self._database
        in_title = np.sum([fit.in_title for fit in fits.values()], axis=0)
        page = 1 + _TITLE_IS_THE_QUERY * np.minimum(in_title / database.title_length, 1)
        page *= self._scope(query) * np.where(self._stale(query, fits), _RELEASE_NOTES, 1)
        standing = page[database.source_of] * self._prior
        # Who only names what a page is called wants its opening.
        own = [w for w in query.words if self._vocabulary.concept(w).collection is None]
        if own and (called := np.all([fits[word].in_title for word in own], axis=0)).any():
            standing *= 1 + _INTRODUCES_IT * called[database.source_of] * self._openness
        if focus := [(1, fits[word]) for word in query.focus if word in fits]:
            standing *= np.where(self._held(focus), 1, _LACKS_THE_FOCUS)
        return standing

    def _scope(self, query: Query) -> Floats:
        """Whether each page is about what the query names."""
        concept = self._vocabulary.concept
        favoured = np.array([each in query.favoured for each in self._database.source_ids])
        page = 1.0 + _FAVOURED * favoured
        collections = [c for word in query.words if (c := concept(word).collection) is not None]
        if collections:
            # What is asked of one product is not answered by another's manual.
            strict = any(concept(word).collection is not None for word in query.subject)
            page *= np.where(np.any(collections, axis=0), 1, 0 if strict else _OTHER_COLLECTION)
        for name in query.names:
            if all(concept(word).collection is None for word in name):
                page *= np.where(self._pages_of(self._vocabulary.phrase(name)), 1, _LACKS_A_NAME)
        if query.required:
            page *= np.maximum(self._pages_of(self._vocabulary.phrase(query.required)), favoured)
        return page

    def _pages_of(self, places: Occurrences) -> Floats:
        pages = np.zeros(len(self._database.source_ids))
        pages[self._database.source_of[places.passages]] = 1
        return pages

    def _stale(self, query: Query, fits: Mapping[str, Fit]) -> Floats:
        """Release notes mention everything once. They count when they or their version is asked."""
        stale = self._is_history * float(not any(map(_HISTORY_NAME.match, query.words)))
        for version in (word for word in query.words if "." in word):
            stale *= 1 - fits[version].in_title
        return stale


def _best(scores: Floats, limit: int) -> Integers:
    """Best first. Of equals, the earlier."""
    matching = np.flatnonzero(scores)
    rounded = -scores[matching].round(9)
    if len(matching) > limit:
        near = rounded <= np.partition(rounded, limit)[limit]
        matching, rounded = matching[near], rounded[near]
    return matching[np.argsort(rounded, kind="stable")[:limit]]


def _prior(database: Database) -> Floats:
    """Prose beats lists of links, a much-cited page an obscure one, and a start a continuation."""
    cited = 1 + _PER_CITATION * np.log1p(np.minimum(database.cited, 30))
    prose = np.minimum(1, 0.25 + 1.1 * database.prose)
    later = 1 + _PER_LATER_PART * np.minimum(database.part, 4)
    return (
        cited[database.source_of] * prose / later * np.where(database.defines, _REFERENCE_ENTRY, 1)
    )
