"""A sentence or table row as tokens, each in its clause."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from research_module.evidence.reading.amounts import find_figures
from research_module.evidence.reading.cues import CueKind, find_cues
from research_module.evidence.reading.figure import Figure
from research_module.evidence.reading.vocabulary import (
    DOWN,
    FUNCTION_WORDS,
    GERMAN_FUNCTION_WORDS,
    UNSPACED_TERMS,
    UP,
    key_of,
)
from research_module.text.sentences import UNSPACED
from research_module.text.terms import fold

type TokenKind = Literal["word", "function", "figure"] | CueKind

LINK = re.compile(
    rf"(?:\b(?:https?://|www\.)|\b10\.[0-9]{{4,9}}/|(?<![\w.+-])[\w.+-]{{1,64}}@(?=[\w-]+\.))"
    rf"[^\s<>\"“”，。、；）{UNSPACED}]*[^\s<>\"“”，。、；）{UNSPACED}.,;:!?)\]'’]"
)
_LETTER = rf"[^\W{UNSPACED}]"
_WORD = re.compile(
    rf"{'|'.join(UNSPACED_TERMS)}|[{UNSPACED}]|(?:[A-Za-z]\.){{2,}}"
    rf"|{_LETTER}+(?:(?:'|(?<=[0-9])[.:](?=[0-9])){_LETTER}+)*[+#]{{0,2}}"
)
_CLAUSE_MARK = re.compile(r"[,;:()—|，；：、（）。]|[.!?][\"”]? | [-–] ")
_CLAUSE_WORDS = frozenset(
    {"and", "but", "while", "whereas", "although", "though", "because", "which", "und", "aber"}
    | {"während", "sondern", "并", "但", "而"}
)
_HIRAGANA = re.compile("[\u3040-\u309f]")
_DECIMAL_COMMA = frozenset({"de", "fr", "es", "it", "pt", "nl", "ru", "sv", "da", "no", "pl", "tr"})
# Each maps one character to one, so offsets stay true.
_PLAIN = str.maketrans(
    "０１２３４５６７８９％．＄￥\u00a0\u202f\u2009\n\t’‑", "0123456789%.$¥     '-"
)


@dataclass(frozen=True, slots=True)
class Token:
    text: str
    key: str
    kind: TokenKind
    start: int
    end: int
    clause: int
    figure: Figure | None = None

    @property
    def is_content(self) -> bool:
        return self.kind in ("word", "figure")

    @property
    def is_date(self) -> bool:
        return self.figure is not None and bool(self.figure.dates)

    @property
    def is_negative(self) -> bool:
        return self.kind in ("negation", "denial")


@dataclass(frozen=True, eq=False)
class Sentence:
    text: str
    language: str
    tokens: Sequence[Token]

    @cached_property
    def content(self) -> list[int]:
        """Where the words and figures are among the tokens."""
        return [at for at, token in enumerate(self.tokens) if token.is_content]

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset(self.tokens[at].key for at in self.content)

    @cached_property
    def figures(self) -> dict[int, Figure]:
        return {at: token.figure for at, token in enumerate(self.tokens) if token.figure}


def read_sentence(text: str, language: str = "en", cells: Sequence[int] = ()) -> Sentence:
    """With `cells`, where each cell of a table row starts, every cell is one clause."""
    plain = text.translate(_PLAIN)
    tokens: list[Token] = []
    clause = end = 0
    for start, stop, kind, figure in _spans(plain, language):
        word = plain[start:stop]
        if cells:
            clause = bisect_right(cells, start) - 1
        elif tokens and (_CLAUSE_MARK.search(plain, end, start) or word in _CLAUSE_WORDS):
            clause += 1
        if figure and tokens and tokens[-1].clause == clause:
            figure = _after(tokens[-1], figure)
        key = _key(word, kind, figure)
        tokens.append(Token(word, key, kind, start, stop, clause, figure))
        end = stop
    return Sentence(text, language, tokens)


def _after(token: Token, figure: Figure) -> Figure:
    """In "grew 5%" the figure is the change, as in "grew by 5%"."""
    is_change = token.key in (UP, DOWN) and not figure.role and not figure.dates
    return replace(figure, role="by") if is_change else figure


type _Span = tuple[int, int, TokenKind, Figure | None]


def _spans(text: str, language: str) -> Iterator[_Span]:
    figures = find_figures(text, decimal_comma=language in _DECIMAL_COMMA)
    special: list[_Span] = [(*link.span(), "word", None) for link in LINK.finditer(text)]
    special.extend((start, end, kind, None) for start, end, kind in find_cues(text))
    special.extend((figure.start, figure.end, "figure", figure) for figure in figures)
    position = 0
    for span in sorted(special, key=lambda span: span[0]):
        if span[0] >= position:
            yield from _words(text, position, span[0], language)
            yield span
            position = span[1]
    yield from _words(text, position, len(text), language)


def _words(text: str, start: int, end: int, language: str) -> Iterator[_Span]:
    for found in _WORD.finditer(text, start, end):
        word = found[0]
        acronym = len(word) > 1 and word.isupper()
        bare = fold(word).partition("'")[0]
        german = language == "de" and bare in GERMAN_FUNCTION_WORDS
        listed = (german or bare in FUNCTION_WORDS) and "'" not in word[1:2]
        function = (listed and not acronym) or _HIRAGANA.match(word)
        yield found.start(), found.end(), "function" if function else "word", None


def _key(word: str, kind: TokenKind, figure: Figure | None) -> str:
    if figure is None:
        return key_of(word) if kind == "word" else fold(word)
    if figure.dates:
        year, month, day = figure.dates[0]
        return f"#{year}" if year else f"#{month}-{day}"
    return f"#{figure.value.normalize():f}"
