"""Sets a competitor's facts beside ours. Only like is compared with like."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from research_module.contracts.mission import Entry, Section
from research_module.missions.facts.fact import Fact
from research_module.missions.facts.wording import normal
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
    """What both have, prices first, and then their prices that have no match."""
    mine, *others = sides = [_by_name(known) for known in [ours, *theirs.values()]]
    facts = {name: known.fact for other in others for name, known in other.items()}
    shared = sorted((n for n in facts if n in mine), key=lambda n: facts[n].nature != "price")
    unmatched = [n for n in facts if n not in mine and facts[n].nature == "price"]
    rows = [
        [
            name_of(mine[name].fact if name in mine else facts[name]),
            *(side[name].fact.value if name in side else "" for side in sides),
        ]
        for name in (shared + unmatched if shared else [])
    ]
    return Section(heading=heading, columns=["Item", ours[0].subject, *theirs], rows=rows)


def _by_name(known: Sequence[Known]) -> dict[tuple[str, ...], Known]:
    """A name that has two values on one side is left out: either might be the one meant."""
    found: dict[tuple[str, ...], list[Known]] = {}
    for item in known:
        fact = item.fact
        is_compared = fact.nature in _COMPARED and not is_prose(fact)
        if is_compared and (name := _name(fact.nature, _full_name(fact))):
            found.setdefault(name, []).append(item)
    return {n: items[0] for n, items in found.items() if len({i.fact.value for i in items}) == 1}


def _full_name(fact: Fact) -> str:
    """On a plan's card, the limit "5 GB storage" says itself what it limits."""
    if fact.nature != "limit" or fact.column:
        return fact.name
    words = fact.value.replace(fact.unit, "", 1).split()
    named = [word for word in words if word.isalpha() and word.casefold() != "unlimited"]
    return " ".join([fact.label, *named])


@lru_cache(maxsize=8192)
def _name(nature: str, name: str) -> tuple[str, ...]:
    words = set(terms(name)) - set(terms("price cost plan tier"))
    return (nature, *sorted(words)) if words else ()


def _edges(scope: Scope, ours: list[Known], theirs: list[Known]) -> Iterator[_Edge]:
    if not theirs:
        return
    us, them = ours[0].subject, theirs[0].subject
    other = _by_name(theirs)
    for name, mine in _by_name(ours).items():
        if name in other and (lead := _lead(mine.fact, other[name].fact)):
            fact = f"{us} {mine.fact.value}, {them} {other[name].fact.value}"
            yield _Edge(lead > 0, _topic(mine.fact), fact, other[name].url)
    for listing, silent in ((ours, them), (theirs, us)):
        for known in _unmatched(listing, scope.material.vocabulary(silent)):
            fact = f"{known.subject} lists it; the watched pages of {silent} do not mention it"
            yield _Edge(silent == them, known.fact.value, fact, known.url)


def _topic(fact: Fact) -> str:
    name = name_of(fact)
    return (
        f"{name} {fact.nature}"
        if fact.nature in ("price", "limit") and name == fact.label
        else name
    )


def _lead(ours: Fact, theirs: Fact) -> float:
    """Above zero when ours is better, and zero when nobody can tell."""
    answers = [fact.value.casefold() for fact in (ours, theirs)]
    if all(answer in _YES | _NO for answer in answers):
        return (answers[0] in _YES) - (answers[1] in _YES)
    alike = (ours.currency, _unit(ours)) == (theirs.currency, _unit(theirs))
    if not alike or ours.amount is None or theirs.amount is None:
        return 0
    return {"price": -1, "limit": 1}.get(ours.nature, 0) * (ours.amount - theirs.amount)


def _unit(fact: Fact) -> list[str]:
    """The same for "per user / month" and "/user/mo"."""
    return terms(normal(fact.unit))


def _unmatched(listing: Sequence[Known], mentioned: set[str]) -> Iterator[Known]:
    """Short list items of which the other side's sources have under half the words."""
    items = {known.fact.value: known for known in listing if known.fact.nature == "item"}
    for value, known in items.items():
        is_feature = word_count(value) <= _LONGEST_FEATURE_WORDS and not value.endswith((".", ":"))
        own = set(terms(value))
        if is_feature and len(own & mentioned) * 2 < len(own):
            yield known
