"""From a sub-question to evidence: rank passages, skim the best, and quote what stands out."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from research_module.contracts.base import content_id
from research_module.contracts.evidence import Evidence
from research_module.contracts.plan import SubQuestion
from research_module.gather.retrieval.excerpts import Excerpt
from research_module.gather.retrieval.finds import (
    Find,
    lifted,
    scaled,
    sees_an_answer,
    shortlist,
    weighed,
)
from research_module.gather.retrieval.foreign import is_foreign_to, rank_across
from research_module.gather.retrieval.overview import skim_through, sources_to_sum_up
from research_module.gather.retrieval.queries import holds_a_key_word, is_touched, make_query
from research_module.gather.retrieval.skimming import skim
from research_module.sources.index.corpus import Corpus
from research_module.sources.index.ranking import Hit
from research_module.text.intent import asks_for_a_fact
from research_module.text.language import detect_language
from research_module.text.sentences import count_words

_MOST_QUERIES = 10
_WORDS_PER_PASSAGE, _FEWEST_PASSAGES, _PASSAGES_AT_A_GLANCE = 42, 24, 10
# Beside the best: how well a passage must score to be skimmed, and how much it must hold.
_WORTH_SKIMMING = 0.45
_ENOUGH_OF_THE_QUERY = 0.55
# A fact stands in one or two passages, so the lesser ones fall away faster.
_SHARPNESS, _SHARPNESS_FOR_A_FACT = 2.0, 4.0
_SAYS_IT_ALL, _MOST_RIVALS, _AS_A_RIVAL = 0.99, 3, 0.8
_PER_EARLIER_TURN = 0.1
_STRENGTH_ACROSS_LANGUAGES, _WORDS_ACROSS_LANGUAGES = 0.5, 250

# The reranker reads about thirty excerpts a second, so a topic's parts share its time.
_RERANKED_FOR_A_QUESTION, _RERANKED_FOR_A_FACET = 18, 10


class Scorer(Protocol):
    def score(self, query: str, passages: Sequence[str]) -> list[float]: ...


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
        if summed_up := sources_to_sum_up(corpus, question.text)[:max_sources]:
            return _within(_overview(corpus, summed_up), question.id, words, max_sources)
        queries = _queries(question)
        passages = max(_FEWEST_PASSAGES, words // _WORDS_PER_PASSAGE) // min(len(queries), 2)
        is_part = question.facet or question.subject
        reranked = (_RERANKED_FOR_A_FACET if is_part else _RERANKED_FOR_A_QUESTION) // len(queries)
        search = _Search(corpus, question, topic, passages, reranked)
        ways = [(self._answer, words), (_across_languages, min(words, _WORDS_ACROSS_LANGUAGES))]
        # A stray quotation in the question's language must not pass for all that there is.
        for way, room in ways[::-1] if is_foreign_to(corpus, _language(search)) else ways:
            if finds := [find for text in queries for find in way(search, text)]:
                finds.sort(key=lambda find: -find.relevance)
                return _within(finds, question.id, room, max_sources)
        return []

    def glance(self, corpus: Corpus, question: SubQuestion, topic: str) -> list[list[Hit]]:
        """A first look, by the index alone: the best hits of each query that is touched."""
        queries = [make_query(text, question, topic) for text in _queries(question)]
        rankings = [(query, corpus.rank(query, _PASSAGES_AT_A_GLANCE)) for query in queries]
        return [found.hits for query, found in rankings if is_touched(corpus, query, found, None)]

    def _answer(self, search: _Search, text: str) -> list[Find]:
        """Each query is scaled by its own best find, so that every subject gets its share."""
        corpus, question = search.corpus, search.question
        query = make_query(text, question, search.topic)
        ranking = corpus.rank(query, search.passages)
        asked = search.topic if question.origin == "lead" else question.text
        seeks_fact = asks_for_a_fact(search.topic)
        hits = _with_rivals(ranking.hits) if seeks_fact else ranking.hits
        near = _near_the_best(hits, () if query.required or not question.facet else query.focus)
        read = [skimmed for hit in near if (skimmed := skim(corpus, hit, ranking, asked)).excerpts]
        finds = weighed(read, _SHARPNESS_FOR_A_FACT if seeks_fact else _SHARPNESS)
        logits = self._logits(search, text, finds)
        if not read or not is_touched(corpus, query, ranking, max(logits.values(), default=None)):
            return []
        # No single passage answers a chain of facts, so there the reranker's doubt means nothing.
        if logits and not seeks_fact and not sees_an_answer(logits):
            telling = [s for s in read if holds_a_key_word(corpus, query, ranking, s.hit)]
            finds = weighed(telling, _SHARPNESS)
        strength = 0.6 + 0.4 * min(1, max(skimmed.hit.coverage for skimmed in read[:3]))
        return scaled(lifted(finds, logits), strength)

    def _logits(self, search: _Search, query: str, finds: Sequence[Find]) -> dict[Find, float]:
        """The reranker learnt from questions as people write them, so it gets one if it can."""
        corpus, question = search.corpus, search.question
        languages = {corpus.language(find.skimmed.hit.source_id) for find in finds}
        if not (self._reranker and finds and languages | {detect_language(search.topic)} == {"en"}):
            return {}
        heard = shortlist(finds, search.reranked)
        logits = self._reranker.score(
            query if question.origin == "lead" else question.text, [f.gist() for f in heard]
        )
        return dict(zip(heard, logits, strict=True))


def _queries(question: SubQuestion) -> list[str]:
    return list(dict.fromkeys(question.queries or [question.text]))[:_MOST_QUERIES]


def _language(search: _Search) -> str:
    return detect_language(f"{search.question.text} {search.topic}")


def _across_languages(search: _Search, text: str) -> list[Find]:
    corpus, question = search.corpus, search.question
    query = make_query(text, question, search.topic)
    ranking = rank_across(corpus, query, question.text, _language(search), _PASSAGES_AT_A_GLANCE)
    if ranking is None:
        return []
    read = [skim(corpus, hit, ranking, question.text) for hit in _near_the_best(ranking.hits, ())]
    return scaled(weighed(read, _SHARPNESS), _STRENGTH_ACROSS_LANGUAGES)


def _overview(corpus: Corpus, source_ids: Sequence[str]) -> list[Find]:
    """The sources take turns, so that a long one does not crowd out the others."""
    finds = [
        replace(find, relevance=find.relevance / (1 + _PER_EARLIER_TURN * turn))
        for source_id in source_ids
        for turn, find in enumerate(weighed(skim_through(corpus, source_id), 1))
    ]
    return sorted(finds, key=lambda find: -find.relevance)


def _with_rivals(hits: Sequence[Hit]) -> list[Hit]:
    """A passage that itself says every word may give another figure, whatever its page's title."""
    rivals = [hit for hit in hits if hit.own_coverage >= _SAYS_IT_ALL][:_MOST_RIVALS]
    return [
        replace(hit, score=max(hit.score, _AS_A_RIVAL * hits[0].score)) if hit in rivals else hit
        for hit in hits
    ]


def _near_the_best(hits: Sequence[Hit], facet: Sequence[str]) -> list[Hit]:
    """Where some passages speak of the facet asked about, the others are left out."""
    hits = [hit for hit in hits if hit.matched.intersection(facet)] or hits
    return [
        hit
        for hit in hits
        if hit.score >= _WORTH_SKIMMING * hits[0].score
        and hit.own_coverage >= _ENOUGH_OF_THE_QUERY * hits[0].own_coverage
    ]


def _within(finds: Iterable[Find], question_id: str, words: int, sources: int) -> list[Evidence]:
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


def _evidence(find: Find, excerpt: Excerpt, question_id: str) -> Evidence:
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
