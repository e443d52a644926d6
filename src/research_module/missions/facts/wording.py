"""Tells a change of meaning from a change of spelling, punctuation or order."""

import re
import unicodedata
from collections.abc import Container, Sequence
from functools import lru_cache
from itertools import product

from rapidfuzz.distance import OSA, Indel, Postfix, Prefix

from research_module.text.sentences import UNSPACED
from research_module.text.terms import fold

_TOKEN = re.compile(
    rf"(?:(?<![^\s(])[-−])?\.?\d+(?:[.,:]\d+)*|[{UNSPACED}]|[^\W\d_{UNSPACED}]+"
    r"|(?<=[A-Za-z])#|[$¢£¥€₹₩%+<>≤≥≠×∞\u25a0-\u27bf\U0001f534-\U0001f7eb]"
)
_GROUPED = re.compile(r"\d{1,3}(?:,\d{3})+(?:\.\d+)?")
_NO_CENTS = re.compile(r"(?<=\d)\.00$")
_NUMBERING = re.compile(r"^(?:\d{1,2}[.)]|\(?[a-z]\)|[A-Z]\.) (?=\D)")
_SPELT_OUT = [
    (re.compile(short, re.IGNORECASE), full)
    for short, full in (
        (r"\bcan(?:not|['’]t)\b", "can not"),
        (r"\bwon['’]t\b", "will not"),
        (r"n['’]t\b", " not"),
        (r"['’]ll\b", " will"),
        (r"['’]re\b", " are"),
        (r"['’]ve\b", " have"),
        (r"(?<=\w)['’‘](?=\w)", ""),
        (r"(?<=[^\W\d])\.(?=\d)", ". "),
        (r"&", " and "),
        (r"\bper ?cent\b", "%"),
        (r"\bper\b", "/"),
        (r"/ ?mo\b", "/month"),
        (r"/ ?yr\b", "/year"),
        (r"/ ?hr\b", "/hour"),
    )
]
_FILLERS = frozenset({"a", "an", "the", "that", "which", "please", "simply", "also"})
_DECISIVE = frozenset(
    {"no", "not", "nor", "never", "none", "neither", "either", "without", "unless", "except"}
    | {"may", "might", "must", "shall", "should", "will", "would", "can", "could", "only"}
    | {"nicht", "kein", "keine", "keinen", "muss", "kann", "darf"}
)
_LIST_JOINT = re.compile(r"[,;·•、]|\band\b|&")
_HYPHEN = re.compile(r"(?<=[a-z])-(?=[a-z])")
_EDGE_WORDS = 3


@lru_cache(maxsize=50_000)
def tokens(text: str) -> tuple[str, ...]:
    """Words, numbers and signs that carry meaning, in their own case."""
    text = _NUMBERING.sub("", unicodedata.normalize("NFKC", text))
    for short, full in _SPELT_OUT:
        text = short.sub(full, text)
    found: list[str] = _TOKEN.findall(text)
    ungrouped = (t.replace(",", "") if _GROUPED.fullmatch(t) else t for t in found)
    return tuple(_NO_CENTS.sub("", token) for token in ungrouped)


@lru_cache(maxsize=50_000)
def normal(text: str) -> str:
    """The same for texts that differ only in spacing, case and punctuation."""
    return fold(" ".join(tokens(text)))


def skeleton(text: str) -> str:
    """The same for texts that differ only in their numbers."""
    return re.sub(r"(?<!\S)\S*\d\S*", "#", normal(text))


def cosmetic_reason(before: str, after: str, lower_case: Container[str]) -> str | None:
    """`lower_case` holds the words that the page writes in lower case, which are no names."""
    if normal(before) == normal(after):
        return "Only spacing, case or punctuation changed"
    joined = (_HYPHEN.sub("", before), _HYPHEN.sub("", after))
    for words_of, texts in product((tokens, _without_fillers), ((before, after), joined)):
        old, new = map(words_of, texts)
        if all(_is_respelt(old, new, span, lower_case) for span in differences(old, new)):
            return "Only spelling or grammar changed"
    return "Only the order changed" if _is_reordered(before, after) else None


def is_decisive(before: str, after: str) -> bool:
    """Whether a negation or a modal verb came or went."""
    old, new = ([w for w in normal(text).split() if w in _DECISIVE] for text in (before, after))
    return old != new


def differences(old: Sequence[str], new: Sequence[str]) -> list[tuple[slice, slice]]:
    """The stretches of words that differ, case aside."""
    spans: list[tuple[slice, slice]] = []
    old_at = new_at = 0
    codes = Indel.opcodes([fold(word) for word in old], [fold(word) for word in new])
    for same in codes.as_matching_blocks():
        if (same.a, same.b) != (old_at, new_at):
            spans.append((slice(old_at, same.a), slice(new_at, same.b)))
        old_at, new_at = same.a + same.size, same.b + same.size
    return spans


def _without_fillers(text: str) -> list[str]:
    """Also without a doubled word. A capital A inside a sentence is a name, as in "plan A"."""
    found = tokens(text)
    return [
        word
        for at, word in enumerate(found)
        if (word.lower() if at == 0 and len(found) > 2 else word) not in _FILLERS
        and not (at and word == found[at - 1] and word.isascii() and word.islower())
    ]


def _is_respelt(
    old: Sequence[str], new: Sequence[str], span: tuple[slice, slice], lower_case: Container[str]
) -> bool:
    was, now = old[span[0]], new[span[1]]
    if not all(word.isalpha() and fold(word) not in _DECISIVE for word in (*was, *now)):
        return False
    if fold("".join(was)) == fold("".join(now)):
        return True
    if len(was) != len(now):
        return False
    for at, pair in enumerate(zip(was, now, strict=True), span[0].start):
        first, second = map(fold, pair)
        is_common = pair[1].islower() or first in lower_case or second in lower_case
        if is_common and (_is_variant(first, second) or _is_typo(first, second)):
            continue
        if not (at == 0 and len(first) > 6 and _is_variant(first, second)):
            return False
    return True


def _is_variant(first: str, second: str) -> bool:
    """As in colour, organise, licence, cancelled and centre, or with two letters swapped."""
    if sorted(first) == sorted(second):
        return len(first) > 2 and OSA.distance(first, second) == 1
    plain = [
        re.sub(r"(.)\1", r"\1", re.sub(r"[zc](?=[eia])", "s", word).replace("our", "or"))
        for word in (first, second)
    ]
    return plain[0] == plain[1] and min(len(first), len(second)) > 4


def _is_typo(first: str, second: str) -> bool:
    """A letter or a vowel slipped. Another first letter or consonant makes another word."""
    shortest = min(len(first), len(second))
    if shortest < 5 or first[:2] != second[:2] or not (first + second).isascii():
        return False
    distance = OSA.distance(first, second)
    if distance == 1 and len(first) != len(second):
        return True
    consonants = {re.sub(r"(.)\1", r"\1", re.sub("[aeiou]", "", word)) for word in (first, second)}
    return len(consonants) == 1 and distance <= (2 if shortest > 6 else 1)


def _is_reordered(before: str, after: str) -> bool:
    """Whether the members of a list within the line only changed places."""
    old, new = (
        " , ".join(
            filter(None, map(normal, _LIST_JOINT.split(re.sub(r"(?<=\d),(?=\d)", "", t))))
        ).split()
        for t in (before, after)
    )
    if sorted(old) != sorted(new):
        return False
    head, tail = Prefix.similarity(old, new), Postfix.similarity(old, new)
    for start, end in product(*(range(max(n - _EDGE_WORDS, 0), n + 1) for n in (head, tail))):
        was, now = (sorted(" ".join(w[start : len(w) - end]).split(" , ")) for w in (old, new))
        # Two bare numbers that change places have changed what they belong to.
        if was == now and all(re.search(r"[^\W\d]", member) for member in was):
            return True
    return False
