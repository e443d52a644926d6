"""The contradiction graph. It prefers missing a clash to inventing one."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise, takewhile

from research_module.contracts.evidence import Claim, Conflict, Evidence
from research_module.evidence.reading.agreement import same_value
from research_module.evidence.reading.figure import Figure
from research_module.evidence.reading.names import is_capitalised, proper_names
from research_module.evidence.reading.sentence import Sentence, Token, read_sentence
from research_module.evidence.reading.vocabulary import CONTRARIES, LIGHT, keys_of
from research_module.text.language import detect_language

_CAVEAT = re.compile(
    r"\b(?:but|although|though|however|only|except|excluding|unless|if|provided|assuming|subject to"
    r"|before|not counting|not including|preliminary|unaudited|self-reported|aber|jedoch|nur)\b"
    r"|但|不含|不包括|ただし|を除",
    re.IGNORECASE,
)
_REPORTING = keys_of("say report find show estimate put confirm claim measure laut")
_FILLER = (
    LIGHT | _REPORTING | keys_of("analyst study survey audit test independent actually just only")
)
_SIDE = {
    key: (pair, side)
    for pair, sides in enumerate(CONTRARIES)
    for side in (1, 0)
    for key in sides[side]
}
_POINTS_BACK = frozenset(
    {"it", "its", "this", "these", "they", "their", "that", "such", "otherwise"}
)
_SPECIFIC = 2  # words
_SELF_CONTAINED = 5  # words
_ANYTHINGS = keys_of("default value limit maximum minimum option parameter setting")
_MOST_COMPARED = 30
_SAME_SUBJECT = 0.6


@dataclass(frozen=True, eq=False)
class _Statement:
    claim: Claim
    sources: frozenset[str]
    setting: Hashable  # what its headings add, when it does not name its own subject
    core: Sequence[Token]  # without its attribution and its caveat
    caveat: str

    @property
    def words(self) -> frozenset[str]:
        return frozenset(t.key for t in self.core if t.kind == "word" and t.key not in _FILLER)

    @property
    def amounts(self) -> list[Figure]:
        figures = [t.figure for t in self.core if t.figure and not t.is_date and not t.figure.loose]
        return [figure for figure in figures if figure not in self.versions]

    @property
    def versions(self) -> list[Figure]:
        """A bare number after a name, as in "Python 3", is part of the name."""
        return [
            token.figure
            for before, token in pairwise(self.core)
            if token.figure and not (token.is_date or token.figure.dimension)
            if is_capitalised(before) or before.key in ("version", "releas")
        ]

    @property
    def dates(self) -> list[Figure]:
        return [token.figure for token in self.core if token.figure and token.is_date]

    @property
    def stance(self) -> int:
        """Each negation, and each word from the second side of a pair of opposites, turns it."""
        turns = sum(token.is_negative for token in self.core)
        return (turns + sum(_SIDE[key][1] for key in self.words if key in _SIDE)) % 2


def find_conflicts(claims: Sequence[Claim], evidence: Mapping[str, Evidence]) -> list[Conflict]:
    buckets: dict[Hashable, list[_Statement]] = defaultdict(list)
    for statement in filter(None, (_read(claim, evidence) for claim in claims)):
        subject = frozenset(_SIDE[key][0] if key in _SIDE else key for key in statement.words)
        buckets[statement.setting, subject].append(statement)
        for figure in statement.amounts[:1]:
            buckets[statement.setting, figure.dimension, figure.value].append(statement)
    found: dict[frozenset[str], Conflict] = {}
    for bucket in buckets.values():
        for one, other in combinations(bucket[:_MOST_COMPARED], 2):
            if not one.sources & other.sources and (conflict := _between(one, other)):
                found.setdefault(frozenset((one.claim.id, other.claim.id)), conflict)
    return list(found.values())


def _read(claim: Claim, evidence: Mapping[str, Evidence]) -> _Statement | None:
    items = [evidence[i] for i in claim.evidence_ids if i in evidence]
    sentence = read_sentence(claim.text, detect_language(claim.text))
    if not items or not sentence.content or items[0].kind == "code":
        return None
    first_figure = min((f.start for f in sentence.figures.values() if not f.dates), default=0)
    caveat = _CAVEAT.search(claim.text, max(first_figure, sentence.tokens[0].end))
    core = list(
        takewhile(lambda t: not caveat or t.start < caveat.start(), _unattributed(sentence))
    )
    names_its_subject = bool(proper_names(sentence)) and not items[0].cells
    setting = () if names_its_subject else _setting(sentence, items[0])
    sources = frozenset(item.source_id for item in items)
    statement = _Statement(
        claim, sources, setting, core, claim.text[caveat.start() :] if caveat else ""
    )
    return statement if len(statement.words) >= _SPECIFIC or items[0].cells else None


def _unattributed(sentence: Sentence) -> Iterator[Token]:
    """Without "According to X," and "X found that"."""
    tokens = list(sentence.tokens)
    for at, token in enumerate(tokens[1:8], 1):
        if token.key == "that" and tokens[at - 1].key in _REPORTING | keys_of("found"):
            tokens = tokens[at + 1 :]
            break
    aside = {token.clause for token in tokens if token.text.lower() == "according"}
    return (token for token in tokens if token.clause not in aside)


def _setting(sentence: Sentence, item: Evidence) -> Hashable:
    if sentence.tokens[0].key in _POINTS_BACK or item.cells:
        return (*item.headings[-1:], *item.table_header, *_names_in(item.headings))
    is_brief = sum(token.kind == "word" for token in sentence.tokens) < _SELF_CONTAINED
    generic = is_brief and any(token.key in _ANYTHINGS for token in sentence.tokens)
    return (*item.headings[-1:], *_names_in(item.headings)) if generic else _names_in(item.headings)


def _names_in(headings: Sequence[str]) -> tuple[str, ...]:
    return tuple(sorted({name for h in headings for name in proper_names(read_sentence(h))}))


def _between(one: _Statement, other: _Statement) -> Conflict | None:
    if [figure.text for figure in one.versions] != [figure.text for figure in other.versions]:
        return None
    plain, qualified = (other, one) if one.caveat else (one, other)
    if qualified.caveat:
        if plain.caveat or not _qualifies(qualified, plain):
            return None
        reason = f"Another source adds: {qualified.caveat}"
        return Conflict(
            kind="caveat", claim_id=plain.claim.id, other_claim_id=qualified.claim.id, reason=reason
        )
    if reason := _clash(one, other):
        return Conflict(
            kind="contradiction",
            claim_id=one.claim.id,
            other_claim_id=other.claim.id,
            reason=reason,
        )
    return None


def _qualifies(qualified: _Statement, plain: _Statement) -> bool:
    if qualified.dates and plain.dates and _differing(qualified.dates, plain.dates):
        return False
    names = proper_names(read_sentence(plain.claim.text))
    shared = len(plain.words & qualified.words) >= len(plain.words) * _SAME_SUBJECT
    return shared and names <= qualified.words and plain.stance == qualified.stance


def _clash(one: _Statement, other: _Statement) -> str | None:
    if {key for key in one.words ^ other.words if key not in _SIDE}:
        return None
    if any(token.kind in ("hedge", "condition") for token in (*one.core, *other.core)):
        return None
    amounts, dates = _differing(one.amounts, other.amounts), _differing(one.dates, other.dates)
    if len(one.dates) != len(other.dates) or (dates and (one.amounts or other.amounts)):
        return None  # different periods
    if one.stance != other.stance:
        negated = any(token.is_negative for token in (*one.core, *other.core))
        return None if dates or (negated and amounts) else "The sources say opposite things."
    if amounts or (dates and _one_off_event(one)):
        first, second = (amounts or dates)[0]
        # Bare numbers in several places may name different things, such as two versions.
        if len(amounts) <= 1 or all(figure.dimension for figure, _ in amounts):
            return f"One source gives {first.text} and the other {second.text}."
    return None


def _one_off_event(statement: _Statement) -> bool:
    """Other things, such as raising prices, can happen on both dates."""
    return bool(statement.words & keys_of("founded born died established buy launch gegründet"))


def _differing(mine: Sequence[Figure], theirs: Sequence[Figure]) -> list[tuple[Figure, Figure]]:
    if [_measure(figure) for figure in mine] != [_measure(figure) for figure in theirs]:
        return []
    pairs = zip(mine, theirs, strict=True)
    return [(a, b) for a, b in pairs if not (_allows(a, b) or _allows(b, a))]


def _measure(figure: Figure) -> tuple[str, str, bool]:
    return figure.dimension, figure.period, figure.role == "from"


def _allows(loose: Figure, exact: Figure) -> bool:
    if same_value(loose, exact):
        return True
    if loose.dates or (loose.bound and loose.bound == exact.bound):
        return False
    gap = exact.value - loose.value
    rounded = loose.step > exact.step and abs(gap) <= min(loose.step / 2, exact.value / 50)
    return rounded or (loose.bound == "above" and gap > 0) or (loose.bound == "below" and gap < 0)
