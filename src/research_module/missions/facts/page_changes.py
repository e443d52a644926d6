"""What changed between two copies of a page, and what only seemed to."""

from collections.abc import Sequence

from research_module.missions.facts.changelogs import housekeeping_in, is_now_released
from research_module.missions.facts.echoes import echoes
from research_module.missions.facts.fact import Comparison, Suppressed
from research_module.missions.facts.grouping import came_or_went, changed, groups_of
from research_module.missions.facts.matching import Pair, match
from research_module.missions.facts.noise import IGNORED, LEFT, Noise, moved_on
from research_module.missions.facts.page_facts import Stated, read_facts
from research_module.missions.facts.rotating import rotating_blocks
from research_module.missions.facts.wording import normal
from research_module.missions.packs.snapshot import Snapshot


class PageChanges:
    def __init__(self, before: Snapshot, after: Snapshot, noise: Noise) -> None:
        self._before, self._after, self._noise = before, after, noise
        self._suppressed: list[Suppressed] = []
        self._old, old_banners = _facts_and_banners(before)
        self._new, new_banners = _facts_and_banners(after)
        self._offers = {
            e.line.section for e in (*self._old, *self._new) if e.fact.nature == "price"
        }
        self._chores = housekeeping_in(self._old) | housekeeping_in(self._new)
        self._places = [{_place(each) for each in side} for side in (self._old, self._new)]
        gone, come = _only_in(old_banners, new_banners), _only_in(new_banners, old_banners)
        if gone or come:
            self._suppress("Only a banner changed", gone, come)

    def compare(self) -> Comparison:
        found = match(self._old, self._new)
        for old, new in found.reflowed:
            self._suppress("The text was only reflowed", old, new)
        pairs = [pair for pair in found.pairs if self._has_changed(*pair)]
        for reason, (old, new) in list(echoes(found.pairs, pairs, self._old, self._new)):
            self._suppress(reason, [old], [new])
            pairs.remove((old, new))
        pairs += [pair for pair in found.moved if self._move_matters(*pair)]
        added = groups_of([each for each in found.added if self._matters(each, is_new=True)])
        removed = groups_of([each for each in found.removed if self._matters(each, is_new=False)])
        before, after = self._before.document.text, self._after.document.text
        changes = [
            *changed(pairs, before, after),
            *(came_or_went(group, "added", after) for group in added),
            *(came_or_went(g, "removed", before) for g in removed if not self._aged_out(g, added)),
        ]
        changes.sort(key=lambda change: change.edits[0].fact.start)
        if not changes and not self._suppressed and before != after:
            self._suppress(_layout_reason(found.pairs), [], [])
        return Comparison(changes=changes, suppressed=self._suppressed)

    def _has_changed(self, old: Stated, new: Stated) -> bool:
        was, now = _with_names(old, new)
        if was == now:
            return False
        about = new.line.column or new.line.lead or "".join(new.line.section[-1:])
        reason = self._noise.between(was, now, about=about, is_offer=self._is_offer(new))
        if not reason and new.line.form == "prose" and not (new.line.lead or new.release):
            reason = moved_on(was, now, about)
        if reason:
            self._suppress(reason, [old], [new])
        return not reason

    def _move_matters(self, old: Stated, new: Stated) -> bool:
        """A feature that moves to another plan or list has changed. Prose means the same."""
        stayed = _place(old) in self._places[1] or _place(new) in self._places[0]
        both_led = bool(old.line.lead) == bool(new.line.lead)
        is_near = old.line.section[-1:] == new.line.section[-1:] or _is_subdivided(
            old, new, self._places
        )
        is_relisted = not is_near or (both_led and old.line.lead != new.line.lead)
        is_listed = new.line.form in ("item", "cell") or (
            new.line.form == "prose" and self._is_offer(new) and len(new.line.text) < 60
        )
        if self._noise.ignores(new.fact.quote) or not (stayed and is_relisted and is_listed):
            if stayed:
                self._suppress("The text only moved", [old], [new])
            return False
        return True

    def _matters(self, each: Stated, *, is_new: bool) -> bool:
        line = each.line
        if self._noise.ignores(each.fact.quote):
            reason = IGNORED
        elif not normal(line.text):
            reason = "Only spacing, case or punctuation changed"
        elif each.release:
            is_chore = each in self._chores
            reason = "The line is housekeeping within a release" if is_chore else None
        elif line.form in ("prose", "item") and each.fact.nature != "price":
            is_offer = line.form == "item" and self._is_offer(each)
            reason = self._noise.alone(line.text, about=line.lead, is_offer=is_offer)
        else:
            reason = None
        if reason:
            self._suppress(reason, [] if is_new else [each], [each] if is_new else [])
        return not reason

    def _aged_out(self, group: Sequence[Stated], added: Sequence[Sequence[Stated]]) -> bool:
        """The oldest entry of a log leaves the page as a newer one arrives."""
        if is_now_released(group, [each for new in added for each in new]):
            self._suppress("The lines now stand in a release", group, [])
            return True
        first = group[0]
        peers = [new for new in added if new[0].line.section == first.line.section]
        if first.fact.nature == "release":
            is_old = any(new[0].fact.nature == "release" for new in peers)
        else:
            days = [each.fact.when for each in group if each.fact.when]
            kept = [e.fact.when for e in self._new if e.fact.when and _is_below(e, first)]
            is_entry = first.line.form in ("heading", "item") and not self._is_offer(first)
            is_dated = any(each.fact.when for new in peers for each in new)
            is_old = (
                is_entry and is_dated and len(kept) > 1 and bool(days) and max(days) <= min(kept)
            )
        if is_old:
            self._suppress(LEFT, group[:1], [])
        return is_old

    def _is_offer(self, each: Stated) -> bool:
        if each.line.form == "cell":
            return True
        is_short = each.line.form == "item" or len(each.line.section) > 1
        return is_short and each.line.path in self._offers

    def _suppress(self, reason: str, old: Sequence[Stated], new: Sequence[Stated]) -> None:
        before, after = (" ".join(each.fact.quote for each in side) for side in (old, new))
        label = next((each.fact.label for each in (*new, *old)), "")
        entry = Suppressed(reason=reason, label=label, before=before, after=after)
        if entry not in self._suppressed[-1:]:
            self._suppressed.append(entry)


def _facts_and_banners(snapshot: Snapshot) -> tuple[list[Stated], list[Stated]]:
    stated, banners = read_facts(snapshot.document), set(snapshot.banners)
    banners |= rotating_blocks(stated)
    return (
        [each for each in stated if each.line.block not in banners],
        [each for each in stated if each.line.block in banners],
    )


def _only_in(lines: Sequence[Stated], others: Sequence[Stated]) -> list[Stated]:
    known = {each.line.text for each in others}
    return [each for each in lines if each.line.text not in known]


def _place(each: Stated) -> tuple[str, ...]:
    return tuple(map(normal, (*each.line.path, each.line.lead)))


def _is_below(each: Stated, sibling: Stated) -> bool:
    return each.line.section[: len(sibling.line.section)] == sibling.line.section


def _is_subdivided(old: Stated, new: Stated, places: Sequence[set[tuple[str, ...]]]) -> bool:
    """A heading came or went between a line and the heading that it still stands under."""
    if _is_below(new, old):
        return _place(new) not in places[0]
    return _is_below(old, new) and _place(old) not in places[1]


def _with_names(old: Stated, new: Stated) -> tuple[str, str]:
    """The two texts, each after its row's name if that changed. A column's is a line itself."""
    was, now = old.line, new.line
    if now.form == "cell" and was.label not in (now.label, now.column) and was.column == now.column:
        return f"{was.label}: {was.text}", f"{now.label}: {now.text}"
    return was.text, now.text


def _layout_reason(pairs: Sequence[Pair]) -> str:
    order = [old.index for old, _ in sorted(pairs, key=lambda pair: pair[1].index)]
    return "Only the layout changed" if order == sorted(order) else "Only the order changed"
