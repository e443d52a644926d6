"""Ranks passages by BM25 over weighted fields, blended with how well their whole page fits."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise

import numpy as np

from research_module.sources.index.database import (
    BODY,
    CITED_AS,
    HEADING,
    PATH,
    TITLE,
    Database,
    Floats,
    Occurrences,
)
from research_module.sources.index.vocabulary import Concept, Vocabulary

# How much a word counts, beside one that is asked for and stands in a passage's body.
_IN_HEADING, _IN_PATH, _IN_TITLE = 3.0, 0.7, 1.6
_HEADING_OVER_TERM = 1.8
_IN_PAGE_HEADING, _IN_PAGE_TITLE, _IN_LINKS_TO_PAGE = 2.0, 6.0, 2.0
_AS_SYNONYM, _AS_PHRASE, _AS_CONTEXT = 0.6, 0.4, 0.25
# The counts at which a passage, and a page, is half about a word.
_PASSAGE_SATURATION, _PAGE_SATURATION = 1.2, 4.0
_PAGE_SHARE = 0.4
_COVERAGE_POWER = 0.2

# Bonuses, and then the factors for what speaks against a passage.
_TITLE_IS_THE_QUERY, _FAVOURED, _PER_CITATION, _OPENS_PAGE = 0.25, 0.15, 0.07, 0.05
_OTHER_COLLECTION, _LACKS_A_NAME, _LACKS_THE_FOCUS, _RELEASE_NOTES = 0.3, 0.75, 0.7, 0.7
_REFERENCE_ENTRY, _PER_LATER_PART = 0.88, 0.04

_HISTORY_NAME = re.compile(r"release|relnotes|change_?log|changes|whats_?new", re.IGNORECASE)
_FITS_AT_HAND = 64


@dataclass(frozen=True)
class Query:
    words: Sequence[str]  # folded, in the order they were written
    weights: Mapping[str, float] = field(default_factory=dict[str, float])  # 1 unless named here
    context: Sequence[str] = ()  # words that only help to choose between matches
    names: Sequence[Sequence[str]] = ()  # a page that never mentions one is about something else
    focus: Sequence[str] = ()  # a passage with none of these is beside the point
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


@dataclass(frozen=True)
class _Fit:
    about: Floats  # from 0 to 1, for each passage
    holds: Floats  # 0 or 1, for each passage
    says: Floats  # the same, leaving out the title
    in_title: Floats  # 0 or 1, for each source


class Ranker:
    def __init__(self, database: Database, vocabulary: Vocabulary) -> None:
        self._database, self._vocabulary = database, vocabulary
        self._body_norm = _norm(database.length, 0.6)
        self._heading_norm = _norm(database.heading_length, 0.5) * np.where(
            database.defines, _HEADING_OVER_TERM, 1
        )
        self._title_norm = _norm(database.title_length, 0.5)
        self._page_norm = _norm(database.per_source(database.length), 0.7)
        self._is_history = np.array([bool(_HISTORY_NAME.search(n)) for n in database.names], bool)
        self._prior = _prior(database)
        self._word_fit = lru_cache(_FITS_AT_HAND)(self._fit_word)

    def rank(self, query: Query, limit: int) -> Ranking:
        database, concept = self._database, self._vocabulary.concept
        asked = list(dict.fromkeys(query.words))
        if not asked or not len(database.length):
            return Ranking([], [], {})
        weights = {word: _AS_CONTEXT * concept(word).rarity for word in query.context}
        weights |= {word: query.weights.get(word, 1.0) * concept(word).rarity for word in asked}
        fits = {word: self._word_fit(word) for word in weights}
        total = sum(weights[word] for word in asked)
        coverage = np.sum([weights[word] * fits[word].holds for word in asked], axis=0) / total
        scores = np.sum([weights[word] * fit.about for word, fit in fits.items()], axis=0)
        scores += self._phrases(query.words, weights)
        scores *= coverage**_COVERAGE_POWER * self._standing(query, fits) / total
        matching = np.flatnonzero(scores)
        hits = [
            Hit(
                source_id=database.source_ids[database.source_of[at]],
                passage=int(at - database.first_passage[database.source_of[at]]),
                score=float(scores[at]),
                coverage=float(coverage[at]),
                own_coverage=sum(weights[w] * float(fits[w].says[at]) for w in asked) / total,
                matched=frozenset(word for word in asked if fits[word].holds[at]),
            )
            for at in matching[np.argsort(-scores[matching].round(9), kind="stable")[:limit]]
        ]
        return Ranking(hits, [concept(word) for word in weights], weights)

    def _phrases(self, words: Sequence[str], weights: Mapping[str, float]) -> Floats:
        scores = np.zeros(len(self._prior))
        for pair in dict.fromkeys(pairwise(words)):
            together = self._vocabulary.phrase(pair)
            if len(together.keys):
                weight = _AS_PHRASE * (weights[pair[0]] + weights[pair[1]]) / 2
                scores += weight * self._fit(together.counts(len(scores))).about
        return scores

    def _fit_word(self, word: str) -> _Fit:
        concept, size = self._vocabulary.concept(word), len(self._prior)
        return self._fit(concept.exact.counts(size) + _AS_SYNONYM * concept.loose.counts(size))

    def _fit(self, counts: Floats) -> _Fit:
        database = self._database
        in_title = np.minimum(database.per_source(counts[TITLE]), 1)
        title = in_title / self._title_norm
        heading = np.minimum(counts[HEADING], 1) / self._heading_norm
        own = (
            counts[BODY] / self._body_norm
            + _IN_HEADING * heading / (1 + database.part / 2)
            + _IN_PATH * np.minimum(counts[PATH], 1)
            + _IN_TITLE * title[database.source_of]
        )
        passage = own + np.log1p(counts[CITED_AS])
        throughout = counts[BODY] + _IN_PAGE_HEADING * heading * (database.part == 0)
        page = (
            database.per_source(throughout) / self._page_norm
            + _IN_PAGE_TITLE * title
            + _IN_LINKS_TO_PAGE * np.log1p(database.per_source(counts[CITED_AS]))
        )
        about = (1 - _PAGE_SHARE) * passage / (passage + _PASSAGE_SATURATION)
        about += _PAGE_SHARE * (page / (page + _PAGE_SATURATION))[database.source_of]
        says = counts[BODY] + counts[HEADING] + counts[PATH]
        return _Fit(about, np.sign(own), np.sign(says), in_title)

    def _standing(self, query: Query, fits: Mapping[str, _Fit]) -> Floats:
        """What speaks for or against a passage, apart from how often it holds the words."""
        database = self._database
        in_title = np.sum([fit.in_title for fit in fits.values()], axis=0)
        page = 1 + _TITLE_IS_THE_QUERY * np.minimum(in_title / database.title_length, 1)
        page *= self._scope(query) * np.where(self._stale(query, fits), _RELEASE_NOTES, 1)
        standing = page[database.source_of] * self._prior
        if focus := [fits[word].holds for word in query.focus if word in fits]:
            standing *= np.where(np.any(focus, axis=0), 1, _LACKS_THE_FOCUS)
        return standing

    def _scope(self, query: Query) -> Floats:
        """Whether each page is about what the query names."""
        concept = self._vocabulary.concept
        favoured = np.array([each in query.favoured for each in self._database.source_ids])
        page = 1.0 + _FAVOURED * favoured
        collections = [c for word in query.words if (c := concept(word).collection) is not None]
        if collections:
            page *= np.where(np.any(collections, axis=0), 1, _OTHER_COLLECTION)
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

    def _stale(self, query: Query, fits: Mapping[str, _Fit]) -> Floats:
        """Release notes mention everything once. They count when they or their version is asked."""
        stale = self._is_history * float(not any(map(_HISTORY_NAME.match, query.words)))
        for version in (word for word in query.words if "." in word):
            stale *= 1 - fits[version].in_title
        return stale


def _norm(lengths: Floats, strength: float) -> Floats:
    mean = float(lengths.sum()) / max(len(lengths), 1)
    return 1 - strength + strength * lengths / max(mean, 1)


def _prior(database: Database) -> Floats:
    """Prose beats lists of links, a much-cited page an obscure one, and a start a continuation."""
    cited = 1 + _PER_CITATION * np.log1p(np.minimum(database.cited, 30))
    prose = np.minimum(1, 0.25 + 1.1 * database.prose)
    place = np.arange(len(prose)) - database.first_passage[database.source_of]
    opening = 1 + _OPENS_PAGE / (1 + place / 3)
    later = 1 + _PER_LATER_PART * np.minimum(database.part, 4)
    return (
        cited[database.source_of]
        * prose
        * opening
        / later
        * np.where(database.defines, _REFERENCE_ENTRY, 1)
    )
