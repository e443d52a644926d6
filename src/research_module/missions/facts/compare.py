"""Compares two copies of a watch by their facts."""

from collections.abc import Container, Sequence

from research_module.missions.facts.fact import Comparison
from research_module.missions.facts.item_changes import ItemChanges
from research_module.missions.facts.noise import Noise
from research_module.missions.facts.page_changes import PageChanges
from research_module.missions.packs.snapshot import Snapshot


def compare(
    before: Snapshot, after: Snapshot, *, ignore: Sequence[str] = (), seen: Container[str] = ()
) -> Comparison:
    """`seen` holds the keys of earlier facts, so that an item returning to a feed is not new."""
    noise = Noise(ignore, f"{before.document.text} {after.document.text}")
    if before.items is not None and after.items is not None:
        return ItemChanges(before, after, noise, seen).compare()
    return PageChanges(before, after, noise).compare()
