"""Sets a competitor's facts beside ours. Only like is compared with like."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from research_module.contracts.mission import Entry, Section
from research_module.missions.facts.fact import Fact
from research_module.missions.kind import fill
from research_module.missions.outputs.fields import is_prose, name_of
from research_module.missions.outputs.material import Known, Scope
from research_module.missions.outputs.wording import INSUFFICIENT, word_count
from research_module.text.terms import terms

_YES = frozenset({"yes", "✓", "✔", "✔️", "✅", "included"})
_NO = frozenset({"no", "✗", "✘", "×", "❌", "-", "–", "—", "not included"})
_LONGEST_FEATURE_WORDS = 8
_COMPARED = ("price", "limit", "row")


@dataclass(frozen=True)
class _Edge:
    ours: bool
    topic: str
    fact: str
    url: str


def comparison(scope: Scope) -> Section:
    plan, ours = scope.plan, scope.ours().facts()
    if not ours:
        note = f"{INSUFFICIENT} No page of our own product is watched."
        return Section(heading=plan.heading, note=note)
    us = ours[0].subject
    facts = scope.facts()
    theirs = {s: [k for k in facts if k.subject == s] for s in scope.subjects if s != us}
    if plan.side == "both":
        return _side_by_side(plan.heading, ours, theirs)
    entries = [
        Entry(
            lead=edge.topic,
            text="" if plan.show == "say" else edge.fact,
            url="" if plan.show == "say" else edge.url,
            impact=fill(plan.impact, subject=subject, topic=edge.topic),
            action=fill(plan.action, subject=subject, topic=edge.topic),
            say=fill(plan.say, subject=subject, topic=edge.topic),
        )
        for subject, known in theirs.items()
        for edge in _edges(scope, ours, known)
        if edge.ours == (plan.side == "ours")
    ]
    return Section(heading=plan.heading, entries=entries)


def _side_by_side(heading: str, ours: list[Known], theirs: dict[str, list[Known]]) -> Section:
    others = [_by_name(known) for known in theirs.values()]
    rows = [
        [
            name_of(mine.fact),
            mine.fact.value,
            *(o[name].fact.value if name in o else "" for o in others),
        ]
        for name, mine in _by_name(ours).items()
        if any(name in other for other in others)
    ]
    return Section(heading=heading, columns=["Item", ours[0].subject, *theirs], rows=rows)


def _by_name(known: Sequence[Known]) -> dict[tuple[str, ...], Known]:
    """A name that has two values on one side is left out: either might be the one meant."""
    found: dict[tuple[str, ...], list[Known]] = {}
    for item in known:
        if item.fact.nature in _COMPARED and not is_prose(item.fact) and (name := _name(item.fact)):
            found.setdefault(name, []).append(item)
    return {n: items[0] for n, items in found.items() if len({i.fact.value for i in items}) == 1}


def _name(fact: Fact) -> tuple[str, ...]:
    words = set(terms(fact.name)) - set(terms("price cost plan tier"))
    return (fact.nature, *sorted(words)) if words else ()


def _edges(scope: Scope, ours: list[Known], theirs: list[Known]) -> Iterator[_Edge]:
    if not theirs:
        return
    us, them = ours[0].subject, theirs[0].subject
    other = _by_name(theirs)
    for name, mine in _by_name(ours).items():
        if name in other and (lead := _lead(mine.fact, other[name].fact)):
            fact = f"{us} {mine.fact.value}, {them} {other[name].fact.value}"
            yield _Edge(lead > 0, name_of(mine.fact), fact, other[name].url)
    for listing, silent in ((ours, them), (theirs, us)):
        for known in _unmatched(listing, scope.material.known[silent]):
            fact = f"{known.subject} lists it; the watched pages of {silent} do not mention it"
            yield _Edge(silent == them, known.fact.value, fact, known.url)


def _lead(ours: Fact, theirs: Fact) -> float:
    """Above zero when ours is better, and zero when nobody can tell."""
    answers = [fact.value.casefold() for fact in (ours, theirs)]
    if all(answer in _YES | _NO for answer in answers):
        return (answers[0] in _YES) - (answers[1] in _YES)
    alike = (ours.currency, terms(ours.unit)) == (theirs.currency, terms(theirs.unit))
    if not alike or ours.amount is None or theirs.amount is None:
        return 0
    return {"price": -1, "limit": 1}.get(ours.nature, 0) * (ours.amount - theirs.amount)


def _unmatched(listing: Sequence[Known], others: Sequence[Known]) -> Iterator[Known]:
    """Short list items of which the other side's sources have under half the words."""
    mentioned = {term for known in others for term in terms(known.fact.quote)}
    for known in listing:
        value = known.fact.value
        is_feature = word_count(value) <= _LONGEST_FEATURE_WORDS and not value.endswith((".", ":"))
        own = set(terms(value))
        if known.fact.nature == "item" and is_feature and len(own & mentioned) * 2 < len(own):
            yield known
