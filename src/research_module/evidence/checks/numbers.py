"""Every figure is in the source, as value, unit, scale and direction, where it belongs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from research_module.evidence.checks.belonging import ANOTHERS, OWN, closeness, direction, own_words
from research_module.evidence.checks.derived import follows_from
from research_module.evidence.checks.objection import Objection
from research_module.evidence.passages import Passage
from research_module.evidence.reading.agreement import changed_meaning, same_value
from research_module.evidence.reading.figure import DateParts, Figure
from research_module.evidence.reading.names import name_positions
from research_module.evidence.reading.sentence import Sentence
from research_module.evidence.reading.vocabulary import DOWN, LIGHT, UP

_OUTWEIGHS = 2.0  # words
_CLOSE_FIT = 0.6
_CLOSEST = 3  # passages


@dataclass(frozen=True)
class _Stated:
    """A figure in the source, and how closely each of the claimed figure's words goes with it."""

    figure: Figure
    passage: Passage
    at: int
    fit: dict[str, float]

    @property
    def weight(self) -> float:
        return sum(self.fit.values())

    @property
    def fits_closely(self) -> bool:
        return self.weight >= max(OWN, len(self.fit) * _CLOSE_FIT)

    @property
    def next_word(self) -> str:
        return "" if self.passage.cells else _next_word(self.passage.sentence, self.at)

    def __str__(self) -> str:
        period = f" per {self.figure.period}" if self.figure.period else ""
        return f"{self.figure.text}{period}"


def check_numbers(claim: Sentence, passages: Sequence[Passage]) -> Iterator[Objection]:
    derived = derived_positions(claim, passages)
    for at, figure in claim.figures.items():
        if at in derived:
            yield from _check_change(claim, at)
        elif not figure.loose and (objection := _check_figure(claim, at, passages)):
            yield objection


def derived_positions(claim: Sentence, passages: Sequence[Passage]) -> set[int]:
    stated = {
        at: figure
        for at, figure in claim.figures.items()
        if any(same_value(figure, other) for p in passages for _, other in p.figures)
    }
    inputs = list(stated.values())
    return {at for at, f in claim.figures.items() if at not in stated and follows_from(f, inputs)}


def _check_change(claim: Sentence, at: int) -> Iterator[Objection]:
    ends = {figure.role: figure for figure in claim.figures.values() if not figure.dates}
    if "from" in ends and "to" in ends:
        moved = UP if ends["to"].value > ends["from"].value else DOWN
        if direction(claim, at) not in ("", moved):
            reason = f"From {ends['from'].text} to {ends['to'].text} is a change the other way."
            yield Objection("contradicted", reason)


def _check_figure(claim: Sentence, at: int, passages: Sequence[Passage]) -> Objection | None:
    claimed = claim.figures[at]
    stated = sorted(_comparable(claim, at, passages), key=lambda found: -found.weight)
    same = [found for found in stated if same_value(claimed, found.figure)]
    places = {(found.passage, found.at) for found in same}
    others = [found for found in stated if (found.passage, found.at) not in places]
    if claimed.dates:
        others = [found for found in others if _is_another_date(claim, claimed, found.figure)]
    if not same:
        return _absent(claimed, others, passages)
    best = [found for found in same if found.weight == same[0].weight]
    for rival in others:
        wins = rival.figure.kind == claimed.kind and all(_wins(claim, at, rival, b) for b in best)
        if wins and not _in_context(claimed, rival.passage):
            reason = f"The source gives {rival} here; its {claimed.text} is about something else."
            return Objection("contradicted", reason, rival.passage)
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
                yield _Stated(figure, passage, place, {key: weights.get(key, 0) for key in anchors})


def _is_another_date(claim: Sentence, claimed: Figure, stated: Figure) -> bool:
    """It differs in a part that both give, and the claim does not give it as well."""
    if not stated.dates or any(same_value(f, stated) for f in claim.figures.values()):
        return False
    return any(a and b and a != b for a, b in zip(claimed.dates[0], stated.dates[0], strict=True))


def _absent(
    claimed: Figure, others: list[_Stated], passages: Sequence[Passage]
) -> Objection | None:
    if any(_in_context(claimed, passage) for passage in passages[:_CLOSEST]):
        return None
    if others and others[0].fits_closely:
        reason = f"The source gives {others[0]}, not {claimed.text}."
        return Objection("contradicted", reason, others[0].passage)
    reason = f"The source does not give {claimed.text} for this."
    return Objection("unchecked" if _in_pieces(claimed, passages) else "unsupported", reason)


def _in_pieces(claimed: Figure, passages: Sequence[Passage]) -> bool:
    """An article often gives the day in one place and the year in another."""
    if not claimed.dates:
        return False
    year, month, day = claimed.dates[0]
    dates = [date for p in passages for _, figure in p.figures for date in figure.dates]
    has_day = not month or any(d.month == month and day in (0, d.day) for d in dates)
    return has_day and any(p.reader.mentions_year(year) for p in passages[:_CLOSEST])


def _wins(claim: Sentence, at: int, rival: _Stated, same: _Stated) -> bool:
    """Whether the claim's words point to another figure rather than to the one it gives."""
    counted = _next_word(claim, at)
    if counted and counted == same.next_word != rival.next_word:
        return False
    if rival.passage is same.passage:
        if _left_to_other_checks(claim, at, rival):
            return False
        if not same.figure.dates and _has_anothers_label(claim, at, same, rival):
            return True
    fits_nothing_better = all(same.fit[key] <= rival.fit[key] for key in same.fit)
    lead = rival.weight - same.weight
    if _has_day(claim.figures[at]) and not _has_day(rival.figure):
        return False  # a day that the source gives is no coincidence, as a year might be
    if same.figure.dates and same.fits_closely:
        return fits_nothing_better and lead > OWN / 2
    return rival.fits_closely and (lead >= _OUTWEIGHS or (fits_nothing_better and lead > OWN / 2))


def _left_to_other_checks(claim: Sentence, at: int, rival: _Stated) -> bool:
    """An amount's check places its date, and the figures of "3 against 5" share their words."""
    token = claim.tokens[at]
    beside = [f for p, f in claim.figures.items() if p != at and not f.dates and not f.loose]
    if token.is_date:
        kinds = [figure.kind for figure in rival.passage.sentence.figures.values()]
        return any(kinds.count(figure.kind) > 1 for figure in beside)
    return any(
        same_value(figure, rival.figure) and _side_by_side(claim, at, place)
        for place, figure in claim.figures.items()
        if figure in beside
    )


def _has_day(figure: Figure) -> bool:
    return any(date.day for date in figure.dates)


def _side_by_side(claim: Sentence, one: int, other: int) -> bool:
    return abs(one - other) <= 2 and claim.tokens[one].clause == claim.tokens[other].clause


def _has_anothers_label(claim: Sentence, at: int, same: _Stated, rival: _Stated) -> bool:
    """A label is a name, a date, or a subject that the rival has too."""
    labels = {claim.tokens[place].key for place in name_positions(claim)}
    labels |= {_subject(claim, at)} & {_subject(rival.passage.sentence, rival.at)}
    labels |= {token.key for token in claim.tokens if token.is_date}
    return any(same.fit.get(key) == ANOTHERS and rival.fit[key] == OWN for key in labels)


def _subject(sentence: Sentence, at: int) -> str:
    clause = sentence.tokens[at].clause
    return next(t.key for t in sentence.tokens if t.clause == clause and t.is_content)


def _next_word(sentence: Sentence, at: int) -> str:
    """What a figure counts, as in "66 writers"."""
    following = sentence.tokens[at + 1 : at + 2]
    return next((token.key for token in following if token.is_content), "")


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
    claimed, figure, passage = claim.figures[at], stated.figure, stated.passage
    if claimed.dates:
        return None
    if changed_meaning(claimed, figure):
        said = f"{figure.role} {stated}".strip()
        return Objection("contradicted", f"The source says “{said}”.", passage)
    mine, theirs = direction(claim, at), direction(passage.sentence, stated.at)
    if mine != theirs and ((mine and theirs) or claimed.negative != figure.negative):
        return Objection("contradicted", f"The source has {stated} going the other way.", passage)
    if claimed.value == figure.value and claimed.bound != figure.bound:
        if not figure.bound and claimed.text.lower().startswith(("more", "less", "fewer")):
            return Objection("unsupported", f"The source gives exactly {stated}.", passage)
        if claimed.bound != "about" or figure.bound:
            return Objection("unchecked", f"The source says “{stated}”.", passage)
    if ANOTHERS in stated.fit.values():
        return Objection("unchecked", f"The source may give {stated} for something else.", passage)
    return None
