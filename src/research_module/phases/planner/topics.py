"""Taking a topic apart: the subjects it compares, the facets it lists and the things it asks."""

import re
from dataclasses import dataclass

from research_module.phases.planner.comparisons import (
    LONGEST_ITEM,
    SEPARATOR,
    Comparison,
    find_comparison,
)
from research_module.text.asking import is_framing, key_words
from research_module.text.sentences import sentence_spans

_ASKING = (
    "what|which|who|whom|when|where|why|how|was|welche[mnrs]?|wer|wann|wo|warum|wie"
    "|quel(?:le)?s?|comment|pourquoi|qué|cómo|cuál"
)
_AUXILIARY = "is|are|was|were|do|does|did|can|could|should|will|would|must|has|have"
_NEXT_CLAUSE = re.compile(
    rf",?\s+(?:and|but|or|und|oder|et|y)\s+(?=(?:{_ASKING})\b)"
    rf"|,\s+(?:and|but)\s+(?=(?:{_AUXILIARY})\b)|\s+and\s+(?=(?:{_AUXILIARY}) (?:it|they|I|we)\b)"
    r"|,?\s+and\s+(?=(?:its|their) (?:effect|impact|influence|role|cost|risk|limit|drawback))"
    r"|,\s+(?=(?:what|how|why)\b)|[;；]\s*|\s+[-–—]\s+"
    r"|，(?=[^，]*(?:什么|如何|怎|多少|多久|哪|是否|吗))(?:以及|并且)?"
)
_OPENS_QUESTION = re.compile(rf"(?:{_ASKING}|{_AUXILIARY})\b", re.I)
_INTEREST = re.compile(
    r"\b(?:(?:I|we) (?:\w+ )?care (?:\w+ )?about|(?:I am|I'm|we are) interested in|focus on"
    r"|in terms of|with (?:respect|regard) to|regarding|especially|hinsichtlich)\s+|:\s+|：",
    re.IGNORECASE,
)
_CIRCUMSTANCE = re.compile(
    r",? (?:if|when|while|because|although|given|assuming|so that|behind|after|for an?)\s"
)


@dataclass(frozen=True)
class Aspect:
    """One thing to find out. A facet is only named; a clause asks in full."""

    words: str
    is_facet: bool = False


@dataclass(frozen=True)
class Topic:
    opening: str  # the first sentence, without its list of facets
    comparison: Comparison | None
    aspects: list[Aspect]
    background: list[str]  # sentences that ask nothing


def parse_topic(text: str, language: str) -> Topic:
    text = " ".join(text.split())
    sentences = [text[start:end] for start, end in sentence_spans(text, language)] or [text]
    sentences = _rejoin_versus(sentences)
    comparison = next(filter(None, (find_comparison(s, language) for s in sentences)), None)
    aspects: list[Aspect] = []
    background: list[str] = []
    heads: list[str] = []
    for number, sentence in enumerate(sentences):
        head, facets = _split_facets(sentence, comparison, may_be_list=number > 0)
        heads.append(head)
        if _asks(head) or (head and len(sentences) == 1):
            aspects += [Aspect(clause) for clause in _clauses(head, language)]
        elif head:
            background.append(head)
        aspects += [Aspect(facet, is_facet=True) for facet in facets if key_words(facet, language)]
    return Topic(heads[0] or text, comparison, aspects, background)


def core_of(clause: str, language: str) -> str:
    """The clause without the circumstances that end it, if it asks enough by itself."""
    for cue in _CIRCUMSTANCE.finditer(clause):
        if len(key_words(clause[: cue.start()], language)) >= 3:
            return clause[: cue.start()]
    return clause


def statements_in(sentence: str, language: str) -> list[str]:
    """ "Builds are slow and tests often fail" states two things."""
    parts = re.split(r",?\s+(?:and|but|und|aber)\s+", sentence.rstrip(".!"))
    apart = all(len(p.split()) >= 3 and len(key_words(p, language)) >= 2 for p in parts)
    return parts if apart else [sentence.rstrip(".!")]


def _rejoin_versus(sentences: list[str]) -> list[str]:
    joined: list[str] = []
    for sentence in sentences:
        if joined and joined[-1].endswith(" vs."):
            joined[-1] += f" {sentence}"
        else:
            joined.append(sentence)
    return joined


def opens_question(clause: str) -> bool:
    return _OPENS_QUESTION.match(clause) is not None


def _asks(sentence: str) -> bool:
    requests = re.match(r"compare|explain|describe", sentence, re.IGNORECASE) is not None
    return sentence.endswith(("?", "？")) or opens_question(sentence) or requests


def _clauses(sentence: str, language: str) -> list[str]:
    clauses: list[str] = []
    for part in _NEXT_CLAUSE.split(sentence):
        part = part.strip(" ,.?？。")
        # "When and where was it built" is one question.
        if clauses and len(clauses[-1].split()) == 1 and is_framing(clauses[-1], language):
            clauses[-1] += f" and {part}"
        elif part:
            clauses.append(part)
    return clauses


def _split_facets(
    sentence: str, comparison: Comparison | None, *, may_be_list: bool
) -> tuple[str, list[str]]:
    """The sentence without the list of facets that ends it, and that list."""
    cuts = [(cue.start(), cue.end()) for cue in _INTEREST.finditer(sentence)]
    if comparison and (at := sentence.find(comparison.written)) >= 0:
        after = at + len(comparison.written)
        cues = re.finditer(r"\s(?:on|for|by|in)\s", sentence[after:])
        cuts += [(after + cue.start(), after + cue.end()) for cue in cues]
    if may_be_list and not _OPENS_QUESTION.match(sentence):
        cuts.append((0, 0))
    for head_end, list_start in cuts:
        listed = sentence[list_start:].rstrip(".?!。？")
        items = [item.strip() for item in SEPARATOR.split(listed)[::2]]
        names_subjects = comparison is not None and comparison.written in listed
        short = all(0 < len(item.split()) <= LONGEST_ITEM - 1 for item in items)
        if len(items) > 1 and short and not names_subjects:
            return sentence[:head_end].strip(" ,"), items
    return sentence, []
