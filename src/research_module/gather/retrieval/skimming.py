"""Skimming a passage as a reader does: openings, rules, figures, and the words asked about."""

import re
from dataclasses import dataclass

from research_module.contracts.document import Document
from research_module.contracts.sources import SourceText
from research_module.gather.retrieval.excerpts import Excerpt, cut_excerpts
from research_module.sources.index.corpus import Corpus
from research_module.sources.index.passages import Passage
from research_module.sources.index.ranking import Hit, Ranking
from research_module.text.sentences import count_words
from research_module.text.terms import stem, words

_FIGURE = re.compile(r"(?<![\w.-])(?<!Section )(?<!Chapter )\d[\d,]*(?![\w.]*[.(]\d)")
_RULE = re.compile(
    r"\b(?:not|never|cannot|only|must|should|default(?:s)?|recommended|preferred|requires?"
    r"|at (?:most|least)|maximum|up to)\b",
    re.IGNORECASE,
)
_HISTORY = re.compile(r"(?:New|Changed|Deprecated) (?:in|since) version|Availability:")

LATER = 0.5
MATCH = 1.2
FIGURE = 0.15
RULE = 0.2
OPENING = 0.3
ITEM = 0.1
DEEP = 0.04
LONG = 0.3


@dataclass(frozen=True)
class Skimmed:
    text: SourceText
    passage: Passage
    hit: Hit
    excerpts: list[tuple[Excerpt, float]]  # with how much each stands out, best first

    def place(self) -> str:
        document = self.text.document
        blocks = (*self.passage.headings[-1:], *self.passage.terms[-1:])
        return ": ".join(dict.fromkeys([document.title, *map(document.text_of, blocks)]))


def skim(corpus: Corpus, hit: Hit, ranking: Ranking) -> Skimmed:
    text, language = corpus.text(hit.source_id), corpus.language(hit.source_id)
    passage = corpus.passage(hit)
    document = text.document
    excerpts = [
        (e, _salience(document, passage, e, _match(document, e, ranking, language)))
        for e in cut_excerpts(document, passage, language)
    ]
    return Skimmed(text, passage, hit, sorted(excerpts, key=lambda pair: -pair[1]))


def _match(document: Document, excerpt: Excerpt, ranking: Ranking, language: str) -> float:
    held = {stem(word, language) for word in words(document.text[excerpt.start : excerpt.end])}
    found = sum(
        ranking.weights[c.word] * (1 if held & c.terms else 0.6 if held & c.related else 0)
        for c in ranking.concepts
    )
    return found / sum(ranking.weights.values())


def _salience(document: Document, passage: Passage, excerpt: Excerpt, match: float) -> float:
    quote = document.text[excerpt.start : excerpt.end]
    opens_block = excerpt.sentence == 0
    opens_section = opens_block and passage.part == 0 and excerpt.place <= len(passage.terms)
    is_item = excerpt.kind in ("list_item", "table_row", "term")
    salience = (
        (1 if opens_block else LATER)
        + OPENING * opens_section
        + ITEM * (is_item and opens_block)
        + MATCH * match
        + FIGURE * bool(_FIGURE.search(quote))
        + RULE * bool(_RULE.search(quote))
    ) / (1 + DEEP * min(excerpt.place, 8) * (not is_item))
    if excerpt.kind == "code":
        salience *= 0.3
    elif _HISTORY.match(quote) or (not excerpt.whole and excerpt.kind != "list_item"):
        salience *= 0.4
    return salience / max(1, count_words(quote) / 25) ** LONG
