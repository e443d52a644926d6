"""What changed between two copies of a list whose items have ids."""

from collections.abc import Container

from research_module.contracts.base import content_id
from research_module.missions.facts.describing import (
    clip,
    describe_change,
    magnitude,
    titled,
    weight,
)
from research_module.missions.facts.extract import item_facts, item_key
from research_module.missions.facts.fact import Change, Comparison, Edit, Fact, Suppressed
from research_module.missions.facts.figures import percent_moved
from research_module.missions.facts.noise import IGNORED, LEFT, Noise
from research_module.missions.facts.rows import (
    earlier_rows,
    in_one_notation,
    same_cell,
    stamp_columns,
    with_columns_of,
)
from research_module.missions.packs.asides import is_aside, is_total
from research_module.missions.packs.snapshot import Item, Snapshot

_DETAILS = ("team", "location", "rating", "agency", "impact", "status")
# A search engine rewrites these from one day to the next.
_UNSTEADY_KINDS = ("result",)


class ItemChanges:
    def __init__(
        self, before: Snapshot, after: Snapshot, noise: Noise, seen: Container[str]
    ) -> None:
        before = before.model_copy(
            update={"items": with_columns_of(after.items or [], before.items or [])}
        )
        self._before, self._after, self._noise, self._seen = before, after, noise, seen
        self._stamps = stamp_columns(_records(before), _records(after))
        self._changes: list[Change] = []
        self._suppressed: list[Suppressed] = []

    def compare(self) -> Comparison:
        old = {item.key: item for item in self._before.items or []}
        new = {item.key: item for item in self._after.items or []}
        gone = {key: item for key, item in old.items() if key not in new}
        by_content = {_content(item): key for key, item in gone.items()}
        oldest = min((item.published for item in old.values() if item.published), default=None)
        earlier = earlier_rows(
            _records(self._before), _records(self._after), rolling=self._after.rolling
        )
        self._note_columns()
        totals: list[tuple[Item, Item]] = []
        for key, item in new.items():
            old_key = earlier.get(key) or by_content.get(_content(item), "")
            was = old.get(key) or gone.pop(old_key, None)
            if was and is_total(item):
                totals.append((was, item))
                continue
            if was:
                self._compare(was, item)
                continue
            is_old = oldest and item.published and item.published < oldest and len(old) >= 10
            is_back = self._after.rolling and (is_old or item_key(item) in self._seen)
            self._report(None, item, "An older item came back into view" if is_back else None)
        for item in gone.values():
            self._report(item, None, LEFT if self._after.rolling else None)
        rows_changed = bool(self._changes)
        for was, item in totals:
            if not rows_changed:
                self._compare(was, item)
            elif was.fields != item.fields:
                self._report(was, item, "A total followed the rows above it")
        return Comparison(changes=self._changes, suppressed=self._suppressed)

    def _compare(self, old: Item, new: Item) -> None:
        was, now = ({"title": item.title} | item.fields for item in (old, new))
        # A column that an export gained or lost is no change in each of its rows.
        names = [n for n in was | now if new.kind != "row" or (n in old.fields and n in new.fields)]
        values = {name: (was.get(name, ""), now.get(name, "")) for name in names}
        reasons = {
            name: self._reason(name, *pair, is_row=new.kind == "row")
            for name, pair in values.items()
            if pair[0] != pair[1] and new.kind not in _UNSTEADY_KINDS
        }
        if real := [name for name, reason in reasons.items() if not reason]:
            self._changes.append(self._changed(old, new, {name: values[name] for name in real}))
        elif reasons:
            self._report(old, new, next(iter(reasons.values())))

    def _reason(self, name: str, was: str, now: str, *, is_row: bool) -> str | None:
        if name in self._stamps:
            return "Only a timestamp changed"
        if is_row and same_cell(name, was, now):
            return "Only the format of a cell changed"
        return self._noise.between(was, now, about=name, is_offer=is_row)

    def _note_columns(self) -> None:
        """Their cells are not compared, which a reader must be able to find out."""
        was, now = (
            dict.fromkeys(
                name for item in copy.items or [] if item.kind == "row" for name in item.fields
            )
            for copy in (self._before, self._after)
        )
        if was and now and was.keys() != now.keys():
            reason = "The export's columns changed, and only those in both copies were compared"
            self._suppressed.append(
                Suppressed(reason=reason, before=", ".join(was), after=", ".join(now))
            )

    def _changed(self, old: Item, new: Item, values: dict[str, tuple[str, str]]) -> Change:
        before, *old_prices = item_facts(self._before, old)
        after, *new_prices = item_facts(self._after, new)
        was, now = ({fact.column: fact for fact in facts} for facts in (old_prices, new_prices))
        priced = [name for name in values if name in was or name in now]
        edits = [Edit(before=was.get(name), after=now.get(name)) for name in priced]
        edits.append(Edit(before=before, after=after))
        phrases = (f"{name} {describe_change(*pair)}" for name, pair in values.items())
        return Change(
            key=content_id("c", "changed", after.key),
            action="changed",
            nature=edits[0].fact.nature,
            label=new.title,
            summary=titled(new.title, "; ".join(phrases)),
            before=before.quote,
            after=after.quote,
            magnitude=magnitude(edits[0]),
            percent=percent_moved(*in_one_notation(*values[priced[0]])) if priced else None,
            url=new.url,
            edits=edits,
        )

    def _report(self, old: Item | None, new: Item | None, reason: str | None) -> None:
        """An item that came or went, unless there is a reason to suppress it."""
        gone = item_facts(self._before, old) if old else []
        come = item_facts(self._after, new) if new else []
        before, after = (facts[0].quote if facts else "" for facts in (gone, come))
        fact = (come or gone)[0]
        if not reason and any(is_aside(item) for item in (old, new) if item):
            reason = "Only a row of totals or units came or went"
        if reason := reason or (IGNORED if self._noise.ignores(before, after) else None):
            self._suppressed.append(
                Suppressed(reason=reason, label=fact.label, before=before, after=after)
            )
            return
        action, main = "added" if new else "removed", max(come or gone, key=weight)
        self._changes.append(
            Change(
                key=content_id("c", action, fact.key),
                action=action,
                nature=main.nature,
                label=fact.label,
                summary=f"{'New' if new else 'Removed'} {fact.nature}: {_headline(fact)}",
                before=before,
                after=after,
                magnitude=weight(main),
                url=fact.url,
                edits=[*(Edit(before=f) for f in gone), *(Edit(after=f) for f in come)],
            )
        )


def _records(copy: Snapshot) -> list[Item]:
    return [item for item in copy.items or [] if not is_aside(item)]


def _content(item: Item) -> tuple[str, ...]:
    """The same for an item that was only given a new id."""
    if item.kind == "post" and item.url:
        return (item.title, item.url)
    return (item.title, str(item.published) * (item.kind != "job"), *item.fields.values())


def _headline(fact: Fact) -> str:
    details = [
        f"rating {value}" if name == "rating" else value
        for name in _DETAILS
        if (value := fact.fields.get(name))
    ]
    return clip(fact.label) + (f" ({clip(', '.join(details))})" if details else "")
