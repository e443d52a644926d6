"""Bounds on what a model proposes. Code decides how long, how many and how high."""

import math
import re
from collections.abc import Iterable

from research_module.contracts.base import content_id
from research_module.contracts.plan import QuestionOrigin, SubQuestion
from research_module.prompting.replies import Reply

MOST_QUERIES = 3
_QUERY_LENGTH = 200
_QUESTION_LENGTH = 400
_LABEL_LENGTH = 80
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


class ProposedQuestion(Reply):
    text: str
    heading: str
    queries: list[str]


def one_line(text: str, limit: int = _QUESTION_LENGTH) -> str:
    line = " ".join(_CONTROL.sub(" ", text).split())
    if len(line) <= limit:
        return line
    return line[:limit].rpartition(" ")[0] or line[:limit]


def lines(texts: Iterable[str], most: int, limit: int = _QUESTION_LENGTH) -> list[str]:
    """The first `most` distinct lines that are not empty."""
    return list(dict.fromkeys(filter(None, (one_line(text, limit) for text in texts))))[:most]


def label(text: str) -> str:
    return one_line(text, _LABEL_LENGTH)


def queries(texts: Iterable[str], most: int = MOST_QUERIES) -> list[str]:
    return lines(texts, most, _QUERY_LENGTH)


def share(score: float, out_of: float) -> float:
    return min(max(score / out_of, 0.0), 1.0) if math.isfinite(score) else 0.0


def question_of(
    proposed: ProposedQuestion, origin: QuestionOrigin, parent_id: str | None = None
) -> SubQuestion:
    text = one_line(proposed.text)
    return SubQuestion(
        id=content_id("q", text),
        text=text,
        heading=label(proposed.heading),
        queries=queries(proposed.queries),
        origin=origin,
        parent_id=parent_id,
    )


def distinct(questions: Iterable[SubQuestion]) -> list[SubQuestion]:
    """Without empty questions, and without those that repeat an id or a text."""
    kept: list[SubQuestion] = []
    for question in questions:
        text = question.text.casefold()
        if text and not any(question.id == q.id or text == q.text.casefold() for q in kept):
            kept.append(question)
    return kept
