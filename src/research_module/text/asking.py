"""The words of a question: which say what it is about, and which only frame it."""

import re

from research_module.text.terms import fold, function_words, words

# Words that say how something is asked, not what about.
_FRAMING = """able across actually almost along although among another anything around available
    behind best better care choose compare compared comparison correctly describe differ difference
    differences else exactly exist exists explain get give go going good happen happened happens
    instead know like make mean much many need overview please properly really say says something
    summarise summarize take takes tell thing things versus vs want way ways worth
    bedeutet bitte erklare passiert unterschied unterschiede vergleich vergleiche"""
_FRAMING_WORDS = frozenset(_FRAMING.split())
_FRAMING_PHRASES = re.compile(
    r"(?i:\bhow (?:long|often|far|soon|big|large)\b|\bwie (?:lange?|oft|hoch)\b"
    r"|(?<=the )\w+ way(?= to\b)|(?<=which )ones?\b|\b(?:deal|cope) with\b|(?<=\bI )put\b)"
    "|为什么|什么|怎么样|怎么|怎样|如何|多少|多久|哪些|哪个|哪里|是否|请问|我们|可以|多长|区别|比较"
    "|[的是吗呢了和与谁何]|[\u3041-\u309f]+"
)
_HOW_IT_WORKS = re.compile(r"(\b[Hh]ow (?:do|does|did)(?: (?!I |we |you )\S+){1,5}) work\b")


def key_words(text: str, language: str = "en") -> list[str]:
    """The folded words that say what a question is about, in order."""
    found = words(_FRAMING_PHRASES.sub(" ", _HOW_IT_WORKS.sub(r"\1", text))) or words(text)
    skipped = function_words(language)
    # "IT", "US" and "WHO" are no function words.
    acronyms = set[str]() if text.isupper() else {*map(fold, re.findall(r"\b[A-Z]{2,}\b", text))}
    content = [word for word in found if word not in skipped or word in acronyms]
    telling = [word for word in content if word not in _FRAMING_WORDS]
    return telling or content


def is_framing(word: str, language: str = "en") -> bool:
    return fold(word) in _FRAMING_WORDS or fold(word) in function_words(language)
