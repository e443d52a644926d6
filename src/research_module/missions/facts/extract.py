"""The facts that a stored copy states."""

from research_module.contracts.base import content_id
from research_module.missions.facts.fact import Fact
from research_module.missions.facts.figures import measure
from research_module.missions.facts.lines import is_name
from research_module.missions.facts.page_facts import read_facts
from research_module.missions.packs.asides import is_aside
from research_module.missions.packs.snapshot import Item, Snapshot


def facts_of(snapshot: Snapshot) -> list[Fact]:
    """In the order of the copy, without what banners, totals and rows of units say."""
    if snapshot.items is not None:
        items = (item for item in snapshot.items if not is_aside(item))
        return [fact for item in items for fact in item_facts(snapshot, item)]
    banners = set(snapshot.banners)
    return [each.fact for each in read_facts(snapshot.document) if each.line.block not in banners]


def item_facts(snapshot: Snapshot, item: Item) -> list[Fact]:
    """The item itself, then each price in an export's row."""
    whole = Fact(
        key=item_key(item),
        nature=item.kind,
        label=item.title,
        value=item.fields.get("text") or item.title,
        quote=snapshot.document.text[item.start : item.end],
        start=item.start,
        end=item.end,
        when=item.published,
        url=item.url,
        fields=item.fields,
    )
    cells = item.fields.items() if item.kind == "row" else ()
    measures = ((name, cell, measure(cell, name)) for name, cell in cells if is_name(cell))
    prices = [
        whole.model_copy(
            update={
                "key": content_id("f", whole.key, name),
                "nature": "price",
                "column": name,
                "value": cell,
                "amount": found.amount,
                "currency": found.currency,
                "unit": found.unit,
                "fields": {},
            }
        )
        for name, cell, found in measures
        if found.nature == "price" and not found.start
    ]
    return [whole, *prices]


def item_key(item: Item) -> str:
    return content_id("f", item.kind, item.key)
