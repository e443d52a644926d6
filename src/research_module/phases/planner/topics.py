"""Taking a topic apart: the subjects it compares, the facets it lists and the things it asks."""

import re
from dataclasses import dataclass
from itertools import groupby

from research_module.text.asking import (
    is_framing,
    key_words,
    looks_like_name,
    names_a_facet,
    names_in,
)
from research_module.text.sentences import UNSPACED, sentence_spans

_ASKING = (
    "what|which|who|whom|when|where|why|how|was|welche[mnrs]?|wer|wann|wo|warum|wie"
    "|quel(?:le)?s?|comment|pourquoi|qué|cómo|cuál"
)
_AUXILIARY = "is|are|was|were|do|does|did|can|could|should|will|would|must|has|have"
_NEXT_CLAUSE = re.compile(
    rf",?\s+(?:and|but|or|und|oder|et|y)\s+(?=(?:{_ASKING})\b)"
    rf"|,\s+(?:and|but)\s+(?=(?:{_AUXILIARY})\b)|\s+and\s+(?=(?:{_AUXILIARY}) (?:it|they|I|we)\b)"
    r"|,\s+(?=(?:what|how|why)\b)|[;；]\s*|\s+[-–—]\s+"
    r"|，(?=[^，]*(?:什么|如何|怎|多少|多久|哪|是否|吗))(?:以及|并且)?"
)
_OPENS_QUESTION = re.compile(rf"(?:{_ASKING}|{_AUXILIARY})\b", re.I)
_INTEREST = re.compile(
    r"\b(?:(?:I|we) (?:\w+ )?care (?:\w+ )?about|(?:I am|I'm|we are) interested in|focus on"
    r"|in terms of|with (?:respect|regard) to|regarding|especially|hinsichtlich)\s+|:\s+|：",
    re.IGNORECASE,
)
_SEPARATOR = re.compile(
    r"(,?\s+(?:and|or|vs\.?|versus|compared? (?:to|with)|und|oder|im Vergleich zu|et|ou)\s+|,\s+"
    r"|\s*(?:[、和与或と]|还是)\s*)"
)
_COMPARING = re.compile(r"\b(?:vs\.?|versus|compared? (?:to|with)|im Vergleich zu)\s")
_CHOOSING = re.compile(r"\b(?:between|compare|comparing|zwischen)\s+(?:\S+\s*){1,3}$", re.I)
_MOVING = re.compile(r"\bfrom ((?:[A-Z]\S*\s){1,3})to ((?:[A-Z][\w+#-]*\s?){1,3})")
_MOVES = re.compile(r"\b(?:mov|migrat|switch|port)(?:e|es|ed|ing|ion)?\b", re.IGNORECASE)
_WORD = re.compile(rf"[^\s,:;?!()\"“”{UNSPACED}，。？：]+(?<!\.)|[{UNSPACED}]+|\S")
_CIRCUMSTANCE = re.compile(
    r",? (?:if|when|while|because|although|given|assuming|so that|behind|after|for an?)\s"
)
_PRONOUN = re.compile(r"\b(?:it|its|they|them|their)\b")
_PLURAL = re.compile(r"[^su']s$")
_LONGEST_ITEM = 5


@dataclass(frozen=True)
class Comparison:
    subjects: list[str]
    written: str  # the stretch of the topic that lists them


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


def resolve_pronoun(clause: str, before: str, language: str) -> str:
    """The clause with its first pronoun replaced by what that most likely stands for."""
    pronoun = _PRONOUN.search(clause)
    subject = _main_phrase(before, language, plural=pronoun[0][0] == "t") if pronoun else ""
    if not pronoun or not subject:
        return clause
    if pronoun[0] in ("its", "their"):
        subject += "'" if subject.endswith("s") else "'s"
    return f"{clause[: pronoun.start()]}{subject}{clause[pronoun.end() :]}"


def _main_phrase(text: str, language: str, *, plural: bool) -> str:
    tokens: list[str] = _WORD.findall(text)
    runs = groupby(tokens, lambda token: token[0].isalnum() and not is_framing(token, language))
    phrases = [list(run) for is_content, run in runs if is_content]
    if plural:
        for phrase in sorted(phrases, key=lambda phrase: names_a_facet(" ".join(phrase))):
            if at := next((n for n, word in enumerate(phrase, 1) if _PLURAL.search(word)), 0):
                compound = at > 1 and (looks_like_name(phrase[at - 2]) or len(phrase) == 2)
                return " ".join(phrase[at - 1 - compound : at])
    singular = [p for p in phrases if not _PLURAL.search(p[-1]) or looks_like_name(p[0])]
    longest = " ".join(max(singular, key=len)) if singular else ""
    return next((name for name in names_in(text, language) if longest.startswith(name)), longest)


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
        items = [item.strip() for item in _SEPARATOR.split(listed)[::2]]
        names_subjects = comparison is not None and comparison.written in listed
        short = all(0 < len(item.split()) <= _LONGEST_ITEM - 1 for item in items)
        if len(items) > 1 and short and not names_subjects:
            return sentence[:head_end].strip(" ,"), items
    return sentence, []


def find_comparison(sentence: str, language: str) -> Comparison | None:
    if _MOVES.search(sentence) and (move := _MOVING.search(sentence)):
        return Comparison([move[1].strip(), move[2].strip()], move[0].strip())
    pieces = _SEPARATOR.split(sentence)
    for first in range(0, len(pieces) - 2, 2):
        last = first + 2
        while last + 2 < len(pieces) and _continues(pieces[last - 1], pieces[last], language):
            last += 2
        if found := _read_list(pieces[first : last + 1], language):
            return found
    return None


def _continues(separator: str, item: str, language: str) -> bool:
    tokens = _WORD.findall(item)
    closes = separator.strip(", ") in ("and", "or", "und", "oder")
    plain = len(tokens) <= _LONGEST_ITEM and len(_leading(tokens, language)) == len(tokens)
    return plain and not closes


def _read_list(pieces: list[str], language: str) -> Comparison | None:
    """`pieces` alternate between text and separators; the outer two run on into the sentence."""
    text = "".join(pieces)
    # In "Which is older, Rome or Oslo?" and "X, a town in Y, and Z" the comma ends no item.
    which = len(pieces) == 5 and re.match(r"Wh(?:ich|o)\b", text) and pieces[1] == ", "
    aside = len(pieces) == 3 and pieces[1].startswith(",")
    if pieces[-2].strip() == "," or aside or (which and not _CHOOSING.search(pieces[0])):
        return None
    opening = _leading(_WORD.findall(pieces[0])[::-1], language)[::-1]
    closing = _leading(_WORD.findall(re.sub("^(?:the|an?) ", "", pieces[-1])), language)
    middle = [piece.strip() for piece in pieces[2:-2:2]]
    if not opening or not closing:
        return None
    announced = bool(_COMPARING.search(text) or _CHOOSING.search(pieces[0]))
    first, last = _trim(opening, closing, middle, ends=pieces[-1].strip(".?!") == " ".join(closing))
    subjects = [first, *middle, last]
    named = all(names_in(f"of {subject}", language) for subject in subjects)
    if not (announced or named) or first not in pieces[0] or last not in pieces[-1]:
        return None
    end = len(text) - len(pieces[-1]) + pieces[-1].index(last) + len(last)
    return Comparison(subjects, text[pieces[0].rindex(first) : end])


def _leading(tokens: list[str], language: str) -> list[str]:
    """The tokens before the first function word or punctuation mark."""
    kept: list[str] = []
    for at, token in enumerate(tokens[:_LONGEST_ITEM]):
        inside_title = at > 0 and token.istitle() and tokens[at - 1].istitle() and len(token) < 3
        script_changes = bool(kept) and bool(re.match(f"[{UNSPACED}]", token))
        if not token[0].isalnum() or script_changes:
            break
        if is_framing(token, language) and not inside_title and (token.islower() or at):
            break
        kept.append(token)
    return kept


def _trim(
    opening: list[str], closing: list[str], middle: list[str], *, ends: bool
) -> tuple[str, str]:
    """Items of one list look alike, which shows where the first begins and the last ends."""
    names = [at for at, token in enumerate(opening) if looks_like_name(token)]
    if names:
        opening = opening[names[0] :]
    size = max(len(item.split()) for item in [" ".join(opening), *middle])
    names = [at for at, token in enumerate(closing) if looks_like_name(token)]
    if names and names[0] == 0 and not (ends and len(closing) <= size):
        closing = closing[: names[-1] + 1]
    elif not names:
        closing = closing if len(closing) <= size + 1 else closing[:size]
    return " ".join(opening), " ".join(closing)
