"""Finding the subjects that a sentence compares."""

import re
from dataclasses import dataclass

from research_module.text.asking import is_framing
from research_module.text.names import looks_like_name, names_in
from research_module.text.sentences import UNSPACED

SEPARATOR = re.compile(
    r"(,?\s+(?:and|or|vs\.?|versus|compared? (?:to|with)|und|oder|im Vergleich zu|et|ou)\s+|,\s+"
    r"|\s*(?:[、和与或と]|还是)\s*)"
)
_COMPARING = re.compile(r"\b(?:vs\.?|versus|compared? (?:to|with)|im Vergleich zu)\s")
_CHOOSING = re.compile(r"\b(?:between|compare|comparing|zwischen)\s+(?:\S+\s*){1,3}$", re.I)
_MOVING = re.compile(r"\bfrom ((?:[A-Z]\S*\s){1,3})to ((?:[A-Z][\w+#-]*\s?){1,3})")
_MOVES = re.compile(r"\b(?:mov|migrat|switch|port)(?:e|es|ed|ing|ion)?\b", re.IGNORECASE)
WORD = re.compile(rf"[^\s,:;?!()\"“”{UNSPACED}，。？：]+(?<!\.)|[{UNSPACED}]+|\S")
LONGEST_ITEM = 5


@dataclass(frozen=True)
class Comparison:
    subjects: list[str]
    written: str  # the stretch of the topic that lists them


def find_comparison(sentence: str, language: str) -> Comparison | None:
    if _MOVES.search(sentence) and (move := _MOVING.search(sentence)):
        return Comparison([move[1].strip(), move[2].strip()], move[0].strip())
    pieces = SEPARATOR.split(sentence)
    for first in range(0, len(pieces) - 2, 2):
        last = first + 2
        while last + 2 < len(pieces) and _continues(pieces[last - 1], pieces[last], language):
            last += 2
        if found := _read_list(pieces[first : last + 1], language):
            return found
    return None


def _continues(separator: str, item: str, language: str) -> bool:
    tokens = WORD.findall(item)
    closes = separator.strip(", ") in ("and", "or", "und", "oder")
    plain = len(tokens) <= LONGEST_ITEM and len(_leading(tokens, language)) == len(tokens)
    return plain and not closes


def _read_list(pieces: list[str], language: str) -> Comparison | None:
    """`pieces` alternate between text and separators; the outer two run on into the sentence."""
    text = "".join(pieces)
    # In "Which is older, Rome or Oslo?" and "X, a town in Y, and Z" the comma ends no item.
    which = len(pieces) == 5 and re.match(r"Wh(?:ich|o)\b", text) and pieces[1] == ", "
    aside = len(pieces) == 3 and pieces[1].startswith(",")
    if pieces[-2].strip() == "," or aside or (which and not _CHOOSING.search(pieces[0])):
        return None
    opening = _leading(WORD.findall(pieces[0])[::-1], language)[::-1]
    closing = _leading(WORD.findall(re.sub("^(?:the|an?) ", "", pieces[-1])), language)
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
    for at, token in enumerate(tokens[:LONGEST_ITEM]):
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
