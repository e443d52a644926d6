"""Runs every code check on one claim."""

from collections.abc import Sequence
from dataclasses import dataclass

from research_module.evidence.checks.hedges import check_hedges
from research_module.evidence.checks.links import check_links
from research_module.evidence.checks.names import check_names, check_roles
from research_module.evidence.checks.negation import check_negation
from research_module.evidence.checks.numbers import check_numbers, derived_positions
from research_module.evidence.checks.objection import Objection
from research_module.evidence.checks.opposites import check_opposites
from research_module.evidence.checks.quotations import check_quotations
from research_module.evidence.checks.tables import check_columns
from research_module.evidence.checks.wording import check_wording
from research_module.evidence.matching import Match, closest, overlap, split_parts
from research_module.evidence.passages import Passage, SourceReader
from research_module.evidence.reading.sentence import Sentence

_LEAST_COVERAGE = 0.2
_WORD_CHECKS = (check_negation, check_hedges, check_opposites, check_roles, check_columns)


@dataclass(frozen=True)
class Examination:
    claim: Sentence
    passages: Sequence[Passage]  # the closest first
    matches: Sequence[Match]  # one for each part
    objections: Sequence[Objection]

    @property
    def fault(self) -> Objection | None:
        """The objection that no model may overrule, if there is one."""
        return next((objection for objection in self.objections if objection.is_final), None)

    @property
    def passage(self) -> Passage | None:
        best = max(self.matches, key=lambda match: len(match.pairs), default=None)
        return best.passage if best else next(iter(self.passages), None)

    def support(self, most: int) -> list[Passage]:
        """The passage of each part, then those that supply the most words still missing."""
        chosen = list(dict.fromkeys(match.passage for match in self.matches))
        while len(chosen) < most and self.passages:
            wanted = self.claim.keys.difference(*(p.sentence.keys for p in chosen))
            best = max(self.passages, key=lambda passage: len(wanted & passage.sentence.keys))
            if not wanted & best.sentence.keys:
                break
            chosen.append(best)
        return chosen


def examine(
    claim: Sentence, passages: Sequence[Passage], readers: Sequence[SourceReader]
) -> Examination:
    """`readers` are the cited sources, and `passages` what the claim may rest on in them."""
    passages = sorted(passages, key=lambda passage: -overlap(claim.keys, passage))
    objections = [
        *check_links(claim.text, readers),
        *check_quotations(claim, readers),
        *check_numbers(claim, passages),
        *check_names(claim, readers),
    ]
    if not passages or not claim.content:
        nothing = Objection("unsupported", "Nothing in the source is about this.")
        return Examination(claim, passages, [], [*objections, nothing])
    if _is_translated(claim, passages[0]):
        translated = Objection("unchecked", "The source is in another language.")
        return Examination(claim, passages, [], [*objections, translated])
    parts = _examine_parts(claim, passages)
    objections += [objection for _, found in parts for objection in found]
    if coverage(claim, passages) < _LEAST_COVERAGE:
        objections.append(Objection("unsupported", "Nothing in the source is about this."))
    return Examination(claim, passages, [match for match, _ in parts], objections)


def coverage(claim: Sentence, passages: Sequence[Passage]) -> float:
    """The share of the claim's words that the passages or their context have."""
    found = {key for p in passages for key in (*p.sentence.keys, *p.context_keys)}
    return len(claim.keys & found) / max(1, len(claim.keys))


def _is_translated(claim: Sentence, passage: Passage) -> bool:
    """A short text's language is easily mistaken, so shared words outrank the guess."""
    words = {
        token.key for token in claim.tokens if token.kind == "word" and not token.text.istitle()
    }
    shared = len(words & passage.sentence.keys) / max(1, len(words))
    return claim.language != passage.reader.language and bool(words) and shared < 0.5


type _Part = tuple[Match, list[Objection]]


def _examine_parts(claim: Sentence, passages: Sequence[Passage]) -> list[_Part]:
    derived = derived_positions(claim, passages)

    def best(part: range) -> _Part:
        examined = [
            (match, _objections(match, derived)) for match in closest(claim, part, passages)
        ]
        return next((found for found in examined if not found[1]), examined[0])

    whole = best(range(len(claim.tokens)))
    return [best(part) for part in split_parts(claim, passages)] if whole[1] else [whole]


def _objections(match: Match, derived: set[int]) -> list[Objection]:
    found = [objection for check in _WORD_CHECKS for objection in check(match)]
    return [*found, *check_wording(match, derived)]
