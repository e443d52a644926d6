"""The words of a question: which only frame it, which are names, and which stand for a facet."""

import re
from collections.abc import Iterable, Sequence

from research_module.text.irregular import other_forms
from research_module.text.terms import fold, function_words, is_bigram, stem, terms, words

# Words that say how something is asked, not what about.
_FRAMING = """able across actually almost along although among another anything around available
    behind best better care choose compare compared comparison correctly describe differ difference
    differences else exactly exist exists explain get give go going good happen happened happens
    know like make mean much many need overview please properly really say says something summarise
    summarize take takes tell thing things versus vs want way ways worth
    bedeutet bitte erklare passiert unterschied unterschiede vergleich vergleiche"""
_FRAMING_WORDS = frozenset(_FRAMING.split())
_FRAMING_PHRASES = re.compile(
    r"(?i:\bhow (?:long|often|far|soon)\b|\bwie (?:lange?|oft|hoch)\b"
    r"|(?<=the )\w+ way(?= to\b)|(?<=which )ones?\b)"
    "|为什么|什么|怎么样|怎么|怎样|如何|多少|多久|哪些|哪个|哪里|是否|请问|我们|可以|多长|区别|比较"
    "|[的是吗呢了和与谁何]|[\u3041-\u309f]+"
)

# Facets that are asked of any subject. People ask in one word and authors write in another.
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

_FACT = re.compile(
    r"\b(?:who|whom|whose|where|which|what|how (?:many|much|long|old|far)|when (?:did|was|does|is)"
    r"|wer|wann|wo|welche\w?)\b|^(?:are|were|is|was|did) |谁|哪|多少|多久|何时|誰|いつ|どこ",
    re.IGNORECASE,
)
_ADVICE = re.compile(
    r"\b(?:how (?:do|does|to|can|is|are)|why|should|what (?:are|happens|changes|can)|compare|vs"
    r"|versus|worth|best|way|explain|and (?:what|which|how)|(?-i:I) (?:care|want|have|\w+ed))\b",
    re.IGNORECASE,
)
_ANSWER_SHAPES = {
    re.compile(r"\b(?:^When|when (?:did|was|were)|[Ww]hat year|[Ww]ann)\b|when\?"): r"\b\d{4}\b",
    re.compile(
        r"\b(?:[Hh]ow (?:many|much|long|old|far|often)|[Ww]ie (?:viele?|lange?))\b|多少"
    ): r"\d",
}
_VERSION_IN_USE = re.compile(r"\b(?:in|on|with|under) [A-Z]\w+ (\d+(?:\.\d+)+)")
_CHANGE = re.compile(
    r"\b(?:new|chang|upgrad|updat|deprecat|remov|add|fix|releas|introduc|improv|break|broke)", re.I
)
_TOKEN = re.compile(r"[^\W_](?:[\w+#]|[.'’/-](?=\w))*|\S")
_MONTHS = frozenset(
    {"January", "February", "March", "April", "June", "July", "August", "September", "October"}
    | {"November", "December"}
)
_INSIDE_NAMES = frozenset(["of", "the", "de", "da", "del", "van", "von", "der", "la", "al", "bin"])


def key_words(text: str, language: str = "en") -> list[str]:
    """The folded words that say what a question is about, in order."""
    found = words(_FRAMING_PHRASES.sub(" ", text)) or words(text)
    skipped = function_words(language)
    # "IT", "US" and "WHO" are no function words.
    acronyms = set[str]() if text.isupper() else {*map(fold, re.findall(r"\b[A-Z]{2,}\b", text))}
    content = [word for word in found if word not in skipped or word in acronyms]
    telling = [word for word in content if word not in _FRAMING_WORDS]
    return telling or content


def is_framing(word: str, language: str = "en") -> bool:
    return fold(word) in _FRAMING_WORDS or fold(word) in function_words(language)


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


def looks_like_name(token: str) -> bool:
    """Capitalised anywhere, as in Oslo, iOS and FTS5."""
    return token != token.lower() and not is_bigram(token)


def names_in(text: str, language: str = "en") -> list[str]:
    """Runs of capitalised words, as written. A lone capital that opens a sentence is no name."""
    tokens = list(_TOKEN.finditer(text))
    runs: list[list[int]] = []
    for at, token in enumerate(tokens):
        if not _is_name_word(token[0], language):
            continue
        between = [t[0] for t in tokens[runs[-1][-1] + 1 : at]] if runs else ["", "", ""]
        initial = between == ["."] and len(tokens[at - 2][0]) == 1
        if initial or (len(between) <= 2 and _INSIDE_NAMES.issuperset(between)):
            runs[-1].append(at)
        else:
            runs.append([at])
    spans = [
        text[tokens[run[0]].start() : tokens[run[-1]].end()]
        for run in runs
        if len(run) > 1 or not _merely_opens_sentence(tokens, run[0])
    ]
    return list(dict.fromkeys(re.sub("['’]s$", "", span) for span in spans))


def unmentioned(names: Sequence[str], texts: Iterable[str], language: str = "en") -> list[str]:
    """The names of which no text holds every word."""
    missing = {name: {stem(word) for word in key_words(name, language)} for name in names}
    for text in texts:
        if not missing:
            break
        folded = fold(text)
        missing = {n: stems for n, stems in missing.items() if not _holds_all(folded, stems)}
    return list(missing)


def _holds_all(folded: str, stems: set[str]) -> bool:
    return all(root.removesuffix("i") in folded for root in stems)  # "city" stems to "citi"


def _is_name_word(token: str, language: str) -> bool:
    if token in _MONTHS:
        return False
    if language == "de" and token.istitle() and token.replace("-", "").isalpha():
        return False  # every German noun has a capital
    plain = re.split("['’]", token)[0]
    return looks_like_name(token) and (
        not is_framing(plain, language) or (len(plain) > 1 and plain.isupper())
    )


def _merely_opens_sentence(tokens: list[re.Match[str]], at: int) -> bool:
    opens = at == 0 or tokens[at - 1][0] in ".?!:"
    return opens and tokens[at][0][1:].islower()


def mere_version(question: str) -> str | None:
    """The 3.11 of "in Python 3.11", when it is the setting and no change is asked about."""
    versions: list[str] = _VERSION_IN_USE.findall(question)
    return versions[0] if len(versions) == 1 and not _CHANGE.search(question) else None


def answer_shape(question: str) -> re.Pattern[str] | None:
    """What an answer has to hold: a year for "when", a number for "how many"."""
    shapes = (shape for asking, shape in _ANSWER_SHAPES.items() if asking.search(question))
    return next(map(re.compile, shapes), None)


def asks_for_a_fact(question: str) -> bool:
    """It wants a name, a date or a number, not an explanation or advice."""
    return bool(_FACT.search(question)) and not _ADVICE.search(question)
