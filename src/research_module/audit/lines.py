"""Finds the line of the report's file on which each word of its text stands."""

import html
import re
from bisect import bisect_left
from itertools import chain

from research_module.contracts.document import Document
from research_module.text.sentences import UNSPACED

_WORD = re.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+")
_UNSEEN = re.compile(
    r"\A\ufeff?---[ \t]*\r?\n[\w-]+:.*?\n---|<!--(?:(?!<!--).)*?-->"
    r"|<(head|script|style|nav)\b(?:(?!<\1\b).)*?</\1>"
    r"|</?[a-z][a-z0-9]*(?:\s[^<>]*)?/?>|(?<=\])\([^()\n]*\)",
    re.DOTALL | re.IGNORECASE,
)
_LINE_END = re.compile(r"\r\n|\r|\n")
_LOOKAHEAD = 2000  # words


class Lines:
    """Without `markup`, as for a PDF or DOCX, each block counts as a line."""

    def __init__(self, document: Document, markup: str | None) -> None:
        self._written = _LINE_END.split(markup or "")
        if markup is None:
            self._starts = [block.start for block in document.blocks]
            self._lines = list(range(1, len(self._starts) + 1))
        else:
            words = list(_WORD.finditer(document.text))
            self._starts = [word.start() for word in words]
            self._lines = _align([word[0] for word in words], _numbered_words(markup))
        self._by_block = markup is None

    def at(self, position: int) -> int:
        if self._by_block:
            return max(1, bisect_left(self._starts, position + 1))
        place = min(bisect_left(self._starts, position), len(self._lines) - 1)
        return self._lines[place] if self._lines else 1

    def item_number(self, position: int) -> str | None:
        """The number that a Markdown list item was written with."""
        line = "" if self._by_block else self._written[self.at(position) - 1]
        found = re.match(r"\s*([0-9]+)[.)]\s", line)
        return found[1] if found else None


def _numbered_words(markup: str) -> list[tuple[str, int]]:
    visible = _UNSEEN.sub(lambda hidden: re.sub(r"[^\r\n]+", " ", hidden[0]), markup)
    return [
        (word, number)
        for number, line in enumerate(_LINE_END.split(visible), 1)
        for word in _WORD.findall(html.unescape(line))
    ]


def _align(words: list[str], written: list[tuple[str, int]]) -> list[int]:
    """Both are in the same order, but either may have words that the other lacks."""
    plain = [word for word, _ in written]
    lines: list[int] = []
    position = 0
    for at in range(len(words)):
        reach = range(position, min(len(plain), position + _LOOKAHEAD))
        pair = words[at : at + 2]
        near = (p for p in reach[:3] if plain[p] == words[at])
        further = (p for p in reach if plain[p] == words[at] and plain[p : p + len(pair)] == pair)
        place = next(chain(near, further), None)
        position = position if place is None else place + 1
        lines.append(written[min(position, len(written)) - 1][1] if position else 1)
    return lines
