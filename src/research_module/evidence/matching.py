"""Splits a claim into its parts, and lines each part up with the passage it is about."""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from research_module.evidence.passages import Passage
from research_module.evidence.reading.agreement import same_value
from research_module.evidence.reading.sentence import Sentence, Token
from research_module.evidence.reading.vocabulary import LIGHT

_FRAME_WEIGHT = 0.7
_EARLIER_WEIGHT = 0.3
_RIVALS = 3


@dataclass(frozen=True, eq=False)
class Match:
    """One part of a claim beside one passage. Numbers are positions among their tokens."""

    claim: Sentence
    part: range
    passage: Passage

    @property
    def source(self) -> Sentence:
        return self.passage.sentence

    @cached_property
    def tokens(self) -> Sequence[Token]:
        return self.claim.tokens[self.part.start : self.part.stop]

    @cached_property
    def content(self) -> list[int]:
        return [at for at in self.part if self.claim.tokens[at].is_content]

    @cached_property
    def pairs(self) -> dict[int, int]:
        """For each word of the part that the passage has too, where the passage has it."""
        places = [self._places(self.claim.tokens[at]) for at in self.content]
        rank = {at: number for number, at in enumerate(self.source.content)}
        ranks = [{rank[at] for at in found} for found in places]
        pairs: dict[int, int] = {}
        last = -1
        for number, at in enumerate(self.content):
            if ranks[number]:
                last = _best_place(ranks[number:], last)
                pairs[at] = self.source.content[last]
        return pairs

    @cached_property
    def borrowed(self) -> list[int]:
        """Words that only the passage's context has."""
        keys = self.passage.context_keys
        return [at for at in self._unpaired if self.claim.tokens[at].key in keys]

    @cached_property
    def missing(self) -> list[int]:
        return [at for at in self._unpaired if at not in self.borrowed]

    @property
    def coverage(self) -> float:
        return 1 - len(self.missing) / max(1, len(self.content))

    @cached_property
    def _unpaired(self) -> list[int]:
        tokens = self.claim.tokens
        return [at for at in self.content if at not in self.pairs and not _is_light(tokens[at])]

    def _places(self, token: Token) -> list[int]:
        if figure := token.figure:
            return [at for at, stated in self.passage.figures if same_value(figure, stated)]
        if token.key not in self.source.keys:
            return []
        return [at for at in self.source.content if self.source.tokens[at].key == token.key]


def closest(claim: Sentence, part: range, passages: Sequence[Passage]) -> list[Match]:
    """The best match, and the few that are nearly as good."""
    keys = _keys(claim, part)
    best = heapq.nlargest(_RIVALS, passages, key=lambda passage: overlap(keys, passage))
    floor = overlap(keys, best[0]) - 0.5
    return [Match(claim, part, passage) for passage in best if overlap(keys, passage) >= floor]


def split_parts(claim: Sentence, passages: Sequence[Passage]) -> list[range]:
    """Clauses stay together unless another passage says clearly more about one of them."""
    main = closest(claim, range(len(claim.tokens)), passages)[0].passage
    homes: list[tuple[range, Passage]] = []
    for clause in _clauses(claim):
        keys = _keys(claim, clause)
        best = closest(claim, clause, passages)[0].passage
        moves = overlap(keys, best) > overlap(keys, main) + 0.5
        homes.append((clause, best if moves else main))
    groups = [list(group) for _, group in groupby(homes, key=lambda home: home[1])]
    return [range(group[0][0].start, group[-1][0].stop) for group in groups]


def overlap(keys: frozenset[str], passage: Passage) -> float:
    own = keys & passage.sentence.keys
    framing = (keys - own) & passage.frame_keys
    earlier = (keys - own - framing) & passage.context_keys
    return len(own) + _FRAME_WEIGHT * len(framing) + _EARLIER_WEIGHT * len(earlier)


def _clauses(claim: Sentence) -> list[range]:
    """A clause of a single word, such as an item of a list, is joined to its neighbour."""
    starts = [0]
    for at in range(1, len(claim.tokens)):
        opens = claim.tokens[at].clause != claim.tokens[at - 1].clause
        if opens and len(_keys(claim, range(starts[-1], at))) > 1:
            following = [t for t in claim.tokens[at:] if t.clause == claim.tokens[at].clause]
            if sum(token.is_content for token in following) > 1:
                starts.append(at)
    return list(map(range, starts, [*starts[1:], len(claim.tokens)]))


def _keys(claim: Sentence, part: range) -> frozenset[str]:
    tokens = claim.tokens[part.start : part.stop]
    return frozenset(t.key for t in tokens if t.is_content and not _is_light(t))


def _is_light(token: Token) -> bool:
    return token.key in LIGHT or (token.figure is not None and token.figure.text == "一")


def _best_place(ranks: Sequence[set[int]], last: int) -> int:
    """Go on from the last word if possible, else to where the longest run of words starts."""

    def run(start: int) -> int:
        return next((n for n, found in enumerate(ranks) if start + n not in found), len(ranks))

    if last >= 0 and last + 1 in ranks[0]:
        return last + 1
    return min(ranks[0], key=lambda place: (-run(place), place <= last, abs(place - last)))
