"""From a sub-question to evidence: rank passages, skim the best, and quote what stands out."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from research_module.contracts.base import content_id
from research_module.contracts.evidence import Evidence
from research_module.contracts.plan import SubQuestion
from research_module.gather.retrieval.excerpts import Excerpt
from research_module.gather.retrieval.queries import is_touched, make_query
from research_module.gather.retrieval.skimming import Skimmed, skim
from research_module.sources.index.corpus import Corpus
from research_module.sources.index.ranking import Hit
from research_module.text.asking import asks_for_a_fact
from research_module.text.language import detect_language
from research_module.text.sentences import count_words

_MOST_QUERIES = 10
_WORDS_PER_PASSAGE, _FEWEST_PASSAGES, _PASSAGES_AT_A_GLANCE = 42, 24, 10
# Beside the best: how well a passage must score to be skimmed, and an excerpt to be quoted.
_WORTH_SKIMMING, _WORTH_QUOTING = 0.45, 0.15
_ENOUGH_OF_THE_QUERY = 0.55
# A fact stands in one or two passages, so the lesser ones fall away faster.
_SHARPNESS, _SHARPNESS_FOR_A_FACT = 2.0, 4.0
_PER_EARLIER_EXCERPT = 0.05

# The reranker reads about twenty passages a second, so a topic's parts share its time.
_RERANKED_FOR_A_TOPIC, _RERANKED_FOR_A_PART = 16, 6
_WORDS_RERANKED = 50
_RERANKER_SWAY = 0.5


class Scorer(Protocol):
    def score(self, query: str, passages: Sequence[str]) -> list[float]: ...


@dataclass(frozen=True)
class _Find:
    skimmed: Skimmed
    excerpt: Excerpt
    relevance: float


@dataclass(frozen=True)
class _Search:
    corpus: Corpus
    question: SubQuestion
    topic: str
    passages: int
    reranked: int


class Retriever:
    def __init__(self, reranker: Scorer | None) -> None:
        self._reranker = reranker

    def find(
        self, corpus: Corpus, question: SubQuestion, topic: str, *, words: int, max_sources: int
    ) -> list[Evidence]:
        """Best first; empty when the corpus does not touch the question."""
        queries = _queries(question)
        passages = max(_FEWEST_PASSAGES, words // _WORDS_PER_PASSAGE) // min(len(queries), 2)
        is_whole = question.text.split() == topic.split()
        reranked = (_RERANKED_FOR_A_TOPIC if is_whole else _RERANKED_FOR_A_PART) // len(queries)
        search = _Search(corpus, question, topic, passages, reranked)
        finds = [find for text in queries for find in self._answer(search, text)]
        finds.sort(key=lambda find: -find.relevance)
        return _within(finds, question.id, words, max_sources)

    def glance(self, corpus: Corpus, question: SubQuestion, topic: str) -> list[list[Hit]]:
        """A first look, by the index alone: the best hits of each query that is touched."""
        queries = [make_query(text, question, topic) for text in _queries(question)]
        rankings = [(query, corpus.rank(query, _PASSAGES_AT_A_GLANCE)) for query in queries]
        return [found.hits for query, found in rankings if is_touched(corpus, query, found, None)]

    def _answer(self, search: _Search, text: str) -> list[_Find]:
        """Each query is scaled by its own best find, so that every subject gets its share."""
        corpus, question = search.corpus, search.question
        query = make_query(text, question, search.topic)
        ranking = corpus.rank(query, search.passages)
        asked = search.topic if question.origin == "lead" else question.text
        near = _near_the_best(
            ranking.hits, () if query.required or not question.facet else query.focus
        )
        read = [skimmed for hit in near if (skimmed := skim(corpus, hit, ranking, asked)).excerpts]
        logits = self._logits(search, text, read[: search.reranked])
        if not read or not is_touched(corpus, query, ranking, max(logits, default=None)):
            return []
        sharpness = _SHARPNESS_FOR_A_FACT if asks_for_a_fact(search.topic) else _SHARPNESS
        finds = [
            _Find(skimmed, excerpt, worth * salience / (1 + _PER_EARLIER_EXCERPT * earlier))
            for skimmed, worth in zip(read, _worth(read, logits, sharpness), strict=True)
            for earlier, (excerpt, salience) in enumerate(skimmed.excerpts)
        ]
        best = max(find.relevance for find in finds)
        strength = 0.6 + 0.4 * min(1, max(skimmed.hit.coverage for skimmed in read[:3]))
        return [
            replace(find, relevance=strength * find.relevance / best)
            for find in finds
            if find.relevance >= _WORTH_QUOTING * best
        ]

    def _logits(self, search: _Search, query: str, read: Sequence[Skimmed]) -> list[float]:
        languages = {search.corpus.language(skimmed.hit.source_id) for skimmed in read}
        if not (self._reranker and read and languages | {detect_language(search.topic)} == {"en"}):
            return []
        return self._reranker.score(query, [_gist(skimmed) for skimmed in read])


def _queries(question: SubQuestion) -> list[str]:
    return list(dict.fromkeys(question.queries or [question.text]))[:_MOST_QUERIES]


def _near_the_best(hits: Sequence[Hit], facet: Sequence[str]) -> list[Hit]:
    """Where some passages speak of the facet asked about, the others are left out."""
    hits = [hit for hit in hits if hit.matched.intersection(facet)] or hits
    return [
        hit
        for hit in hits
        if hit.score >= _WORTH_SKIMMING * hits[0].score
        and hit.own_coverage >= _ENOUGH_OF_THE_QUERY * hits[0].own_coverage
    ]


def _gist(skimmed: Skimmed) -> str:
    excerpts = sorted((excerpt for excerpt, _ in skimmed.excerpts[:2]), key=lambda e: e.start)
    quotes = (skimmed.text.document.text[e.start : e.end] for e in excerpts)
    return " ".join(f"{skimmed.place()}. {' '.join(quotes)}".split()[:_WORDS_RERANKED])


def _worth(read: Sequence[Skimmed], logits: Sequence[float], sharpness: float) -> list[float]:
    """The reranker moves a passage up or down from the average; those it never saw sink a bit."""
    mean = sum(logits) / max(len(logits), 1)
    shifts = [_RERANKER_SWAY * math.tanh((logit - mean) / 4) for logit in logits]
    shifts += [-_RERANKER_SWAY / 4 * bool(logits)] * (len(read) - len(logits))
    return [s.hit.score**sharpness * math.exp(shift) for s, shift in zip(read, shifts, strict=True)]


def _within(finds: Iterable[_Find], question_id: str, words: int, sources: int) -> list[Evidence]:
    kept: dict[str, Evidence] = {}
    used: set[str] = set()
    for find in finds:
        source_id = find.skimmed.hit.source_id
        if words <= 0:
            break
        if source_id not in used and len(used) >= sources:
            continue
        used.add(source_id)
        for excerpt in filter(None, (find.excerpt.leans_on, find.excerpt)):
            evidence = _evidence(find, excerpt, question_id)
            if not any(_holds(other, evidence) for other in kept.values()):
                kept[evidence.id] = evidence
                words -= count_words(evidence.quote)
    return list(kept.values())


def _holds(outer: Evidence, inner: Evidence) -> bool:
    inside = outer.start <= inner.start and inner.end <= outer.end
    return inside and outer.source_id == inner.source_id


def _evidence(find: _Find, excerpt: Excerpt, question_id: str) -> Evidence:
    passage, source_id = find.skimmed.passage, find.skimmed.hit.source_id
    document = find.skimmed.text.document
    place = [b for b in (*passage.headings, *passage.terms) if b.start < excerpt.start]
    anchors = [b.anchor for b in (*passage.headings, *passage.terms) if b.anchor]
    is_row = excerpt.kind == "table_row"
    return Evidence(
        id=content_id("e", source_id, excerpt.start, excerpt.end),
        source_id=source_id,
        quote=document.text[excerpt.start : excerpt.end],
        start=excerpt.start,
        end=excerpt.end,
        kind=excerpt.kind,
        headings=[document.text_of(block) for block in place],
        anchor=anchors[-1] if anchors else None,
        page=excerpt.block.page,
        table_header=document.cells(excerpt.header) if excerpt.header else [],
        cells=document.cells(excerpt.block) if is_row else [],
        relevance={question_id: round(find.relevance, 4)},
    )
