"""A claim is no more certain than its passage."""

import re
from collections.abc import Iterator

from research_module.evidence.checks.objection import Objection, quoted
from research_module.evidence.checks.scope import governing
from research_module.evidence.matching import Match

_SAME_WORDING = 0.6
_SOFTENERS = frozenset({"can", "should", "suggest", "indic", "kann", "konnen"})
_CIRCUMSTANCES = frozenset({"when", "where", "whenever", "once", "after", "until", "with", "bei"})
_POSSIBLE = re.compile("may|might|could|possibl|perhaps|konnte|可能|或")
_INTENDED = re.compile("plan|intend|set to|due to|scheduled|expect|likely|probabl|计划|予定")
_FUTURE = frozenset({"will", "would", "将"})
_PAST = frozenset({"was", "were", "did", "had", "已", "了"})


def check_hedges(match: Match) -> Iterator[Objection]:
    tokens = match.claim.tokens
    hedged = any(t.kind in ("hedge", "condition") or t.key in _SOFTENERS for t in tokens)
    if not hedged:
        yield from _dropped_hedges(match)
        yield from _dropped_conditions(match)
    yield from _possibility_as_plan(match)
    yield from _future_as_past(match)


def _dropped_hedges(match: Match) -> Iterator[Objection]:
    for found in governing(match, lambda token: token.kind == "hedge"):
        certain = found.directly and match.coverage >= _SAME_WORDING
        reason = f"The source is less certain: it says {quoted(found.cue.text)}."
        yield Objection("unsupported" if certain else "unchecked", reason, match.passage)


def _possibility_as_plan(match: Match) -> Iterator[Objection]:
    mine = [token.key for token in match.tokens if token.kind == "hedge"]
    theirs = [
        found.cue for found in governing(match, lambda t: t.kind == "hedge") if found.directly
    ]
    only_possible = theirs and all(_POSSIBLE.match(cue.key) for cue in theirs)
    if only_possible and mine and all(map(_INTENDED.match, mine)):
        reason = f"The source is less certain: it says {quoted(theirs[0].text)}."
        yield Objection("unsupported", reason, match.passage)


def _dropped_conditions(match: Match) -> Iterator[Objection]:
    if any(token.text.lower() in _CIRCUMSTANCES for token in match.claim.tokens):
        return
    clauses = {match.source.tokens[at].clause for at in match.pairs.values()}
    for token in match.source.tokens:
        if token.kind == "condition" and clauses & set(range(token.clause - 1, token.clause + 2)):
            reason = f"The source sets a condition with {quoted(token.text)}."
            yield Objection("unchecked" if match.missing else "unsupported", reason, match.passage)


def _future_as_past(match: Match) -> Iterator[Objection]:
    if any(token.key in _FUTURE or token.kind == "hedge" for token in match.claim.tokens):
        return
    for mine, theirs in match.pairs.items():
        word, stated = match.claim.tokens[mine].text, match.source.tokens[theirs].text
        leading = {t.key for t in match.source.tokens[max(0, theirs - 2) : theirs]}
        was = mine > 0 and match.claim.tokens[mine - 1].key in _PAST
        if leading & _FUTURE and (was or (word.endswith("ed") and word != stated)):
            reason = "The source says that this will happen, not that it has."
            yield Objection("unsupported", reason, match.passage)
