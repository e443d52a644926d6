"""Differences that only follow from another change on the same page."""

import re
from collections.abc import Hashable, Iterator, Mapping, Sequence

from research_module.missions.facts.matching import Pair
from research_module.missions.facts.page_facts import Stated
from research_module.missions.facts.wording import normal

_HEADING_NUMBER = re.compile(r"(?:\d+(?:\.\d+)*|[A-Z](?=\.))(?=[.)]? )")
_REFERENCE = re.compile(r"(?i:\b(?:section|clause|article|paragraph) |§ ?)(\d+|[A-Z])\b")
_COUNTED = re.compile(r"[^\d]{0,20}?(\d+)\D{0,30}")


def echoes(
    pairs: Sequence[Pair],
    changed: Sequence[Pair],
    before: Sequence[Stated],
    after: Sequence[Stated],
) -> Iterator[tuple[str, Pair]]:
    """Each of the `changed` pairs that is an echo, with the reason."""
    numbers = _new_numbers(pairs)
    told: dict[Hashable, str] = {}
    for old, new in changed:
        if old.line.text != _renumbered(old.line.text, numbers) == new.line.text:
            yield "A reference follows the new numbering", (old, new)
        elif _counts_entries(old, before) & _counts_entries(new, after):
            yield "The page's count of its own entries changed", (old, new)
        # Only in another form: two tables with the same row may well be for two products.
        elif (gist := _gist(old, new)) and told.setdefault(gist, new.line.form) != new.line.form:
            yield "The page shows the same change twice", (old, new)


def _new_numbers(pairs: Sequence[Pair]) -> dict[str, str]:
    headings = (pair for pair in pairs if pair[0].line.form == "heading")
    found = ([_HEADING_NUMBER.match(each.line.text) for each in pair] for pair in headings)
    return {was[0]: now[0] for was, now in found if was and now and was[0] != now[0]}


def _renumbered(text: str, numbers: Mapping[str, str]) -> str:
    return _REFERENCE.sub(lambda m: m[0].removesuffix(m[1]) + numbers.get(m[1], m[1]), text)


def _counts_entries(each: Stated, page: Sequence[Stated]) -> set[tuple[str, int]]:
    """The sorts of entry below a line such as "12 open roles" that number just so many."""
    said = _COUNTED.fullmatch(each.line.text)
    if not said or each.line.form != "prose" or each.fact.nature != "number":
        return set()
    section = each.line.section
    sorts = [
        (e.line.form, len(e.line.section))
        for e in page
        if e.line.form in ("heading", "item") and e.line.section[: len(section)] == section
    ]
    return {sort for sort in set(sorts) if sorts.count(sort) == int(said[1])}


def _gist(old: Stated, new: Stated) -> Hashable:
    """A plan's name and price stand on its card, and again in the table that compares plans."""
    if old.fact.nature == new.fact.nature == "heading":
        return normal(old.line.text), normal(new.line.text)
    was, now = old.fact, new.fact
    if new.line.form == "cell" and was.value == now.value and was.label != now.label:
        return normal(was.label), normal(now.label)
    if was.nature == now.nature == "price" and new.line.label and was.amount != now.amount:
        is_plain = normal(now.column) in ("", "price")
        return is_plain and (normal(now.label), now.currency, was.amount, now.amount)
    return None
