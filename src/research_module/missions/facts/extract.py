from research_module.missions.facts.fact import Fact
from research_module.missions.packs.snapshot import Snapshot


def facts_of(snapshot: Snapshot) -> list[Fact]:
    d = snapshot.document
    return [
        Fact(
            key=d.text_of(b),
            nature="clause",
            label="",
            value=d.text_of(b),
            quote=d.text_of(b),
            start=b.start,
            end=b.end,
        )
        for b in d.blocks
    ]
