"""Which words a figure belongs with: its clause, or its table row and column."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import groupby

from research_module.evidence.passages import Passage
from research_module.evidence.reading.figure import Figure
from research_module.evidence.reading.names import name_positions
from research_module.evidence.reading.sentence import Sentence, Token
from research_module.evidence.reading.vocabulary import DOWN, UP

OWN, NEAR, ANOTHERS = 1.0, 0.6, 0.3


def own_words(sentence: Sentence, at: int, is_rival: Callable[[Figure], bool]) -> set[str]:
    """The keys of the sentence's words, but for those that go with one of the figure's rivals."""
    marks = [p for p, f in sentence.figures.items() if p == at or (is_rival(f) and not f.loose)]
    owned, shared = _shares(sentence, tuple(marks))
    return {token.key for token in (*owned[at], *shared, *_sentence_wide(sentence, owned[at], at))}


# Every figure of a sentence asks in turn, and a line of data may have hundreds.
@lru_cache(maxsize=8)
def _shares(sentence: Sentence, marks: Sequence[int]) -> tuple[dict[int, list[Token]], list[Token]]:
    """The words that go with each of these figures, and those that go with all."""
    tokens = sentence.tokens
    owned: dict[int, list[Token]] = {mark: [] for mark in marks}
    shared: list[Token] = []
    lead: list[Token] = []
    last = shared
    clauses = _clauses(sentence, marks)
    for clause, group in groupby(sentence.content, key=clauses.__getitem__):
        places = list(group)
        inside = [mark for mark in marks if clauses[mark] == clause]
        if not inside:
            # A bracket, and what follows it, goes on with the clause before.
            opening = next(token for token in tokens if token.clause == clause)
            in_brackets = sentence.text[: opening.start].rstrip().endswith(("(", ")"))
            last = last if in_brackets else shared
            last += [tokens[place] for place in places]
            continue
        lead = _lead([tokens[place] for place in places if place < inside[0]], lead)
        for mark, following in zip(inside, [*inside[1:], len(tokens)], strict=True):
            owned[mark] = lead + [tokens[place] for place in places if mark < place < following]
            last = owned[mark]
    return owned, shared


@lru_cache(maxsize=8)
def _names_and_dates(sentence: Sentence) -> tuple[list[int], list[Token]]:
    return name_positions(sentence), [token for token in sentence.tokens if token.is_date]


def closeness(passage: Passage, at: int) -> dict[str, float]:
    """How closely each word of a passage and its context goes with the figure at this position."""
    sentence = passage.sentence
    kind = next(figure.kind for place, figure in passage.figures if place == at)
    weights = dict.fromkeys(passage.before.keys if passage.before else (), NEAR)
    weights |= dict.fromkeys(sentence.keys, ANOTHERS)
    if passage.header:
        weights |= dict.fromkeys(passage.header.keys, ANOTHERS)
        own = _row_and_column(sentence, passage.header, at)
    else:
        own = own_words(sentence, at, lambda figure: figure.kind == kind)
    framing = {key for part in passage.frame for key in part.keys} - sentence.keys
    return weights | dict.fromkeys(own | framing, OWN)


def direction(sentence: Sentence, at: int) -> str:
    """Whether the nearest such word in its clause says that the figure went up or down."""
    token = sentence.tokens[at]
    if token.figure and token.figure.negative:
        return DOWN
    moves = [
        (abs(place - at), other.key)
        for place, other in enumerate(sentence.tokens)
        if other.key in (UP, DOWN) and other.clause == token.clause
    ]
    return min(moves)[1] if moves else ""


def _clauses(sentence: Sentence, marks: Sequence[int]) -> list[int]:
    """Each token's clause. In "Arvo (18%) and Belmek (6%)" a figure joins the words before it."""
    tokens = sentence.tokens
    taken = {tokens[mark].clause for mark in marks}
    joined = {
        tokens[mark].clause
        for mark in marks
        if mark and sentence.text[: tokens[mark].start].endswith("(")
        if tokens[mark].clause - 1 not in taken
    }
    return [token.clause - (token.clause in joined) for token in tokens]


def _lead(words: list[Token], earlier: list[Token]) -> list[Token]:
    """In "sales were $4m in 2024 and $5m in 2025", the second clause borrows "sales"."""
    if any(not token.is_date and token.key not in (UP, DOWN) for token in words):
        return words
    return words + [t for t in earlier if not t.is_date and not (words and t.key in (UP, DOWN))]


def _sentence_wide(sentence: Sentence, own: list[Token], at: int) -> list[Token]:
    """The name that opens a sentence, and its only date, go with clauses that have none."""
    tokens = sentence.tokens
    named, dates = _names_and_dates(sentence)
    names = [tokens[place] for place in named if place < at]
    starts = {name.start for name in names}
    subject = [] if any(token.start in starts for token in own) else names[:1]
    compares = any(figure.role == "from" for figure in sentence.figures.values())
    return subject + (dates if len(dates) == 1 and not compares else [])


def _row_and_column(row: Sentence, header: Sentence, at: int) -> set[str]:
    column = row.tokens[at].clause
    amounts = {t.clause for t in row.tokens if t.figure and not t.is_date} - {0, column}
    return {
        t.key for t in (*row.tokens, *header.tokens) if t.is_content and t.clause not in amounts
    }
