"""A quotation is verbatim, and what it leaves out does not reverse it."""

import re
from collections.abc import Iterator, Sequence

from research_module.evidence.checks.objection import Objection, quoted
from research_module.evidence.passages import Passage, SourceReader
from research_module.evidence.reading.sentence import Sentence, Token
from research_module.text.sentences import UNSPACED, count_words

_APOSTROPHE = r"(?<=\w)['’](?=\w)"
_QUOTATION = re.compile(
    r"(?<![0-9])\"([^\"]+)\"|[“”]([^“”]+)[”\"]|„([^„“”\"]+)[“”\"]|«([^«»]+)»|»([^«»]+)«|‹([^‹›]+)›"
    r"|「([^「」]+)」|『([^『』]+)』|＂([^＂]+)＂|‚([^‚‘’]+)[‘’]"
    rf"|‘((?:[^‘’]|{_APOSTROPHE})+)’|(?<![\w'])'(?=\S)((?:[^']|{_APOSTROPHE})+)'(?!\w)"
    r"|[“\"](?<![0-9]\")(\w[^“”\"]+)$"
)
_OMISSION = re.compile(r"\[[^\[\]]*\]|\(\.\.\.\)|(?:\. ?){3,}|…+")
_CASE_BRACKET = re.compile(r"\[(\w)\](?=\w)")
_PIECE = re.compile(rf"[{UNSPACED}]|[0-9]+(?:[.,][0-9]+)*|[^\W0-9_{UNSPACED}]+")
_LETTER = rf"[^\W{UNSPACED}]"
_LONGEST_OMISSION = 400
_MOST_FREE_PARTS = 3
_SHORTEST_STATEMENT = 3  # words; anything shorter is a title or a term


def find_quotations(text: str) -> list[str]:
    found = ("".join(groups) for groups in _QUOTATION.findall(text))
    return [quotation for quotation in found if _PIECE.search(quotation)]


def quotation_pattern(quotation: str) -> re.Pattern[str]:
    """Matches its words in any case and punctuation, with one group for each ellipsis."""
    segments = map(_PIECE.findall, _OMISSION.split(_CASE_BRACKET.sub(r"\1", quotation)))
    runs = [r"[\W_]{0,8}".join(map(re.escape, pieces)) for pieces in segments if pieces]
    bounded = [
        rf"(?<!{_LETTER}(?={_LETTER}))(?<![0-9][.,](?=[0-9]))(?>{run})"
        rf"(?!(?<={_LETTER})(?:{_LETTER}|['’]t\b)|(?<=[0-9])[.,][0-9])"
        for run in runs
    ]
    # Trying every place for every part takes exponential time, so of many each takes the nearest.
    group = "(?>" if len(runs) > _MOST_FREE_PARTS else "(?:"
    later = (f"{group}(.{{0,{_LONGEST_OMISSION}}}?){run})" for run in bounded[1:])
    body = "".join([*bounded[:1], *later])
    return re.compile(body, re.IGNORECASE | re.DOTALL)


def quoted_passages(quotation: str, readers: Sequence[SourceReader]) -> list[Passage]:
    found = next(_occurrences(quotation, readers), None)
    return found[0].in_span(*found[1].span()) if found else []


def check_quotations(claim: Sentence, readers: Sequence[SourceReader]) -> Iterator[Objection]:
    for quotation in find_quotations(claim.text):
        objections: list[Objection] = []
        for reader, found in _occurrences(quotation, readers):
            objection = _reversal(claim, quotation, reader, found)
            if objection is None:
                break
            objections.append(objection)
        else:
            if objections:
                yield objections[0]
            elif not any(quotation_pattern(quotation).search(r.source.title) for r in readers):
                reason = f"The quotation {quoted(quotation)} is not in the source."
                yield Objection("unsupported", reason)


def _occurrences(
    quotation: str, readers: Sequence[SourceReader]
) -> Iterator[tuple[SourceReader, re.Match[str]]]:
    pattern = quotation_pattern(quotation)
    for reader in readers:
        for found in pattern.finditer(reader.document.text):
            if found[0]:
                yield reader, found


def _reversal(
    claim: Sentence, quotation: str, reader: SourceReader, found: re.Match[str]
) -> Objection | None:
    if count_words(quotation) < _SHORTEST_STATEMENT and not found.groups():
        return None
    opens = claim.text.find(quotation)
    outside = [t for t in claim.tokens if not opens <= t.start < opens + len(quotation)]
    says_so = any(token.is_negative for token in outside)
    for passage in reader.in_span(*found.span()):
        for token in passage.sentence.tokens:
            if token.is_negative and _is_dropped(token, passage, found, says_so):
                reason = f"The quotation leaves out {quoted(token.text)}, which reverses it."
                return Objection("contradicted", reason, passage)
    return None


def _is_dropped(cue: Token, passage: Passage, found: re.Match[str], says_so: bool) -> bool:
    position = passage.start + cue.start
    if any(found.start(gap) <= position < found.end(gap) for gap in range(1, found.re.groups + 1)):
        return True
    if says_so or found.start() <= position < found.end():
        return False
    clauses = {
        token.clause
        for token in passage.sentence.tokens
        if found.start() <= passage.start + token.start < found.end()
    }
    adds_a_detail = position >= found.end() and cue.key in ("without", "rather than", "instead of")
    return cue.clause in clauses and not adds_a_detail
