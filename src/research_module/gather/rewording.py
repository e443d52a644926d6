"""Whether two questions ask for the same thing, without a model."""

from research_module.text.asking import key_words
from research_module.text.intent import answer_shape
from research_module.text.language import detect_language
from research_module.text.terms import stem, words
from research_module.text.thesaurus import synonyms

# Grammar to an index, but each of these turns a question into another one.
_DECISIVE = frozenset(
    {"why", "when", "where", "who", "not", "no", "without", "before", "after", "above", "below"}
    | {"warum", "wann", "wo", "wer", "nicht", "kein", "keine", "ohne", "vor", "nach"}
    | {"pourquoi", "quand", "pas", "sans", "cuando", "donde", "sin", "perche", "quando", "senza"}
)
_DECISIVE_IN_CJK = ("为什么", "何时", "哪里", "谁", "多少", "多久", "なぜ", "いつ", "どこ", "誰")


def ask_the_same(one: str, other: str) -> bool:
    """Word order, inflection, framing words and synonyms may differ; what is asked may not."""
    if _kind(one) != _kind(other):
        return False
    language = detect_language(f"{one} {other}")
    ours, theirs = _meanings(one, language), _meanings(other, language)
    return bool(ours) and _all_among(ours, theirs) and _all_among(theirs, ours)


def _kind(question: str) -> tuple[object, ...]:
    marks = [mark for mark in _DECISIVE_IN_CJK if mark in question]
    return answer_shape(question), _DECISIVE.intersection(words(question)), marks


def _meanings(question: str, language: str) -> list[set[str]]:
    return [
        {stem(each, language) for each in (word, *synonyms(word))}
        for word in key_words(question, language)
    ]


def _all_among(meanings: list[set[str]], others: list[set[str]]) -> bool:
    return all(any(meaning & other for other in others) for meaning in meanings)
