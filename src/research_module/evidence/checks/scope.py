"""Which words a negation, a denial, a hedge or a condition governs."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from research_module.evidence.matching import Match
from research_module.evidence.reading.sentence import Sentence, Token

_CONTRAST = frozenset({"but", "while", "whereas", "although", "however", "aber", "sondern", "但"})
_VERB_LAST = ("de", "ja", "ko")
_HEAD_WORDS = 2


@dataclass(frozen=True)
class Governing:
    """A cue in the source that bears on words which the claim repeats."""

    cue: Token
    keys: frozenset[str]  # those words
    directly: bool  # they include the first words that it governs


def scope_of(sentence: Sentence, at: int) -> list[int]:
    """The words that the cue at this position governs, the nearest first."""
    tokens, cue = sentence.tokens, sentence.tokens[at]
    after, before = _reach(sentence, at, 1), _reach(sentence, at, -1)
    if cue.kind == "denial":
        return before + after if len(after) < _HEAD_WORDS or sentence.language == "ja" else after
    after, before = (
        [place for place in side if tokens[place].clause == cue.clause] for side in (after, before)
    )
    if sentence.language == "ja":
        return before
    if sentence.language in _VERB_LAST:
        return sorted(after + before, key=lambda place: (abs(place - at), -place))
    return after or before or _reach(sentence, at, 1)


def governing(match: Match, is_cue: Callable[[Token], bool]) -> Iterator[Governing]:
    """In the passage, and in any heading or lead-in that the claim takes its words from."""
    tokens = match.claim.tokens
    yield from _governing(match.source, set(match.pairs.values()), is_cue)
    if borrowed := {tokens[at].key for at in match.borrowed if not tokens[at].text[0].isupper()}:
        for sentence in filter(None, (*match.passage.frame, match.passage.header)):
            used = {at for at in sentence.content if sentence.tokens[at].key in borrowed}
            yield from _governing(sentence, used, is_cue)


def _governing(
    sentence: Sentence, used: set[int], is_cue: Callable[[Token], bool]
) -> Iterator[Governing]:
    for at, cue in enumerate(sentence.tokens):
        if is_cue(cue):
            scope = [p for p in scope_of(sentence, at) if not sentence.tokens[p].is_date]
            if shared := used.intersection(scope):
                keys = frozenset(sentence.tokens[place].key for place in shared)
                directly = scope[0] in shared or (len(shared) > 1 and len(shared) > len(used) / 2)
                yield Governing(cue, keys, directly)


def _reach(sentence: Sentence, at: int, step: int) -> list[int]:
    """The words on one side, as far as a "but" or a semicolon."""
    reached: list[int] = []
    place = at + step
    while 0 <= place < len(sentence.tokens):
        token = sentence.tokens[place]
        left, right = sorted((place, place - step))
        gap = sentence.text[sentence.tokens[left].end : sentence.tokens[right].start]
        if token.key in _CONTRAST or ";" in gap or "；" in gap:
            break
        if token.is_content:
            reached.append(place)
        place += step
    return reached
