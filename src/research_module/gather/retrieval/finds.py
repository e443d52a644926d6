"""Excerpts with their relevance: first by their words, then by the reranker's reading."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from research_module.gather.retrieval.excerpts import Excerpt
from research_module.gather.retrieval.skimming import Skimmed
from research_module.sources.index.ranking import Hit

_PER_EARLIER_EXCERPT = 0.05
_WORTH_QUOTING = 0.15  # beside the best
_RERANKED_OF_A_PASSAGE = 3
_WORDS_RERANKED = 45
# Below this logit the reranker has seen no answer, and its order is worse than the lexical one.
_SEES_AN_ANSWER = 0.0
_LOGITS_WORTH_LIFTING = 4.0
_ROOM_AT_THE_TOP, _LEXICAL_SAY = 0.2, 0.5


@dataclass(frozen=True, eq=False)
class Find:
    skimmed: Skimmed
    excerpt: Excerpt
    relevance: float

    def gist(self) -> str:
        """What the reranker reads."""
        text, excerpt = self.skimmed.text.document.text, self.excerpt
        spans = filter(None, (excerpt.leans_on or excerpt.header, excerpt))
        quote = " ".join(text[span.start : span.end] for span in spans)
        return " ".join(f"{self.skimmed.place()}. {quote}".split()[:_WORDS_RERANKED])


def weighed(read: Sequence[Skimmed], sharpness: float) -> list[Find]:
    """Best first, from 1 down. Those far below the best are left out."""
    finds = [
        Find(s, excerpt, s.hit.score**sharpness * salience / (1 + _PER_EARLIER_EXCERPT * earlier))
        for s in read
        for earlier, (excerpt, salience) in enumerate(s.excerpts)
    ]
    finds.sort(key=lambda find: -find.relevance)
    best = finds[0].relevance if finds else 1
    return scaled([find for find in finds if find.relevance >= _WORTH_QUOTING * best], 1 / best)


def scaled(finds: Sequence[Find], factor: float) -> list[Find]:
    return [replace(find, relevance=factor * find.relevance) for find in finds]


def shortlist(finds: Sequence[Find], size: int) -> list[Find]:
    """The best sentences, but so few of each passage that many passages are heard."""
    by_passage: dict[Hit, list[Find]] = {}
    for find in finds:
        own = by_passage.setdefault(find.skimmed.hit, [])
        if not any(other.excerpt.start == find.excerpt.start for other in own):
            own.append(find)
    turns = [
        (find.relevance / (1 + turn / 2), find)
        for own in by_passage.values()
        for turn, find in enumerate(own[:_RERANKED_OF_A_PASSAGE])
    ]
    return [find for _, find in sorted(turns, key=lambda pair: -pair[0])[:size]]


def sees_an_answer(logits: Mapping[Find, float]) -> bool:
    return any(logit > _SEES_AN_ANSWER for logit in logits.values())


def lifted(finds: Sequence[Find], logits: Mapping[Find, float]) -> list[Find]:
    """What the reranker takes for an answer rises to the top. It reads too few to sink any."""
    if not sees_an_answer(logits):
        return list(finds)
    best = max(logits.values())

    def worth(find: Find) -> float:
        lift = max(0, 1 - (best - logits[find]) / _LOGITS_WORTH_LIFTING) if find in logits else 0
        below_the_top = (1 - _ROOM_AT_THE_TOP) * find.relevance
        return below_the_top + lift * (1 - below_the_top) * find.relevance**_LEXICAL_SAY

    top = max(map(worth, finds))
    return [replace(find, relevance=worth(find) / top) for find in finds]
