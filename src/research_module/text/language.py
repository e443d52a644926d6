"""Which language a text is in, from its script and its function words."""

import re
from collections import Counter

from research_module.text.function_words import FUNCTION_WORDS
from research_module.text.terms import fold

_SAMPLE_CHARACTERS = 1500
_OTHER_SCRIPT = re.compile("[\u0370-\u1fff\u3040-\uffff]")
_LETTERS = re.compile(r"[^\W\d_]{2,}")
_KANA = re.compile("[\u3040-\u30ff\uff66-\uff9f]")
_LATIN_WORD = re.compile("[A-Za-z]+")
_SCRIPTS = {
    "zh": re.compile("[\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff]"),
    "ko": re.compile("[\uac00-\ud7a3]"),
    "th": re.compile("[\u0e00-\u0e7f]"),
    "ru": re.compile("[\u0400-\u04ff]+"),
    "el": re.compile("[\u0370-\u03ff]{2,}"),
    "he": re.compile("[\u05d0-\u05ea]+"),
    "ar": re.compile("[\u0620-\u064a]+"),
    "hi": re.compile("[\u0900-\u097f]+"),
}


def detect_language(text: str) -> str:
    """An ISO 639-1 code. English when nothing speaks for another language."""
    sample = text[:_SAMPLE_CHARACTERS]
    return _by_script(sample) or _by_function_words(sample)


def _by_script(sample: str) -> str | None:
    if not _OTHER_SCRIPT.search(sample):
        return None
    counts = {language: len(script.findall(sample)) for language, script in _SCRIPTS.items()}
    language = max(counts, key=counts.__getitem__)
    if counts[language] < max(1, len(_LATIN_WORD.findall(sample))):
        return None
    return "ja" if language == "zh" and _KANA.search(sample) else language


def _by_function_words(sample: str) -> str:
    # Single letters and capitals are mostly initials, options and acronyms.
    found = Counter(fold(word) for word in _LETTERS.findall(sample) if not word.isupper())
    counts = {
        language: sum(found[word] for word in known.intersection(found))
        for language, known in FUNCTION_WORDS.items()
    }
    language = max(counts, key=counts.__getitem__)
    convincing = counts[language] > counts["en"] and counts[language] >= max(2, found.total() / 12)
    return language if convincing else "en"
