"""Every figure is in the source, as value, unit, scale and direction, where it belongs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from research_module.evidence.checks.belonging import (
    ANOTHERS,
    OWN,
    closeness,
    direction,
    own_words,
)
from research_module.evidence.checks.derived import follows_from
from research_module.evidence.checks.objection import Objection
from research_module.evidence.passages import Passage
from research_module.evidence.reading.agreement import changed_meaning, same_value
from research_module.evidence.reading.figure import DateParts, Figure
from research_module.evidence.reading.sentence import Sentence
from research_module.evidence.reading.vocabulary import LIGHT

_OUTWEIGHS = 2.0  # words


@dataclass(frozen=True)
class _Stated:
    """A figure in the source, and how closely each of the claimed figure's words goes with it."""

    figure: Figure
    passage: Passage
    at: int
    fit: tuple[float, ...]

    @property
    def weight(self) -> float:
        return sum(self.fit)

    def __str__(self) -> str:
        period = f" per {self.figure.period}" if self.figure.period else ""
        return f"{self.figure.text}{period}"


def check_numbers(claim: Sentence, passages: Sequence[Passage]) -> Iterator[Objection]:
    derived = derived_positions(claim, passages)
    for at, figure in claim.figures.items():
        if not figure.loose and at not in derived:
            objection = _check_figure(claim, at, passages)
            if objection:
                yield objection


def derived_positions(claim: Sentence, passages: Sequence[Passage]) -> set[int]:
    stated = {
        at: figure
        for at, figure in claim.figures.items()
        if any(same_value(figure, other) for p in passages for _, other in p.figures)
    }
    inputs = list(stated.values())
    return {at for at, f in claim.figures.items() if at not in stated and follows_from(f, inputs)}


def _check_figure(claim: Sentence, at: int, passages: Sequence[Passage]) -> Objection | None:
    claimed = claim.figures[at]
    stated = sorted(_comparable(claim, at, passages), key=lambda found: -found.weight)
    same = [found for found in stated if same_value(claimed, found.figure)]
    rivals = [
        found
        for found in stated
        if found.figure.kind == claimed.kind
        and not any(found.passage is other.passage and found.at == other.at for other in same)
    ]
    if not same:
        return _absent(claimed, stated, passages)
    best = [found for found in same if found.weight == same[0].weight]
    if rivals and _outweighs(rivals[0], best[0]):
        if _in_context(claimed, rivals[0].passage) or (claimed.dates and _dated(rivals[0], claim)):
            return None
        reason = f"The source gives {rivals[0]} here; its {claimed.text} is about something else."
        return Objection("contradicted", reason, rivals[0].passage)
    objections = [_altered(claim, at, found) for found in best]
    return None if None in objections else objections[0]


def _comparable(claim: Sentence, at: int, passages: Sequence[Passage]) -> Iterator[_Stated]:
    claimed = claim.figures[at]
    own = own_words(claim, at, lambda other: bool(other.dates) == bool(claimed.dates))
    anchors = sorted(own - LIGHT - {claim.tokens[at].key})
    for passage in passages:
        for place, figure in passage.figures:
            related = figure.kind == claimed.kind or figure.numeral == claimed.numeral != ""
            if same_value(claimed, figure) or (related and not figure.loose):
                weights = closeness(passage, place)
                yield _Stated(figure, passage, place, tuple(weights.get(k, 0) for k in anchors))


def _absent(
    claimed: Figure, stated: list[_Stated], passages: Sequence[Passage]
) -> Objection | None:
    if any(_in_context(claimed, passage) for passage in passages[:3]):
        return None
    if stated and stated[0].fit and stated[0].weight >= max(OWN, len(stated[0].fit) * 0.6):
        reason = f"The source gives {stated[0]}, not {claimed.text}."
        return Objection("contradicted", reason, stated[0].passage)
    return Objection("unsupported", f"The source does not give {claimed.text} for this.")


def _outweighs(rival: _Stated, same: _Stated) -> bool:
    fits_nothing_better = all(
        mine <= theirs for mine, theirs in zip(same.fit, rival.fit, strict=True)
    )
    lead = rival.weight - same.weight
    close_fit = rival.weight >= len(rival.fit) * 0.6
    return close_fit and (lead >= _OUTWEIGHS or (fits_nothing_better and lead > OWN / 2))


def _dated(rival: _Stated, claim: Sentence) -> bool:
    """The claim gives that other date as well, so it is not put in its place."""
    return any(same_value(figure, rival.figure) for figure in claim.figures.values())


def _in_context(claimed: Figure, passage: Passage) -> bool:
    """A title or column heading may give a year or a version, and a dateline the year."""
    around = [f for part in (*passage.frame, passage.header) if part for f in part.figures.values()]
    if not claimed.dates:
        return any(same_value(claimed, figure) for figure in around)
    own = [figure.dates[0] for figure in passage.sentence.figures.values() if figure.dates]
    if any(date.year for date in own):
        return False
    around += passage.before.figures.values() if passage.before else ()
    dates = [figure.dates[0] for figure in around if figure.dates]
    if published := passage.reader.source.published:
        dates.append(DateParts(published.year, published.month, published.day))
    dates = [date._replace(year=given.year) for date in own for given in dates] if own else dates
    return bool(dates) and same_value(claimed, Figure(0, 0, "", dates=tuple(dates)))


def _altered(claim: Sentence, at: int, stated: _Stated) -> Objection | None:
    claimed, passage = claim.figures[at], stated.passage
    if changed_meaning(claimed, stated.figure):
        said = f"{stated.figure.role} {stated}".strip()
        return Objection("contradicted", f"The source says “{said}”.", passage)
    if not claimed.dates:
        mine, theirs = direction(claim, at), direction(passage.sentence, stated.at)
        unsigned = claimed.negative != stated.figure.negative and not (mine and theirs)
        if unsigned or (mine and theirs and mine != theirs):
            reason = f"The source has {stated} going the other way."
            return Objection("contradicted", reason, passage)
    if claimed.value == stated.figure.value and claimed.bound != stated.figure.bound:
        if not stated.figure.bound and claimed.text.lower().startswith(("more", "less", "fewer")):
            return Objection("unsupported", f"The source gives exactly {stated}.", passage)
        if claimed.bound != "about" or stated.figure.bound:
            return Objection("unchecked", f"The source says “{stated}”.", passage)
    if ANOTHERS in stated.fit:
        reason = f"The source may give {stated} for something else."
        return Objection("unchecked", reason, passage)
    return None
