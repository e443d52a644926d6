"""Checks text that cites nothing: it may bring no fact of its own."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from research_module.contracts.gate import Ruling
from research_module.evidence.checks.derived import follows_from
from research_module.evidence.checks.links import bare_link
from research_module.evidence.checks.names import unknown_names
from research_module.evidence.checks.objection import quoted
from research_module.evidence.checks.quotations import find_quotations, quotation_pattern
from research_module.evidence.reading.agreement import same_value
from research_module.evidence.reading.figure import Figure
from research_module.evidence.reading.sentence import LINK, read_sentence
from research_module.evidence.rulings import ruling
from research_module.text.language import detect_language

# "Both of the two options" counts what the reader can see; it reports nothing.
_SMALL_COUNT = re.compile(r"two|three|zwei|drei|[二两三]", re.IGNORECASE)


@dataclass(frozen=True)
class _Known:
    keys: frozenset[str]
    figures: tuple[Figure, ...]


def check_inference(text: str, premises: Sequence[str], language: str | None = None) -> Ruling:
    """An inference has no number, quotation, name or URL but its premises', or one it derives."""
    if not premises:
        return ruling("unsupported", "It names no claim that it rests on.")
    if novelty := next(_novelties(text, premises, language), None):
        return ruling("unsupported", f"It brings {novelty}, which its premises do not have.")
    return ruling("supported", "It brings no fact beyond its premises.")


def check_label(text: str, known: Sequence[str], language: str | None = None) -> Ruling:
    """The same for a heading, a gap or a question, against texts that are already trusted."""
    if novelty := next(_novelties(text, known, language), None):
        return ruling("unsupported", f"It brings {novelty}, which no checked text has.")
    return ruling("supported", "It brings no fact of its own.")


def _novelties(text: str, known: Sequence[str], language: str | None) -> Iterator[str]:
    for link in LINK.findall(text):
        if bare_link(link) not in {bare_link(k) for other in known for k in LINK.findall(other)}:
            yield f"the address {link}"
    for quotation in find_quotations(text):
        if not any(map(quotation_pattern(quotation).search, known)):
            yield f"the quotation {quoted(quotation)}"
    detected = detect_language(text)  # English also when the text is too short to tell
    sentence = read_sentence(text, language if language and detected == "en" else detected)
    read = list(map(_read, known))
    figures = [figure for figure in sentence.figures.values() if not figure.loose]
    shown = [f for f in figures if any(same_value(f, other) for k in read for other in k.figures)]
    for figure in figures:
        if not (
            figure in shown or follows_from(figure, shown) or _SMALL_COUNT.fullmatch(figure.text)
        ):
            yield f"the figure {figure.text}"
    for name in unknown_names(sentence, [other.keys for other in read], known):
        yield f"the name {quoted(name)}"


@lru_cache(maxsize=8192)
def _read(text: str) -> _Known:
    sentence = read_sentence(text, detect_language(text))
    return _Known(sentence.keys, tuple(sentence.figures.values()))
