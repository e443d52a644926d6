"""Takes the citation marks out of a stretch of text, and remembers where they stood."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from research_module.audit.references import References, links_in
from research_module.audit.targets import FILE_NAME, target_of, written_targets
from research_module.contracts.document import Document
from research_module.text.terms import function_words, words

_LABELS = re.compile(
    r"[\[【](?:\^|cite: )?([\w.-]{1,40}(?:\s?[,;–]\s?[0-9-]{1,7}){0,30})[\]】]"
    r"|\^([0-9]{1,3}(?:,[0-9]{1,3})*)"
    r"|([⁰¹²³⁴-⁹]{1,3}"
    # A raised mark that has lost its height, as in "grew fast.3 Costs fell".
    r"|(?<=(?:[^\W0-9]{2}|.[%)\"”])\.)[0-9]{1,3}(?:,[0-9]{1,3})*(?= |$)"
    r"|(?<=\b[12][0-9]{3}\.)[0-9]{1,2}(?= [A-Z]|$))"
)
# Where marks have lost their height, one inside a sentence or a cell has a space before it.
_SPACED_LABEL = re.compile(r"\b([a-z]{2,}|[0-9.]+%) ([0-9]{1,3})(?=[,;] [^0-9]|$)")
_TAKES_A_NUMBER = re.compile(r"type|phase|stage|version|level|tier|class|grade|step|number|age")
_AUTHOR_YEAR = r"([^\W\d][\w'’-]{1,60})(?: et al\.| (?:&|and) [\w'’-]+)?"
_YEAR = r"([12][0-9]{3}[a-z]?)"
_PARENTHETICAL = re.compile(rf"(?:(?<=\()|(?<=; )){_AUTHOR_YEAR},? {_YEAR}(?=[,;)])")
_NARRATIVE = re.compile(rf"\b{_AUTHOR_YEAR} \({_YEAR}\)")
# What a chat tool leaves in copied text, pointing to nothing that the report lists.
_RESIDUE = re.compile(r"\[cite_start\]|【[0-9:]+†[^【】]*】")
_DOMAIN = re.compile(r"[a-z0-9-]+(?:\.[a-z0-9-]+)+(?: ?\+[0-9]+)?")
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
_WORDS_FOR_A_SOURCE = r"(?:sources?|src|ref(?:erence)?|link|cite|citation|quelle|来源|出处|出典)"
_BARE_MARK = re.compile(
    rf"\W*+(?:(?:{_WORDS_FOR_A_SOURCE}|here|pdf|doi)\W*+[0-9]*|[0-9]{{1,3}})?\W*|\[.*\]"
    r"|(?:https?://|www\.|doi:|10\.[0-9]{4})\S+",
    re.IGNORECASE,
)
_BASE = re.compile(r"\b(?:10|2|[ck]?m)$")
_HOLE = "\0"
_INTRODUCTION = rf"(?:(?:{_WORDS_FOR_A_SOURCE}|see(?: also)?|via|from|cf\.|doi)[:：]? ?)"
_HOLES = rf"{_HOLE}(?:[ ,;]*(?:and )?{_HOLE})*"
# What is left of "(see …)", "According to …," or "— Source: …" once the mark is gone.
_LEFTOVERS = re.compile(
    rf" ?[(\[（] ?{_INTRODUCTION}?{_HOLES}(?:,[^()]{{0,20}})? ?[)\]）]"
    rf"|,? ?\b(?:according to|laut) {_HOLES},?"
    rf"|(?:^|(?:(?<=[.!?。])|(?<=[.!?。][\"”])) ?)(?:[—–-]+ ?)?{_INTRODUCTION}?{_HOLES}\.?(?= |$)"
    rf"|[ ,]?(?:[—–] ?)?{_HOLES}(?![\w{_HOLE}])|{_HOLES}",
    re.IGNORECASE,
)
_LONGEST_RANGE = 30
_CONTEXT = 400  # characters on each side of a link


@dataclass(frozen=True)
class Mark:
    start: int
    end: int
    targets: tuple[str, ...]
    is_prose: bool = False  # link text that belongs to its sentence


@dataclass(frozen=True)
class Unmarked:
    text: str
    origins: list[int]  # for each character, where it is in the document
    marks: list[Mark]  # placed in the document


def unmark(document: Document, start: int, end: int, references: References) -> Unmarked:
    marks = _marks(document, start, end, references)
    characters: list[str] = []
    origins: list[int] = []
    position = start
    for mark in [*(mark for mark in marks if not mark.is_prose), Mark(end, end, ())]:
        characters += [*document.text[position : mark.start], _HOLE]
        origins += range(position, mark.start + 1)
        position = mark.end
    kept = [True] * (len(characters) - 1)
    for leftover in _LEFTOVERS.finditer("".join(characters[:-1])):
        kept[leftover.start() : leftover.end()] = [False] * len(leftover[0])
    places = [at for at, keep in enumerate(kept) if keep]
    return Unmarked("".join(characters[at] for at in places), [origins[at] for at in places], marks)


def _marks(document: Document, start: int, end: int, references: References) -> list[Mark]:
    text = document.text[start:end]
    found = [
        Mark(
            link.start,
            min(link.end, end),
            (target,),
            _is_prose(text, link.start - start, link.end - start, target),
        )
        for link in links_in(document, start, end)
        if (target := target_of(link.target))
    ]
    found += [Mark(start + a, start + b, (target,)) for a, b, target in written_targets(text)]
    labelled = [*_labelled(text, references.targets), *_authored(text, references.targets)]
    labelled += _spaced(text, references.targets) if references.flattened else ()
    labelled += [(*residue.span(), ()) for residue in _RESIDUE.finditer(text)]
    found += [Mark(start + a, start + b, targets) for a, b, targets in labelled]
    marks: list[Mark] = []
    taken: set[int] = set()
    for mark in found:  # a link outranks whatever its text looks like
        if taken.isdisjoint(places := range(mark.start, mark.end)):
            taken.update(places)
            marks.append(mark)
    return sorted(marks, key=lambda mark: mark.start)


type _Labelled = Iterator[tuple[int, int, tuple[str, ...]]]


def _authored(text: str, references: Mapping[str, list[str]]) -> _Labelled:
    """In "Berg (2023) found", the name stays in the sentence."""
    for pattern in (_PARENTHETICAL, _NARRATIVE):
        for found in pattern.finditer(text):
            if (label := f"{found[1]} {found[2]}") in references:
                start = found.start(2) if pattern is _NARRATIVE else found.start()
                yield start, found.end(2), tuple(references[label] or [f"[{label}]"])


def _spaced(text: str, references: Mapping[str, list[str]]) -> _Labelled:
    for found in _SPACED_LABEL.finditer(text):
        word = found[1]
        is_figure = word in function_words("en") or word.endswith("ed")
        if references.get(found[2]) and not is_figure and not _TAKES_A_NUMBER.fullmatch(word):
            yield *found.span(2), tuple(references[found[2]])


def _labelled(text: str, references: Mapping[str, list[str]]) -> _Labelled:
    for found in _LABELS.finditer(text):
        written = (found[1] or found[2] or found[3]).translate(_SUPERSCRIPTS)
        labels = [written] if written in references else list(_expanded(written))
        known = any(label in references for label in labels)
        before = text[found.start() - 1 : found.start()]
        if found[1]:
            numbers = all(re.fullmatch("[1-9][0-9]{0,2}", label) for label in labels)
            cites = known or (bool(labels) and numbers and not before.isalnum())
        else:  # unless it is an exponent, as in 10^6 or m²
            cites = known and not _BASE.search(text, max(0, found.start() - 3), found.start())
        if cites:
            targets = [t for label in labels for t in references.get(label) or [f"[{label}]"]]
            yield found.start(), found.end(), tuple(targets)


def _expanded(labels: str) -> Iterator[str]:
    for label in re.split(r"\s?[,;]\s?", labels):
        span = re.fullmatch(r"([0-9]{1,3})\s?[-–]\s?([0-9]{1,3})", label)
        if span and 0 < int(span[2]) - int(span[1]) <= _LONGEST_RANGE:
            yield from map(str, range(int(span[1]), int(span[2]) + 1))
        else:
            yield label


def _is_prose(text: str, start: int, end: int, target: str) -> bool:
    before = text[max(0, start - _CONTEXT) : start].rstrip()
    label, after = text[start:end], text[end : end + _CONTEXT].lstrip()
    if label.isdigit() and before[-1:].isalpha() and after[:1].isalpha():
        return True  # "has [100](…) offices"
    if _BARE_MARK.fullmatch(label) or FILE_NAME.fullmatch(label):
        return False
    glued = text[start - 1 : start].strip() != "" and label in target
    if glued and _DOMAIN.fullmatch(label):
        return False
    opened = before.rfind("(") > before.rfind(")") and re.fullmatch(
        rf"\( ?{_INTRODUCTION}?|\(.*[,;]", before[before.rfind("(") :], re.IGNORECASE
    )
    if opened or re.search(rf"(?i)(?:according to|laut|{_WORDS_FOR_A_SOURCE} ?[:：])$", before):
        return False
    if after[:1] not in ("", ".", "。") and not re.search(r"[.!?。][\"”]?$", before):
        return True
    return not _trails_the_sentence(before, label, after, target)


def _trails_the_sentence(before: str, label: str, after: str, target: str) -> bool:
    """As in "… in 2025 [Reuters](…)." and unlike "Beta acquired [Gamma](…)."."""
    if not before or (after[:1].isalnum() and not after[:1].isupper()):
        return False
    if before[-1] in '.!?。"”—–':
        return not label.endswith(".") and len(label.split()) <= 8
    last = before.split()[-1].lower()
    if last.endswith("ed") or last in function_words("en"):
        return False
    names_its_target = any(word in target.lower() for word in words(label) if len(word) > 2)
    return names_its_target or (label[:1].isupper() and (last[-1].isdigit() or last[-1] == "%"))
