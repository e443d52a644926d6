"""Every name is in the source, in the role that the claim gives it."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from research_module.evidence.checks.objection import Objection, quoted
from research_module.evidence.matching import Match
from research_module.evidence.passages import SourceReader
from research_module.evidence.reading.names import (
    is_capitalised,
    may_be_no_name,
    name_positions,
    proper_names,
    unspaced_names,
)
from research_module.evidence.reading.sentence import Sentence, Token
from research_module.evidence.reading.vocabulary import LIGHT
from research_module.text.terms import fold

_ADJECTIVE_ENDING = re.compile(r"(?<=.{4})(?:i?an|n|ese|ish|i|a|e)$")
_SHORTEST_COMPOUND = 6  # letters, as in "Health care" for "Healthcare"
_MUTUAL = frozenset({"with", "and", "or", "mit", "und"})
_CAPITALISED_PAIR = re.compile(r"\b(?=([A-Z][a-z]+ [A-Z][a-z]+)\b)")
_CAPITALISED_RUN = re.compile(r"[A-Z]\w{0,60}(?: (?:of |and |the |for )*[A-Z]\w*)+")


def check_names(claim: Sentence, readers: Sequence[SourceReader]) -> Iterator[Objection]:
    texts = [reader.document.text for reader in readers]
    for name in unknown_names(claim, [reader.vocabulary for reader in readers], texts):
        yield Objection("unsupported", f"The source does not mention {quoted(name)}.")


def unknown_names(
    claim: Sentence, vocabularies: Sequence[Collection[str]], texts: Sequence[str]
) -> Iterator[str]:
    """A name counts as known through its initials, its adjective or, in German, its compounds."""

    def known(key: str) -> bool:
        return any(key in vocabulary for vocabulary in vocabularies)

    abbreviated = [
        run.span() for run in _CAPITALISED_RUN.finditer(claim.text) if known(_initials(run[0]))
    ]
    abbreviated += [
        pair.span(1)
        for pair in _CAPITALISED_PAIR.finditer(claim.text)
        if any(_has_short_form(pair[1], text) for text in texts)
    ]
    for at in name_positions(claim):
        token = claim.tokens[at]
        if known(token.key) or any(start <= token.start < end for start, end in abbreviated):
            continue
        if may_be_no_name(claim, at):
            continue
        if not any(_has_other_form(token, text, claim.language) for text in texts):
            yield token.text.removesuffix("'s")
    for name in unspaced_names(claim.text):
        if not any(name in text for text in texts):
            yield name


def check_roles(match: Match) -> Iterator[Objection]:
    yield from _substituted(match)
    yield from _another_subject(match)
    yield from _swapped(match)


def _initials(run: str) -> str:
    return "".join(word[0] for word in run.split() if word[0].isupper() and word != "The").lower()


def _has_short_form(pair: str, text: str) -> bool:
    """ "U.S." for the first two words of "United States Navy", or "PayPal" for "Pay Pal"."""
    one, other = pair.split()
    return bool(re.search(rf"\b(?:{one[0]}\.?{other[0]}|{one}{other})\b", text))


def _has_other_form(token: Token, text: str, language: str) -> bool:
    if token.text.isupper():
        initials = token.text.replace(".", "").lower()
        return any(initials in _initials(run) for run in _CAPITALISED_RUN.findall(text))
    root = _ADJECTIVE_ENDING.sub("", token.text)
    if language == "de":
        return fold(root) in fold(text)
    spaced = " ?".join(map(re.escape, token.text.removesuffix("'s").removesuffix("s")))
    if len(token.text) > _SHORTEST_COMPOUND and re.search(rf"(?i)\b{spaced}", text):
        return True
    return bool(re.search(rf"\b{re.escape(root)}(?:i?an|n|ese|ish|[aeiy]|ia)?s?\b", text))


def _substituted(match: Match) -> Iterator[Objection]:
    """The claim has one name exactly where the passage has another."""
    names = set(name_positions(match.source))
    content, theirs = match.content, match.source.content
    mine = set(name_positions(match.claim))
    for number, at in enumerate(content):
        token = match.claim.tokens[at]
        if at in match.pairs or not (at in mine or (at in match.missing and is_capitalised(token))):
            continue
        for step in (1, -1):
            beside = content[number + step] if 0 <= number + step < len(content) else -1
            slot = theirs.index(match.pairs[beside]) - step if beside in match.pairs else -1
            if 0 <= slot < len(theirs) and theirs[slot] in names:
                other = match.source.tokens[theirs[slot]]
                if _abbreviates(other, match.claim) or _abbreviates(token, match.source):
                    continue
                if other.key not in match.claim.keys and _only_difference(match, at):
                    reason = f"The source says this of {other.text}, not of {token.text}."
                    yield Objection("contradicted", reason, match.passage)


def _abbreviates(token: Token, sentence: Sentence) -> bool:
    is_short = token.text.isupper() and len(token.text) > 1
    return is_short and _has_other_form(token, sentence.text, sentence.language)


def _another_subject(match: Match) -> Iterator[Objection]:
    """The passage says "the firm", and the text around it is about a different one."""
    passage, tokens = match.passage, match.claim.tokens
    mine = proper_names(match.claim)
    points_back = any(t.key in LIGHT or t.key in ("it", "its") for t in match.source.tokens[:2])
    if not (match.missing and points_back) or proper_names(match.source):
        return
    around = {name for part in passage.context for name in proper_names(part)}
    if around and not around & mine and all(tokens[at].key in mine for at in match.missing):
        reason = f"The passage that says this is not about {tokens[match.missing[0]].text}."
        yield Objection("unsupported", reason, passage)


def _only_difference(match: Match, at: int) -> bool:
    tokens = match.claim.tokens
    return len(match.pairs) > 1 and all(is_capitalised(tokens[p]) for p in match.missing if p != at)


def _swapped(match: Match) -> Iterator[Objection]:
    """ "Gamma acquired Beta" where the passage has "Beta acquired Gamma"."""
    if match.passage.cells or match.claim.language in ("de", "ja"):
        return
    tokens = match.claim.tokens
    names = [at for at in match.pairs if is_capitalised(tokens[at])]
    for left, right in pairwise(names):
        first, last = sorted((match.pairs[left], match.pairs[right]))
        verbs = [at for at in match.pairs if left < at < right and first < match.pairs[at] < last]
        mine = [token.key for token in tokens[left:right]]
        theirs = [token.key for token in match.source.tokens[first:last]]
        if not verbs or _MUTUAL.intersection(mine + theirs) or not _one_clause(match, first, last):
            continue
        if (match.pairs[left] > match.pairs[right]) != (_is_passive(mine) != _is_passive(theirs)):
            reason = (
                f"The source has {tokens[left].text} and {tokens[right].text} the other way round."
            )
            certain = all(at in match.pairs for at in match.content if left < at < right)
            yield Objection("contradicted" if certain else "unchecked", reason, match.passage)


def _one_clause(match: Match, first: int, last: int) -> bool:
    return match.source.tokens[first].clause == match.source.tokens[last].clause


def _is_passive(keys: Sequence[str]) -> bool:
    return "by" in keys[-2:]
