"""A claim that names a table's column says what the row has in that column."""

import re
from collections.abc import Iterator

from research_module.evidence.checks.objection import Objection, quoted
from research_module.evidence.matching import Match

_YES = re.compile(r"yes|y|true|included|supported|available|ja|[✓✔✅●是有○]\ufe0f?", re.I)
_NO = re.compile(r"no|n|none|false|n/a|not \w+|unsupported|nein|[-–—✗✘❌×否无]\ufe0f?|", re.I)


def check_columns(match: Match) -> Iterator[Objection]:
    negated = any(token.is_negative for token in match.tokens)
    used = {match.source.tokens[at].clause for at in match.pairs.values()}
    for column in _named_columns(match):
        name, cell = match.passage.cells[column]
        reason = f"The table has {quoted(cell)} under {quoted(name)}."
        if _NO.fullmatch(cell.strip()):
            if not negated:
                yield Objection("contradicted", reason, match.passage)
        elif column not in used and not _YES.fullmatch(cell.strip()):
            yield Objection("unchecked", reason, match.passage)


def denying_cells(match: Match) -> bool:
    return any(_NO.fullmatch(match.passage.cells[c][1].strip()) for c in _named_columns(match))


def _named_columns(match: Match) -> list[int]:
    """For each heading word in the claim, the column whose heading it repeats most fully."""
    header = match.passage.header
    if header is None:
        return []
    headings = {
        column: {t.key for t in header.tokens if t.clause == column and t.is_content}
        for column in range(len(match.passage.cells))
    }
    said = {token.key for token in match.tokens}
    named: set[int] = set()
    for at in match.borrowed:
        columns = [c for c, keys in headings.items() if match.claim.tokens[at].key in keys]
        if columns:
            named.add(max(columns, key=lambda c: len(headings[c] & said) / len(headings[c])))
    return sorted(named - {0})
