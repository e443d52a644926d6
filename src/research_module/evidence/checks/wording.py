"""Whether a claim keeps so close to its passage that code alone can pass it."""

from collections.abc import Collection, Iterator
from itertools import pairwise

from research_module.evidence.checks.objection import Objection, quoted
from research_module.evidence.matching import Match
from research_module.evidence.reading.names import name_positions
from research_module.evidence.reading.sentence import Token
from research_module.evidence.reading.vocabulary import DOWN, LIGHT, RESTRICTIVE, UP, keys_of
from research_module.text.terms import is_bigram

_ARITHMETIC = keys_of("difference sum combined ratio change") | {UP, DOWN}
_PRONOUNS = frozenset(
    {"it", "its", "they", "their", "he", "she", "his", "her", "this", "er", "sie"}
)
# They speak for the organisation that the title names.
_OFFICERS = keys_of(
    "ceo cfo chief executive officer chair chairman chairwoman president founder director board "
    "management spokesperson spokesman spokeswoman"
)
# A table has no verbs, so a sentence about one of its figures has to supply them.
_ROW_WORDS = keys_of("allow support cover limit space capacity edition option")
_SUBJECT_WORDS = 4
_KNOWN_LANGUAGES = ("en", "de", "zh", "ja")
_DIRECTED = frozenset({"to", "from", "by", "for"})


def check_wording(match: Match, derived: Collection[int]) -> Iterator[Objection]:
    tokens = match.claim.tokens
    gives_a_cell = bool(match.passage.cells) and any(tokens[at].figure for at in match.pairs)
    new = [
        tokens[at].text
        for at in match.missing
        if at not in derived
        and not (derived and tokens[at].key in _ARITHMETIC)
        and not (gives_a_cell and tokens[at].key in _ROW_WORDS)
        and not tokens[at].is_date  # the check of numbers has placed it
    ]
    if new:
        reason = f"The source does not use the words {quoted(', '.join(new[:4]))}."
        yield Objection("unchecked", reason, match.passage)
    elif not _keeps_the_sense(match):
        yield Objection("unchecked", "The source puts these words differently.", match.passage)


def _keeps_the_sense(match: Match) -> bool:
    if not match.pairs or _borrows_too_much(match):
        return False
    if match.passage.cells:
        return True
    return not (
        _reorders(match)
        or _splices(match)
        or _widens(match)
        or _changes_subject(match)
        or _changes_prepositions(match)
        or _skips_unknown_words(match)
    )


def _skips_unknown_words(match: Match) -> bool:
    """In a language that the checks do not know, any word may be a "not" or a "million"."""
    if match.passage.reader.language in _KNOWN_LANGUAGES:
        return False
    tokens, used = match.source.tokens, set(match.pairs.values())
    clauses = {tokens[at].clause for at in used}
    counted = {at + 1 for at in used if (f := tokens[at].figure) and f.text == f.numeral}
    skipped = [
        at
        for at in match.source.content
        if at not in used and tokens[at].clause in clauses and not tokens[at].figure
    ]
    if skipped == [max(at for at in match.source.content if tokens[at].clause in clauses)]:
        return True
    return any(
        at in counted or (at < max(used) and not tokens[at].text[0].isupper()) for at in skipped
    )


def _borrows_too_much(match: Match) -> bool:
    """The sentence before may lend its date, and its subject to a passage that has none."""
    tokens, before = match.claim.tokens, match.passage.before
    lent = [
        at
        for at in match.borrowed
        if tokens[at].key not in match.passage.frame_keys and not tokens[at].is_date
    ]
    if not lent or before is None:
        return False
    opening = match.source.tokens[:2]
    points_back = any(token.key in _PRONOUNS or token.key in LIGHT for token in opening)
    subject = {before.tokens[at].key for at in before.content[:_SUBJECT_WORDS]}
    first = min(at for at in match.pairs if not tokens[at].is_date or at == max(match.pairs))
    return not (points_back and all(at < first and tokens[at].key in subject for at in lent))


def _ordered(match: Match) -> list[tuple[int, int]]:
    """Dates and light words may stand anywhere."""
    tokens = match.claim.tokens
    return [
        (mine, theirs)
        for mine, theirs in match.pairs.items()
        if not tokens[mine].is_date and tokens[mine].key not in LIGHT
    ]


def _reorders(match: Match) -> bool:
    """One phrase may move. Two moves can swap who did what to whom."""
    places = [theirs for mine, theirs in _ordered(match) if not match.claim.tokens[mine].figure]
    moves = sum(later < earlier for earlier, later in pairwise(places))
    voices = {any(t.key == "by" for t in tokens) for tokens in (match.tokens, match.source.tokens)}
    unspaced = is_bigram(match.source.tokens[places[0]].text) if places else False
    return moves > (0 if unspaced else len(voices))


def _splices(match: Match) -> bool:
    """It joins the start of one clause to the end of another that has its own subject."""
    tokens, used = match.source.tokens, set(match.pairs.values())
    for (left, one), (right, other) in pairwise(_ordered(match)):
        together = match.claim.tokens[left].clause == match.claim.tokens[right].clause
        if together and tokens[one].clause != tokens[other].clause:
            if any(at not in used for at in _words_before(match, other)):
                return True
            if other < one and _words_before(match, one):
                return True
    return False


def _widens(match: Match) -> bool:
    used = set(match.pairs.values())
    return any(
        token.key in RESTRICTIVE and at not in used and used & {at + 1, at + 2, at + 3}
        for at, token in enumerate(match.source.tokens)
    )


def _changes_subject(match: Match) -> bool:
    """The claim brings its subject from elsewhere, though the passage has one of its own."""
    first = min(match.pairs, key=lambda at: (match.claim.tokens[at].is_date, at))
    brought = [match.claim.tokens[at] for at in match.borrowed if at < first]
    if not brought and not match.part.start:
        return False
    place, source = match.pairs[first], match.source
    names = [at for at in name_positions(source) if at < place]
    subject = [source.tokens[at] for at in _words_before(match, place) or names[:1]]
    if not subject and source.tokens[0].key in _PRONOUNS and (before := match.passage.before):
        subject = [before.tokens[at] for at in name_positions(before)[:1] if at < 2]
    speaks = source.tokens[place].key == "say"
    accounted_for = match.claim.keys | (_OFFICERS if speaks else set[str]())
    return any(token.key not in accounted_for for token in subject)


def _changes_prepositions(match: Match) -> bool:
    """ "Sold to Acme" is not "sold by Acme"."""
    return any(
        len({one.key, other.key} & _DIRECTED) == 2 and {one.key, other.key} != {"to", "for"}
        for mine, theirs in match.pairs.items()
        if mine and theirs
        for one, other in [(match.claim.tokens[mine - 1], match.source.tokens[theirs - 1])]
    )


def _words_before(match: Match, place: int) -> list[int]:
    tokens = match.source.tokens
    return [
        at
        for at in match.source.content
        if at < place and tokens[at].clause == tokens[place].clause and _says_something(tokens[at])
    ]


def _says_something(token: Token) -> bool:
    return not token.is_date and token.key not in LIGHT
