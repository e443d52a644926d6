from collections.abc import Sequence

from research_module.missions.facts.extract import facts_of
from research_module.missions.facts.fact import Change, Comparison, Edit
from research_module.missions.packs.snapshot import Snapshot


def compare(before: Snapshot, after: Snapshot, *, ignore: Sequence[str] = ()) -> Comparison:
    known = {fact.key for fact in facts_of(before)}
    changes = [
        Change(
            key=f.key,
            action="added",
            nature=f.nature,
            label=f.label,
            summary=f.quote,
            after=f.quote,
            magnitude=0.5,
            edits=[Edit(after=f)],
        )
        for f in facts_of(after)
        if f.key not in known
    ]
    return Comparison(changes=changes, suppressed=[])
