"""A claim negates what its passage negates, and nothing else."""

import re
from collections.abc import Iterator

from research_module.evidence.checks.objection import Objection, quoted
from research_module.evidence.checks.scope import Governing, governing, scope_of
from research_module.evidence.checks.tables import denying_cells
from research_module.evidence.matching import Match

# Below this share of words in common, a missing "not" may be a paraphrase of it.
_SAME_WORDING = 0.75
_NEGATIVE = re.compile(
    r"(?:un(?!der|it|iv)|in(?!c[lr]|tr|te|st|fo)|im(?=p[eo]s|m)|dis|non|ir|il)\w{4}|\w+less$"
    r"|(?:off|only|free|zero|same)$|absen|miss|exclu|omit|avoid|prevent|forb|prohib|ignor|skip|optional"
)
_ENDING = re.compile("remov|drop|stop|ceas|discontinu|end(?:s|ed)$|disabl", re.IGNORECASE)


def check_negation(match: Match) -> Iterator[Objection]:
    theirs = list(governing(match, lambda token: token.is_negative))
    mine = [at for at in match.part if match.claim.tokens[at].is_negative]
    if theirs and not mine:
        yield _dropped(match, max(theirs, key=lambda found: found.directly))
    elif mine and not theirs and not denying_cells(match):
        yield _added(match, mine[0])
    elif theirs and not _same_negations(match, mine, theirs):
        verdict = "unchecked" if match.missing else "unsupported"
        yield Objection(verdict, "The source negates something else.", match.passage)


def _dropped(match: Match, found: Governing) -> Objection:
    certain = found.directly and match.coverage >= _SAME_WORDING and not _may_imply_it(match)
    verb = "denies" if found.cue.kind == "denial" else "negates"
    reason = f"The source {verb} this with {quoted(found.cue.text)}."
    return Objection("contradicted" if certain else "unchecked", reason, match.passage)


def _may_imply_it(match: Match) -> bool:
    """Words such as "disabled" may stand for a "not", and "not until" says when."""
    new = [match.claim.tokens[at].text.lower() for at in match.missing]
    return bool(new) and ("until" in match.source.keys or any(map(_NEGATIVE.match, new)))


def _added(match: Match, at: int) -> Objection:
    scope = scope_of(match.claim, at)
    shared = bool(scope) and (scope[0] in match.pairs or not match.missing)
    cue = match.claim.tokens[at]
    elsewhere = any(token.is_negative for token in match.source.tokens) and match.missing
    certain = shared and match.coverage >= _SAME_WORDING and not elsewhere
    certain = certain and not _is_ended(match, scope[0])
    reason = f"The source says this without {quoted(cue.text)}."
    return Objection("contradicted" if certain else "unchecked", reason, match.passage)


def _is_ended(match: Match, at: int) -> bool:
    """ "No longer supports" may stand for "removes support"."""
    place = match.pairs.get(at, 0)
    before = match.source.tokens[max(0, place - 1) : place]
    return any(_ENDING.match(token.text) and token.key not in match.claim.keys for token in before)


def _same_negations(match: Match, mine: list[int], theirs: list[Governing]) -> bool:
    tokens = match.claim.tokens
    negated = {tokens[place].key for at in mine for place in scope_of(match.claim, at)}
    direct = [found for found in theirs if found.directly] or theirs
    return len(direct) <= len(mine) <= len(theirs) and all(negated & f.keys for f in direct)
