"""Skimming a passage as a reader does: openings, rules, figures, and the words asked about."""

import re
from dataclasses import dataclass

from research_module.contracts.document import Block, Document
from research_module.contracts.sources import SourceText
from research_module.gather.retrieval.excerpts import Excerpt, cut_excerpts
from research_module.sources.index.corpus import Corpus
from research_module.sources.index.entries import own_title
from research_module.sources.index.passages import Passage
from research_module.sources.index.ranking import Hit, Ranking
from research_module.sources.index.vocabulary import Concept
from research_module.text.intent import answer_shape, asks_for_a_fact
from research_module.text.sentences import count_words
from research_module.text.terms import stem, words
from research_module.text.thesaurus import facet_terms, is_facet_heading

_FIGURE = re.compile(r"(?<![\w.-])(?<!Section )(?<!Chapter )\d[\d,]*(?![\w.]*[.(]\d)")
_RULE = re.compile(
    r"\b(?:not|never|cannot|only|must|should|default(?:s)?|recommended|preferred|requires?"
    r"|at (?:most|least)|maximum|up to)\b",
    re.IGNORECASE,
)
_HISTORY = re.compile(
    r"(?:New|Changed|Deprecated) (?:in|since) version|Availability:|Added in:|[QA]: "
    r"|v\d+\.\d[^|]{0,40} \| "
)

# An excerpt starts at 1 when it opens its block, and gains for each of these.
_LATER_SENTENCE = 0.5
_OPENS_SECTION, _OPENS_ITEM, _HAS_FIGURE, _STATES_RULE = 0.3, 0.1, 0.15, 0.2
_MATCH, _MATCH_FOR_A_FACT = 1.6, 5.0
_HAS_ANSWER_SHAPE = 0.3
_PER_EARLIER_BLOCK = 0.02
_SAID_EVERYWHERE = 0.8
_USUAL_WORDS, _LENGTH_POWER = 25, 0.3
_NO_SENTENCE = 0.3
_HEADED_BY_THE_FACET = 1.8
_SHARE_OF_THE_PASSAGE, _BESIDE_THE_POINT = 0.25, 0.3


@dataclass(frozen=True)
class Skimmed:
    text: SourceText
    passage: Passage
    hit: Hit
    excerpts: list[tuple[Excerpt, float]]  # with how much each stands out, best first

    def place(self) -> str:
        document = self.text.document
        blocks = (*self.passage.headings[-1:], *self.passage.terms[-1:])
        return ": ".join(dict.fromkeys([own_title(document), *map(document.text_of, blocks)]))


def skim(corpus: Corpus, hit: Hit, ranking: Ranking, asked: str) -> Skimmed:
    text, language = corpus.text(hit.source_id), corpus.language(hit.source_id)
    passage, document = corpus.passage(hit), text.document
    # On a page about one thing, a sentence is no better for naming that thing once more.
    total = sum(ranking.weights.values())
    telling = [
        (
            c,
            ranking.weights[c.word]
            / total
            * (1 - _SAID_EVERYWHERE * corpus.spread(c, hit.source_id)),
        )
        for c in ranking.concepts
    ]
    shape = answer_shape(asked)
    # A single fact can stand anywhere in a paragraph, so only its words give it away.
    keenness = _MATCH_FOR_A_FACT if asks_for_a_fact(asked) else _MATCH
    above = _stems_above(document, passage, language)
    whole = _weight_held(above | _stems(document, passage, language), ranking)
    excerpts: list[tuple[Excerpt, float]] = []
    for excerpt in cut_excerpts(document, passage, language):
        said = _stems(document, excerpt, language)
        said |= _stems(document, excerpt.leans_on or excerpt.header, language)
        match = sum(weight * _holds(said, concept) for concept, weight in telling)
        fits = shape is not None and shape.search(document.text, excerpt.start, excerpt.end)
        salience = _salience(document, passage, excerpt, keenness * match)
        # A passage may owe its rank to one sentence, and then the others are beside the point.
        if _weight_held(said | above, ranking) < _SHARE_OF_THE_PASSAGE * whole:
            salience *= _BESIDE_THE_POINT
        excerpts.append((excerpt, salience * (1 + _HAS_ANSWER_SHAPE * bool(fits))))
    heading = " ".join(map(document.text_of, passage.headings[-1:]))
    if is_facet_heading(heading, facet_terms(asked)):
        excerpts = [(excerpt, _HEADED_BY_THE_FACET * salience) for excerpt, salience in excerpts]
    return Skimmed(text, passage, hit, sorted(excerpts, key=lambda pair: -pair[1]))


def _stems(document: Document, span: Excerpt | Block | Passage | None, language: str) -> set[str]:
    wording = document.text[span.start : span.end] if span else ""
    return {stem(word, language) for word in words(wording)}


def _stems_above(document: Document, passage: Passage, language: str) -> set[str]:
    wording = [own_title(document), *map(document.text_of, (*passage.headings, *passage.terms))]
    return {stem(word, language) for word in words(" ".join(wording))}


def _weight_held(stems: set[str], ranking: Ranking) -> float:
    return sum(ranking.weights[c.word] * _holds(stems, c) for c in ranking.concepts)


def _holds(stems: set[str], concept: Concept) -> float:
    return 1 if stems & concept.terms else 0.7 if stems & concept.related else 0


def _is_listed_fact(excerpt: Excerpt, quote: str) -> bool:
    """An item with no full stop may be a fact, or only a heading set as a list."""
    capitals = sum(word[0].isupper() for word in quote.split()) / len(quote.split())
    return excerpt.kind == "list_item" and capitals < 0.7


def _salience(document: Document, passage: Passage, excerpt: Excerpt, match: float) -> float:
    quote = document.text[excerpt.start : excerpt.end]
    opens_block = excerpt.sentence == 0
    opens_section = opens_block and passage.part == 0 and excerpt.place <= len(passage.terms)
    is_item = excerpt.kind in ("list_item", "table_row", "term")
    salience = (
        (1 if opens_block else _LATER_SENTENCE)
        + _OPENS_SECTION * opens_section
        + _OPENS_ITEM * (is_item and opens_block)
        + match
        + _HAS_FIGURE * bool(_FIGURE.search(quote))
        + _STATES_RULE * bool(_RULE.search(quote))
    ) / (1 + _PER_EARLIER_BLOCK * min(excerpt.place, 8) * (not is_item))
    if (
        excerpt.kind == "code"
        or _HISTORY.match(quote)
        or not (excerpt.whole or _is_listed_fact(excerpt, quote))
    ):
        salience *= _NO_SENTENCE
    return salience / max(1, count_words(quote) / _USUAL_WORDS) ** _LENGTH_POWER
