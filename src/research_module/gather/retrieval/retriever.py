"""From a sub-question to evidence: rank passages, skim the best, and quote what stands out."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

from research_module.contracts.base import content_id
from research_module.contracts.evidence import Evidence
from research_module.contracts.plan import SubQuestion
from research_module.gather.retrieval.excerpts import Excerpt
from research_module.gather.retrieval.queries import is_touched, make_query
from research_module.gather.retrieval.skimming import Skimmed, skim
from research_module.sources.index.corpus import Corpus
from research_module.text.asking import asks_for_a_fact
from research_module.text.language import detect_language
from research_module.text.sentences import count_words

_MOST_QUERIES = 10
PAIRS = 16
PASSAGES = 36
SHARP = 2.0
REPEAT = 0.05
SAME_PAGE = 0.01
FACT_SHARP = 3.0
NEAR = 0.45
NEURAL = 0.5
FLOOR = 0.15
_WORDS_READ_BY_RERANKER = 50


class Scorer(Protocol):
    def score(self, query: str, passages: Sequence[str]) -> list[float]: ...


@dataclass(frozen=True)
class _Find:
    skimmed: Skimmed
    excerpt: Excerpt
    relevance: float


class Retriever:
    def __init__(self, reranker: Scorer | None) -> None:
        self._reranker = reranker

    def find(
        self, corpus: Corpus, question: SubQuestion, topic: str, *, words: int, max_sources: int
    ) -> list[Evidence]:
        """Best first; empty when the corpus does not touch the question."""
        queries = list(dict.fromkeys(question.queries or [question.text]))[:_MOST_QUERIES]
        passages = max(PASSAGES, words // 60) // min(len(queries), 2)
        # A topic that was taken apart shares the reranker's time between its parts.
        pairs = (PAIRS if question.text == topic else PAIRS // 2) // len(queries)
        finds = [
            find
            for text in queries
            for find in self._answer(corpus, text, question, topic, passages, pairs)
        ]
        finds.sort(key=lambda find: -find.relevance)
        return _within(finds, question.id, words, max_sources)

    def touches(self, corpus: Corpus, question: SubQuestion, topic: str) -> bool:
        """A first look, by the index alone."""
        queries = (make_query(text, question, topic) for text in question.queries)
        return any(is_touched(corpus, query, corpus.rank(query, 10), None) for query in queries)

    def _answer(
        self, corpus: Corpus, text: str, question: SubQuestion, topic: str, limit: int, pairs: int
    ) -> list[_Find]:
        """Each query is scaled by its own best find, so that every subject gets its share."""
        query = make_query(text, question, topic)
        ranking = corpus.rank(query, limit)
        asked = topic if question.origin == "lead" else question.text
        skims = (
            skim(corpus, hit, ranking, asked)
            for hit in ranking.hits
            if hit.score >= NEAR * ranking.hits[0].score
        )
        read = [skimmed for skimmed in skims if skimmed.excerpts]
        sharpness = FACT_SHARP if asks_for_a_fact(topic) else SHARP
        logits = self._logits(corpus, text, topic, read[:pairs])
        if not read or not is_touched(corpus, query, ranking, max(logits, default=None)):
            return []
        finds = [
            _Find(skimmed, excerpt, worth * salience / (1 + REPEAT * rank))
            for skimmed, worth in zip(read, _worth(read, logits, sharpness), strict=True)
            for rank, (excerpt, salience) in enumerate(skimmed.excerpts)
        ]
        best = max(find.relevance for find in finds)
        strength = 0.6 + 0.4 * max(skimmed.hit.coverage for skimmed in read[:3])
        return [
            _Find(find.skimmed, find.excerpt, strength * find.relevance / best)
            for find in finds
            if find.relevance >= FLOOR * best
        ]

    def _logits(self, corpus: Corpus, query: str, topic: str, read: list[Skimmed]) -> list[float]:
        english = all(corpus.language(skimmed.hit.source_id) == "en" for skimmed in read)
        if not (self._reranker and read and english and detect_language(topic) == "en"):
            return []
        return self._reranker.score(query, [_gist(skimmed) for skimmed in read])


def _gist(skimmed: Skimmed) -> str:
    excerpts = sorted((excerpt for excerpt, _ in skimmed.excerpts[:2]), key=lambda e: e.start)
    quotes = (skimmed.text.document.text[e.start : e.end] for e in excerpts)
    return " ".join(f"{skimmed.place()}. {' '.join(quotes)}".split()[:_WORDS_READ_BY_RERANKER])


def _worth(read: Sequence[Skimmed], logits: Sequence[float], sharpness: float) -> list[float]:
    """The reranker moves a passage up or down from the average; those it never saw stay put."""
    mean = sum(logits) / max(len(logits), 1)
    shifts = [NEURAL * math.tanh((logit - mean) / 4) for logit in logits]
    shifts += [-NEURAL / 4 * bool(logits)] * (len(read) - len(logits))
    seen = Counter[str]()
    worth: list[float] = []
    for skimmed, shift in zip(read, shifts, strict=True):
        hit = skimmed.hit
        worth.append(hit.score**sharpness * math.exp(shift) / (1 + SAME_PAGE * seen[hit.source_id]))
        seen[hit.source_id] += 1
    return worth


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
