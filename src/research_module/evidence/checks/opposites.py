"""A claim does not say "fell" where its passage says "grew", or "all" for "some"."""

from collections.abc import Iterator

from research_module.evidence.checks.objection import Objection, quoted
from research_module.evidence.matching import Match
from research_module.evidence.reading.vocabulary import OPPOSITES

_NEARBY = 3  # tokens


def check_opposites(match: Match) -> Iterator[Objection]:
    if any(token.is_negative for token in match.tokens) != any(
        token.is_negative for token in match.source.tokens
    ):
        return
    for at in match.content:
        word = match.claim.tokens[at]
        for same, opposite in _sides(word.key):
            nearby = [match.source.tokens[place] for place in _counterpart(match, at)]
            found = next((token for token in nearby if token.key in opposite), None)
            if found and found.key not in match.claim.keys and not same & {t.key for t in nearby}:
                reason = f"The source says {quoted(found.text)}, not {quoted(word.text)}."
                turned = _is_turned_round(match, at)
                yield Objection("unchecked" if turned else "contradicted", reason, match.passage)


def _sides(key: str) -> Iterator[tuple[frozenset[str], frozenset[str]]]:
    for one, other in OPPOSITES:
        if key in one:
            yield one, other
        elif key in other:
            yield other, one


def _neighbours(match: Match, at: int) -> list[int]:
    """Where the passage has the claim's shared words on either side of this one."""
    before = [place for mine, place in match.pairs.items() if at - _NEARBY <= mine < at]
    after = [place for mine, place in match.pairs.items() if at < mine <= at + _NEARBY]
    return before[-1:] + after[:1]


def _counterpart(match: Match, at: int) -> list[int]:
    tokens = match.source.tokens
    return [
        place
        for neighbour in _neighbours(match, at)
        for place in range(max(0, neighbour - _NEARBY), min(len(tokens), neighbour + _NEARBY + 1))
        if tokens[place].clause == tokens[neighbour].clause
    ]


def _is_turned_round(match: Match, at: int) -> bool:
    """ "A is larger than B" may be put as "B is smaller than A"."""
    neighbours = _neighbours(match, at)
    return neighbours != sorted(neighbours)
