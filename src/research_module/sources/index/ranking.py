"""Ranks passages by BM25 over weighted fields, blended with how well their whole page fits."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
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

PAGE_SHARE = 0.4
HEADING_W = 3.0
TITLE_W = 1.0
PATH_W = 0.7
CITED_W = 1.0
PHRASE_W = 0.4
SYNONYM_W = 0.6
AUTHORITY = 0.07
HISTORY = 0.7
PART = 0.04
FAVOURED = 0.15
UNFOCUSED = 0.7
OPENING = 0.05
PAGE_TITLE_W = 6.0
PAGE_K = 4.0
PAGE_CITED_W = 2.0
TITLED = 0.25
PAGE_B = 0.7
COVER = 0.2
BODY_B = 0.6
ELSEWHERE = 0.3
UNNAMED = 0.75

_HISTORY_NAME = re.compile(r"release|relnotes|change_?log|changes|whats_?new", re.IGNORECASE)


@dataclass(frozen=True)
class Query:
    words: Sequence[str]  # folded, in the order they were written
    weights: Mapping[str, float] = field(default_factory=dict[str, float])  # 1 unless named here
    context: Sequence[str] = ()  # words that only help to choose between matches
    names: Sequence[Sequence[str]] = ()  # a page that never mentions one is about something else
    focus: Sequence[str] = ()  # a passage with none of these is beside the point
    required: Sequence[str] = ()  # a name that every hit must hold
    favoured: Sequence[str] = ()  # source ids


@dataclass(frozen=True)
class Hit:
    source_id: str
    passage: int  # its place among its source's passages
    score: float  # about 1 for a perfect match
    coverage: float  # the share of the query that it holds, rare words counting for more
    matched: frozenset[str]  # the query's words that it or its headings hold


@dataclass(frozen=True)
class Ranking:
    hits: list[Hit]
    concepts: list[Concept]
    weights: dict[str, float]  # by word, rarity included


def rank(database: Database, vocabulary: Vocabulary, query: Query, limit: int) -> Ranking:
    asked = [vocabulary.concept(word) for word in dict.fromkeys(query.words)]
    context = [vocabulary.concept(w) for w in dict.fromkeys(query.context) if w not in query.words]
    weights = {c.word: query.weights.get(c.word, 1.0) * c.rarity for c in asked}
    weights |= {c.word: CONTEXT_W * c.rarity for c in context}
    if not asked or not len(database.length):
        return Ranking([], [], {})

    scores = np.zeros(len(database.length))
    holds: dict[str, Floats] = {}
    in_title = np.zeros(len(database.source_ids))
    for concept in (*asked, *context):
        counts = concept.exact.counts(len(scores)) + SYNONYM_W * concept.loose.counts(len(scores))
        fit, holds[concept.word] = _fit(database, counts)
        scores += weights[concept.word] * fit
        in_title += np.minimum(database.per_source(counts[TITLE]), 1)
    for first, second in pairwise(vocabulary.concept(word) for word in query.words):
        together = first.exact.followed_by(second.exact, within=2)
        weight = PHRASE_W * (weights[first.word] + weights[second.word]) / 2
        scores += weight * _fit(database, together.counts(len(scores)))[0]

    total = sum(weights[concept.word] for concept in asked)
    coverage = np.sum([weights[c.word] * holds[c.word] for c in asked], axis=0) / total
    # A title that holds nothing but what was asked marks the page on that very subject.
    scores *= 1 + TITLED * np.minimum(in_title / database.title_length, 1)[database.source_of]
    scores *= (
        (coverage > 0) * coverage**COVER * _standing(database, vocabulary, query, asked) / total
    )
    if focus := [holds[word] for word in query.focus if word in holds]:
        scores *= np.where(np.any(focus, axis=0), 1, UNFOCUSED)
    hits = [
        Hit(
            source_id=database.source_ids[database.source_of[at]],
            passage=int(at - database.first_passage[database.source_of[at]]),
            score=float(scores[at]),
            coverage=float(coverage[at]),
            matched=frozenset(c.word for c in asked if holds[c.word][at]),
        )
        for at in np.argsort(-scores, kind="stable")[:limit]
        if scores[at] > 0
    ]
    return Ranking(hits, [*asked, *context], weights)


CONTEXT_W = 0.25


def _fit(database: Database, counts: Floats) -> tuple[Floats, Floats]:
    """From 0 to 1, how much each passage is about one concept; and whether it holds it at all."""
    source_of = database.source_of
    title = np.minimum(database.per_source(counts[TITLE]), 1) / _norm(database.title_length, 0.5)
    heading = np.minimum(counts[HEADING], 1) / _norm(database.heading_length, 0.5)
    own = (
        counts[BODY] / _norm(database.length, BODY_B)
        + HEADING_W * heading / (1 + database.part / 2)
        + PATH_W * np.minimum(counts[PATH], 1)
        + TITLE_W * title[source_of]
    )
    cited = own + CITED_W * np.log1p(counts[CITED_AS])
    page = (
        database.per_source(counts[BODY] + 2 * heading * (database.part == 0))
        / _norm(database.per_source(database.length), PAGE_B)
        + PAGE_TITLE_W * title
        + PAGE_CITED_W * np.log1p(database.per_source(counts[CITED_AS]))
    )
    fit = (1 - PAGE_SHARE) * cited / (cited + 1.2) + PAGE_SHARE * (page / (page + PAGE_K))[
        source_of
    ]
    return fit, (own > 0).astype(np.float64)


def _norm(lengths: Floats, strength: float) -> Floats:
    return 1 - strength + strength * lengths / max(float(lengths.mean()), 1)


def _standing(
    database: Database, vocabulary: Vocabulary, query: Query, asked: Sequence[Concept]
) -> Floats:
    """What speaks for or against a passage, whatever words it holds."""
    page = 1 + AUTHORITY * np.log1p(np.minimum(database.cited, 30))
    page *= _history_penalty(database, asked)
    collections = [c.collection for c in asked if c.collection is not None]
    if collections:
        page *= np.where(np.any(collections, axis=0), 1, ELSEWHERE)
    for name in query.names:
        if all(vocabulary.concept(word).collection is None for word in name):
            page *= np.where(_pages_with(database, vocabulary.phrase(name)), 1, UNNAMED)
    favoured = np.array([source_id in query.favoured for source_id in database.source_ids])
    if query.required:
        page *= np.maximum(_pages_with(database, vocabulary.phrase(query.required)), favoured)
    page *= 1 + FAVOURED * favoured
    prose = np.minimum(1, 0.25 + 1.1 * database.prose)
    place = np.arange(len(prose)) - database.first_passage[database.source_of]
    opening = 1 + OPENING / (1 + place / 3)
    return page[database.source_of] * prose * opening / (1 + PART * np.minimum(database.part, 4))


def _pages_with(database: Database, places: Occurrences) -> Floats:
    pages = np.zeros(len(database.source_ids))
    pages[database.source_of[places.passages]] = 1
    return pages


def _history_penalty(database: Database, asked: Sequence[Concept]) -> Floats:
    """Release notes mention everything once. They count when their version is asked about."""
    if any(_HISTORY_NAME.match(concept.word) for concept in asked):
        return np.ones(len(database.names))
    history = np.array([_HISTORY_NAME.search(name) is not None for name in database.names])
    for concept in asked:
        if "." in concept.word:
            titles = concept.exact.counts(len(database.length))[TITLE]
            history &= database.per_source(titles) == 0
    return np.where(history, HISTORY, 1.0)
