"""Sentence spans and word counts, with or without spaces between words."""

import re
from typing import Any, cast

import sentencex  # pyright: ignore[reportMissingTypeStubs]

UNSPACED = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\uff66-\uff9f"
_UNSPACED_CHARACTER = re.compile(f"[{UNSPACED}]")
_AMOUNT_GOES_ON = re.compile(r"(?:Mio|Mrd|Tsd)\. (?:Euro|EUR|€|US-|USD|Dollar|Franken|CHF|Tonnen)")


def sentence_spans(text: str, language: str = "en") -> list[tuple[int, int]]:
    """Start and end of each sentence, without the white space around it."""
    spans: list[tuple[int, int]] = []
    for found in cast(Any, sentencex).get_sentence_boundaries(language, text):
        start: int = found["start_index"]
        sentence = text[start : found["end_index"]]
        if stripped := sentence.strip():
            start += len(sentence) - len(sentence.lstrip())
            end = start + len(stripped)
            if spans and _is_false_cut(text, spans[-1][1], start):
                start = spans.pop()[0]
            spans.append((start, end))
    return spans


def _is_false_cut(text: str, end: int, start: int) -> bool:
    """As in `1..N`, `remote.<name>`, `the operator ! (NOT)` and `4 Mio. Euro`."""
    if _AMOUNT_GOES_ON.match(text, max(0, end - 4)):
        return True
    if text[end - 2 : end] in (" !", " ?"):
        return text[start] == "(" or text[start].islower()
    return end == start and text[end - 1] == "." and text[start].isascii()


def count_words(text: str) -> int:
    """Two Chinese or Japanese characters count as one word."""
    spaced, unspaced = _UNSPACED_CHARACTER.subn(" ", text)
    return len(spaced.split()) + (unspaced + 1) // 2
