"""Other words for the same thing. People ask in one word and authors write in another."""

import re

from research_module.text.irregular import other_forms
from research_module.text.terms import stem, terms, words

# Facets that are asked of any subject.
_FACETS = """
    gotcha pitfall caveat drawback downside disadvantage weakness cons > limitation
        restriction caveat disadvantage drawback pitfall warning caution
    limit limitation restriction constraint > limit limitation restriction maximum
    advantage benefit upside strength pros > advantage benefit
    risk danger hazard > risk danger warning caution
    speed slow fast performance > performance speed faster slow
    cost price expensive cheap fee > cost price fee
    revenue turnover sales > revenue turnover sales
    staff employee headcount workforce > staff employee headcount workforce
    vacation holiday > vacation holiday
    supplier vendor > supplier vendor
    start begin founded established > started began founded established
"""
_SYNONYMS = {
    stem(word): written.split()
    for line in re.split(r"\n {4}(?! )", _FACETS)
    for asked, _, written in [line.partition(">")]
    for word in asked.split()
}

# Verbs whose meaning lies in a particle, which the index drops.
_OBJECT = r"(?P<object>(?: [\w'-]+){0,3}?)"
_AS_WRITTEN = {
    re.compile(rf"\b(?:turn|switch){_OBJECT} off\b"): r"disable\g<object>",
    re.compile(r"\b(?:turn|switch)(?P<object> it| them|) on\b"): r"enable\g<object>",
    re.compile(rf"\b(?:get|bring){_OBJECT} back\b"): r"recover\g<object>",
    re.compile(r"\bget rid of\b"): "remove",
    re.compile(r"\bback(?P<object> it| them|) up\b"): r"backup\g<object>",
    re.compile(r"\btak(?:es?|ing) (?:forever|ages|too long)\b"): "slow",
}


def as_authors_write(text: str) -> str:
    """Disable for "turn it off", and recover for "get them back"."""
    for spoken, written in _AS_WRITTEN.items():
        text = spoken.sub(written, text)
    return text


def synonyms(word: str) -> list[str]:
    """Also the forms that a stemmer misses: kept for keep, and supplied for supplier."""
    agent = re.fullmatch(r"([a-z]{5,})[eo]rs?", word)
    return [
        *_SYNONYMS.get(stem(word), []),
        *other_forms(word),
        *([f"{agent[1]}ed"] if agent else []),
    ]


def names_a_facet(text: str) -> bool:
    return bool(facet_terms(text))


def facet_terms(text: str) -> set[str]:
    """The stems by which sources may speak of the facets that a text names."""
    named = [word for word in words(text) if stem(word) in _SYNONYMS]
    return {stem(each) for word in named for each in (word, *_SYNONYMS[stem(word)])}


def is_facet_heading(heading: str, facet: set[str]) -> bool:
    """Such as "Restrictions" or "Known caveats", and not a long title with that word in it."""
    said = [term for term in terms(heading) if term.isalpha()]
    return len(said) <= 2 and not facet.isdisjoint(said)
