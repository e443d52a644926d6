"""What kind of answer a question is after."""

import re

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
        r"\b(?:[Hh]ow (?:many|much|long|old|far|often|big|large)|[Ww]ie (?:viele?|lange?))\b|多少"
    ): r"\d",
}
_VERSION_IN_USE = re.compile(r"\b(?:in|on|with|under) [A-Z]\w+ (\d+(?:\.\d+)+)")
_CHANGE = re.compile(
    r"\b(?:new|chang|upgrad|updat|deprecat|remov|add|fix|releas|introduc|improv|break|broke)", re.I
)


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
