"""The terms by which texts are compared: folded, stemmed words, and bigrams where no spaces are."""

import re
import threading
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import chain
from typing import Any, cast

import Stemmer  # pyright: ignore[reportMissingTypeStubs]

from research_module.text.function_words import FUNCTION_WORDS
from research_module.text.sentences import UNSPACED

_STEMMED_LANGUAGES = frozenset(FUNCTION_WORDS)
_ACCENTS = re.compile("[\u0300-\u036f]")
# Hangul is spaced, but its particles cling to the word, so it is cut into bigrams too.
_BIGRAMMED = f"{UNSPACED}\uac00-\ud7a3\u0e00-\u0e7f"
_VOWEL_SIGNS = "\u0900-\u0963\u0966-\u0dff"  # Indic marks, which `\w` leaves out
_WORD = re.compile(rf"\d+(?:\.\d+)+|[{_BIGRAMMED}]+|(?:[^\W_{_BIGRAMMED}]|[{_VOWEL_SIGNS}])+")
_ASCII_WORD = re.compile(r"\d+(?:\.\d+)+|[a-z0-9]+")
_BIGRAMMED_START = re.compile(f"[{_BIGRAMMED}]")
_LONGEST_REMEMBERED = 30
_MOST_REMEMBERED = 150_000
_STEMMING = threading.Lock()  # a stemmer keeps state between calls


def fold(text: str) -> str:
    """Lower case, without accents, ligatures or full-width forms."""
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", bare)


def words(text: str) -> list[str]:
    """Every folded word, in order. A version such as 3.11 is one word."""
    folded = fold(text)
    if folded.isascii():
        return _ASCII_WORD.findall(folded)
    return [piece for word in _WORD.findall(folded) for piece in _pieces(word)]


def terms(text: str, language: str = "en") -> list[str]:
    """The stems of the content words, in order. Negations are function words, so they are gone."""
    return list(chain.from_iterable(map(_terms_by_token(language).__getitem__, text.split())))


def function_words(language: str) -> frozenset[str]:
    return FUNCTION_WORDS.get(language, FUNCTION_WORDS["en"])


def is_bigram(word: str) -> bool:
    return _BIGRAMMED_START.match(word) is not None


@lru_cache(maxsize=_MOST_REMEMBERED)
def stem(word: str, language: str = "en") -> str:
    """Languages without a stemmer get the English one, for the English words among theirs."""
    with _STEMMING:
        return _stemmer(language if language in _STEMMED_LANGUAGES else "en")(word) or word


class _TermsByToken(dict[str, tuple[str, ...]]):
    """Remembering each run of characters between spaces makes indexing several times faster."""

    def __init__(self, language: str) -> None:
        self._language = language

    def __missing__(self, token: str) -> tuple[str, ...]:
        skipped = function_words(self._language)
        found = tuple(stem(word, self._language) for word in words(token) if word not in skipped)
        if len(token) <= _LONGEST_REMEMBERED and len(self) < _MOST_REMEMBERED:
            self[token] = found
        return found


_terms_by_token = cache(_TermsByToken)


@cache
def _stemmer(language: str) -> Callable[[str], str]:
    return cast(Any, Stemmer).Stemmer(language, 0).stemWord


def _pieces(word: str) -> list[str]:
    if len(word) > 2 and is_bigram(word):
        return [word[at : at + 2] for at in range(len(word) - 1)]
    return [word]
