"""Follows each figure from one copy to the next."""

from collections.abc import Mapping
from datetime import date

from research_module.contracts.base import content_id
from research_module.contracts.mission import FactHistory, Reading
from research_module.missions.facts.fact import Edit, Fact
from research_module.missions.packs.watch import Watch

FIGURES = ("price", "limit", "number")


def fact_id(watch: Watch, fact: Fact) -> str:
    return content_id("f", watch.id, fact.key)


def first_history(watch: Watch, fact: Fact, seen: date) -> FactHistory:
    return FactHistory(
        id=fact_id(watch, fact),
        subject=watch.subject,
        url=watch.target,
        type=fact.nature,
        label=fact.name,
        readings=[Reading(seen=seen, value=fact.value, number=fact.amount)],
    )


def has_history(edit: Edit) -> bool:
    return bool(edit.before and edit.after) or edit.fact.nature in FIGURES


def extend_history(
    known: Mapping[str, FactHistory], watch: Watch, edit: Edit, *, since: date, today: date
) -> FactHistory:
    """The history under the fact's present id, which differs when its label was reworded."""
    earlier = known.get(fact_id(watch, edit.before or edit.fact))
    if earlier is None and edit.before:
        earlier = first_history(watch, edit.before, since)
    latest = first_history(watch, edit.fact, today)
    readings = latest.readings if edit.after else [Reading(seen=today, value="")]
    if earlier and earlier.readings[-1].value == readings[0].value:
        readings = []
    return latest.model_copy(
        update={"readings": [*(earlier.readings if earlier else []), *readings]}
    )


def has_returned(history: FactHistory) -> bool:
    *earlier, latest = history.readings
    return any(reading.value == latest.value for reading in earlier)
