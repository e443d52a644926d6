"""Finds, by code, the sentences that are hard to read."""

from collections.abc import Iterator

from research_module.contracts.report import Draft, Statement
from research_module.phases.synthesis.studio.critics import Finding
from research_module.text.sentences import count_words, sentence_spans
from research_module.text.terms import words

_MOST_WORDS = 40
_OPENING_WORDS = 3


def hard_to_read(draft: Draft, language: str) -> list[Finding]:
    findings: list[Finding] = []
    start = 0
    for section in draft.sections:
        statements = section.statements()
        findings += [
            Finding(position=start + index, problem=problem)
            for index, statement in enumerate(statements)
            if not statement.cells
            for problem in _problems(statement, statements[:index], language)
        ]
        start += len(statements)
    return findings


def _problems(statement: Statement, earlier: list[Statement], language: str) -> Iterator[str]:
    text = statement.text
    longest = max((count_words(text[a:b]) for a, b in sentence_spans(text, language)), default=0)
    if longest > _MOST_WORDS:
        yield f"At {longest} words it is too long: split it in two, or cut it."
    said = words(text)
    if any(said == words(other.text) for other in earlier):
        yield "This section has said it already: delete it."
    elif sum(words(s.text)[:_OPENING_WORDS] == said[:_OPENING_WORDS] for s in earlier[-2:]) == 2:
        yield "It is the third sentence in a row to open with the same words: vary the opening."
