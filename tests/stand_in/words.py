"""The little language sense that the stand-in has."""

import re

_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W_]+")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[^a-z])|(?<=[。！？])|\n+")
_COMMON = frozenset(
    re.findall(
        r"\w+",
        "a about an and are as at be by can do does for from has have how i in is it its of on or "
        "should than that the their there this to was we were what when which who why will with",
    )
)


def words(text):
    """Content words, folded and roughly stemmed."""
    found = _WORD.findall(text.casefold())
    return [word.removesuffix("s")[:7] or word for word in found if word not in _COMMON]


def overlap(question, text):
    """How many distinct content words the two share."""
    return len(set(words(question)) & set(words(text)))


def sentences(text):
    return [part.strip() for part in _SENTENCE_END.split(text) if part.strip()]


def best_sentences(question, text, limit=1):
    return sorted(sentences(text), key=lambda sentence: -overlap(question, sentence))[:limit]


def falsify(text):
    """The same text with every number changed, or with an invented fact if it has none."""
    altered = re.sub(r"\d+", lambda number: str(int(number[0]) + 37), text)
    if altered != text:
        return altered
    return f"{text.rstrip('.')}, as Zorblatt Industries confirmed in 4,217 trials."


def count_tokens(text):
    return len(text.encode("utf-8", "replace")) // 4 + 1
