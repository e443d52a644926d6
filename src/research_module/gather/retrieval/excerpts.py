"""Cutting a passage into excerpts that make sense alone."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from research_module.contracts.document import Block, BlockKind, Document
from research_module.sources.index.entries import links_within
from research_module.sources.index.passages import Passage
from research_module.text.cohesion import announces, is_pointer, leans_back, opens_with_pronoun
from research_module.text.sentences import count_words, sentence_spans

_MOST_WORDS = 75
_MOST_WORDS_IN_A_SENTENCE = 130
_SHORT_WORDS = 16
_TERM_WORDS = 20
_RUN_IN_TITLE_WORDS = 4
_SENTENCE_END = re.compile(r"""[.!?。！？।؟]["'”’»)\]）」]*(\s?\[\w+\])*$""")


@dataclass(frozen=True)
class Excerpt:
    start: int
    end: int
    kind: BlockKind
    block: Block  # the one it starts in
    place: int  # how many blocks of the passage come before
    sentence: int = 0  # how many sentences of the block come before its last
    header: Block | None = None
    whole: bool = True  # False for words with no full stop: a caption, a label, a short note
    leans_on: "Excerpt | None" = None  # the sentence that names what its pronoun stands for


def cut_excerpts(document: Document, passage: Passage, language: str) -> list[Excerpt]:
    """Excerpts may overlap: a sentence is offered alone, and with those that lean on it."""
    return list(_Cutter(document, passage, language).excerpts())


def _is_whole(sentence: str) -> bool:
    return _SENTENCE_END.search(sentence) is not None


class _Cutter:
    def __init__(self, document: Document, passage: Passage, language: str) -> None:
        self._document = document
        self._blocks = passage.blocks
        self._opens_section = passage.part == 0
        self._language = language

    def excerpts(self) -> Iterator[Excerpt]:
        for place, block in enumerate(self._blocks):
            if block.kind == "table_row":
                found = [self._row(place)]
            elif block.kind == "code":
                found = [Excerpt(block.start, block.end, "code", block, place, whole=False)]
            elif block.kind in ("term", "table_header") or self._is_title(place):
                continue
            else:
                found = self._sentences(place)
            if block.kind == "list_item" and (lead_in := self._lead_in(place)):
                found = [replace(excerpt, leans_on=lead_in) for excerpt in found]
            yield from filter(self._is_worth_reading, found)

    def _lead_in(self, place: int) -> Excerpt | None:
        """The sentence that introduces the list an item is in, and so says what the item is."""
        level = self._blocks[place].level
        while place >= 0 and self._blocks[place].level >= max(level, 1):
            place -= 1
        block = self._blocks[place]
        text = self._document.text_of(block)
        if place < 0 or block.kind in ("term", "code") or not text.endswith((":", "：")):
            return None
        *earlier, (start, _) = self._spans(block)
        leans = earlier and leans_back(self._text(start, block.end), self._language)
        if leans and self._words(earlier[-1][0], block.end) <= _MOST_WORDS:
            start = earlier[-1][0]
        return Excerpt(start, block.end, block.kind, block, place)

    def _text(self, start: int, end: int) -> str:
        return self._document.text[start:end]

    def _words(self, start: int, end: int) -> int:
        return count_words(self._text(start, end))

    def _row(self, place: int) -> Excerpt:
        row = self._blocks[place]
        return Excerpt(row.start, row.end, "table_row", row, place, header=self._header_of(row))

    def _header_of(self, row: Block) -> Block | None:
        blocks = self._document.blocks
        at = bisect_left(blocks, row.start, key=lambda block: block.start)
        while at > 0 and blocks[at].kind == "table_row":
            at -= 1
        fits = blocks[at].kind == "table_header"
        return blocks[at] if fits and len(blocks[at].cell_starts) == len(row.cell_starts) else None

    def _sentences(self, place: int) -> list[Excerpt]:
        block = self._blocks[place]
        found: list[Excerpt] = []
        head: Excerpt | None = None  # the latest sentence that stands alone
        for number, (start, end) in enumerate(self._spans(block)):
            text = self._text(start, end)
            excerpt = Excerpt(start, end, block.kind, block, place, number, whole=_is_whole(text))
            if is_pointer(text):
                head = None
                continue
            continues_item = number > 0 and block.kind == "list_item"
            if number == 0 and (term := self._term_before(place)):
                excerpt = head = replace(excerpt, start=term.start, kind="term", whole=True)
            elif not continues_item and not leans_back(text, self._language):
                head = excerpt
            elif joined := self._with_antecedent(excerpt, head):
                excerpt = joined
                head = head or joined
            else:
                continue
            if finished := self._finish(excerpt, text):
                found.append(finished)
        return found

    def _spans(self, block: Block) -> list[tuple[int, int]]:
        """A run-in title such as "Cost." is no sentence, so it is joined to the first."""
        spans = sentence_spans(self._document.text_of(block), self._language)
        spans = [(block.start + start, block.start + end) for start, end in spans]
        if len(spans) > 1 and self._words(*spans[0]) <= _RUN_IN_TITLE_WORDS:
            return [(spans[0][0], spans[1][1]), *spans[2:]]
        return spans

    def _term_before(self, place: int) -> Block | None:
        """Several terms in a row may be opposites, so the first is returned if all will fit."""
        if place and self._is_title(place - 1):
            terms = [self._blocks[place - 1]]
        else:
            terms = [*takewhile(lambda block: block.kind == "term", self._blocks[:place][::-1])]
        fitting = [term for term in terms if self._words(term.start, terms[0].end) <= _TERM_WORDS]
        return next((term for term in reversed(fitting) if term.level == terms[0].level), None)

    def _is_title(self, place: int) -> bool:
        """A few words with no full stop, in a list item that goes on in a paragraph."""
        block, following = self._blocks[place], self._blocks[place + 1 : place + 2]
        goes_on = any(b.kind == "paragraph" and b.level >= block.level for b in following)
        text = self._document.text_of(block)
        return block.kind == "list_item" and goes_on and text[-1].isalnum()

    def _with_antecedent(self, excerpt: Excerpt, head: Excerpt | None) -> Excerpt | None:
        if head is None:
            # What opens a section or an item can only point at its heading or lead-in.
            opens = excerpt.kind == "list_item" or (excerpt.place == 0 and self._opens_section)
            return excerpt if opens and excerpt.sentence == 0 else None
        if self._words(head.start, excerpt.end) <= _MOST_WORDS:
            return replace(excerpt, start=head.start, kind=head.kind)
        is_pronoun = opens_with_pronoun(self._text(excerpt.start, excerpt.end))
        if is_pronoun and head.sentence == 0 and excerpt.kind != "list_item":
            return replace(excerpt, leans_on=head)
        return None

    def _finish(self, excerpt: Excerpt, last_sentence: str) -> Excerpt | None:
        """A sentence that announces something is quoted with it, or not at all."""
        if not last_sentence.endswith((":", "：")):
            return None if announces(last_sentence) else excerpt
        announced = self._announced(excerpt.place)
        if announced and self._words(excerpt.start, announced[-1].end) <= _MOST_WORDS:
            return replace(excerpt, end=announced[-1].end, whole=True)
        return None

    def _announced(self, place: int) -> Sequence[Block]:
        """One line of code, or items too short to be quoted one by one."""
        following = self._blocks[place + 1 :]
        if following and following[0].kind == "code":
            code = self._document.text_of(following[0])
            return following[:1] if "\n" not in code and count_words(code) <= _SHORT_WORDS else ()
        items = list(takewhile(lambda block: block.kind == "list_item", following))
        items = (
            []
            if any(i.kind != "list_item" and i.level for i in following[: len(items) + 1])
            else items
        )
        return items if all(self._words(i.start, i.end) <= _SHORT_WORDS for i in items) else ()

    def _is_worth_reading(self, excerpt: Excerpt) -> bool:
        links = links_within(self._document, excerpt.start, excerpt.end)
        linked = sum(link.end - link.start for link in links)
        words = self._words(excerpt.start, excerpt.end)
        fewest = 2 if excerpt.kind == "table_row" else 3
        mostly_links = linked > (0.7 if excerpt.whole else 0.3) * (excerpt.end - excerpt.start)
        asks = self._text(excerpt.start, excerpt.end).endswith(("?", "？"))
        return fewest <= words <= _MOST_WORDS_IN_A_SENTENCE and not mostly_links and not asks
