"""Makes extracted characters into the text that a reader sees."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property

UNSPACED = "\u3000-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uffef"

_LIGATURES = re.compile("[\ufb00-\ufb06]")
# Controls, soft hyphens, zero-width and direction marks, and what UTF-8 cannot hold.
_INVISIBLE = re.compile(
    "\xad\\s*\n\\s*|[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u202a-\u202e"
    "\u2060\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)
_UNSPACED_WRAP = re.compile(f"(?<=[{UNSPACED}])[ \t\r]*\n[ \t]*(?=[{UNSPACED}])")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN_WORD = re.compile(r"\b\w+[-\u2010][ \t]*\n\s*\w+")
_BROKEN_END = re.compile(r"(?<![\w-])([^\W\d_]+(?:-[^\W\d_]+)*)[-\u2010]$")


def printable(text: str) -> str:
    if text.isascii() and text.replace("\n", "").isprintable():
        return text
    text = _LIGATURES.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text))


def one_line(text: str) -> str:
    line = " ".join(text.split())
    if line.isascii() and line.isprintable():
        return line
    text = _UNSPACED_WRAP.sub("", text)
    return " ".join(printable(text).split())


class LineJoiner:
    """Joins wrapped lines, letting the rest of the document say which hyphens are real."""

    def __init__(self, whole_text: str, *, hyphenated: bool) -> None:
        self._whole_text = whole_text
        # Typesetters break words at line ends; people who type plain text seldom do.
        self._hyphenated = hyphenated

    @cached_property
    def _words(self) -> set[str]:
        unbroken = _BROKEN_WORD.sub(" ", printable(self._whole_text).casefold())
        words = {found[0] for found in _WORD.finditer(unbroken)}
        return words.union(*(word.split("-") for word in words if "-" in word))

    def join(self, lines: Sequence[str]) -> str:
        stripped = [line.strip() for line in lines]
        return one_line("".join(map(self._ending, stripped, [*stripped[1:], ""])))

    def _ending(self, line: str, following: str) -> str:
        if not following or not re.search(r"\w[-\u2010]$", line[-2:]):
            return line + "\n"
        head, tail = _BROKEN_END.search(line[-80:]), _WORD.match(following)
        if head and tail and self._is_one_word(printable(head[1]).casefold(), printable(tail[0])):
            return line[:-1]
        return line

    def _is_one_word(self, head: str, tail: str) -> bool:
        if head + tail.casefold() in self._words:
            return True
        if not tail[0].islower() or f"{head}-{tail}" in self._words or "-" in head + tail:
            return False
        known = [len(part) > 2 and part in self._words for part in (head, tail)]
        return not all(known) if self._hyphenated else not any(known)
