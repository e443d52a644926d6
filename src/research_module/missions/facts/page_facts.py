"""Gives each line of a page its name, nature and key."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from research_module.contracts.base import content_id
from research_module.contracts.document import Document
from research_module.missions.facts.fact import Fact, Nature
from research_module.missions.facts.figures import PRICE_NAME, Measure, measure
from research_module.missions.facts.lines import Form, Line, is_bare_price, is_name, lines_of
from research_module.missions.facts.roles import places_of_roles
from research_module.missions.facts.wording import normal, skeleton
from research_module.text.terms import function_words

_PLAIN_NATURES: dict[Form, Nature] = {
    "heading": "heading",
    "column": "heading",
    "prose": "clause",
    "code": "clause",
    "item": "item",
    "cell": "row",
}
_VERSION = re.compile(
    r"(?i)(?<![\w.])(?:v\d+(?:\.\d+)*|\d+\.\d+\.\d+)(?!\w)|\b(?:version|release) \d"
    r"|^\W*\d+\.\d+\W*(?:$|\d{4})"
)
_BEFORE_PRICE = re.compile(
    r"(?i)(?:\s+(?:plan|tier|costs?|is|are|now|only|just|starts?|starting|priced|at|from|for)\b"
    r"|[\s:(=|–—-])+$"
)
_NAMED_PLAN = re.compile(r"\b(?!The\b|Our\b|This\b|Each\b)([A-Z]\w*(?: [A-Z]\w*)?) (?:plan|tier)\b")


@dataclass(frozen=True, eq=False)
class Stated:
    """A fact, with how and where the page states it."""

    fact: Fact
    line: Line
    index: int

    @property
    def release(self) -> str:
        """The heading of the release that it belongs to, if any."""
        return normal(next(filter(is_release, self.line.path), ""))


def read_facts(document: Document) -> list[Stated]:
    stated: list[Stated] = []
    counts = Counter[str]()
    lines = _name_cards(lines_of(document))
    places = places_of_roles(lines)
    for n, line in enumerate(lines):
        found = measure(line.text, f"{line.label} {line.column}" if line.form == "cell" else "")
        if found.nature == "price" and line.form != "cell" and not is_bare_price(line.text):
            line = replace(line, label=_priced_thing(line.text, found))
        key = content_id("f", *map(normal, line.section), *identity(line))
        counts[key] += 1
        key += f"-{counts[key]}" if counts[key] > 1 else ""
        fact = _fact(document, line, found, key)
        if n in places:
            fact = fact.model_copy(update={"nature": "job", "fields": {"location": places[n]}})
        stated.append(Stated(fact, line, n))
    return stated


def identity(line: Line) -> tuple[str, ...]:
    """What stays the same within a section while a line's figures change."""
    if line.form == "cell":
        return ("cell", *sorted([normal(line.label), normal(line.column)]))
    if line.form == "heading":
        return ("heading", normal(line.text))
    return (normal(line.label), normal(line.column), skeleton(line.text))


@lru_cache(maxsize=4096)
def is_release(heading: str) -> bool:
    return bool(_VERSION.search(heading)) or measure(heading).nature == "date"


def _fact(document: Document, line: Line, found: Measure, key: str) -> Fact:
    nature = found.nature or _PLAIN_NATURES[line.form]
    is_heading = line.form == "heading"
    if line.form == "code" or (line.form in ("heading", "column") and nature != "price"):
        nature = "release" if is_heading and is_release(line.text) else _PLAIN_NATURES[line.form]
        found = Measure(when=found.when)
    above = line.text if is_heading else "".join(line.section[-1:])
    is_cut = nature == "price" and line.form != "cell"
    return Fact(
        key=key,
        nature=nature,
        label=line.label or line.opening or above,
        value=line.text[found.start : found.end] if is_cut else line.text,
        column=line.column,
        section=list(line.section),
        quote=document.text[line.start : line.end],
        start=line.start,
        end=line.end,
        amount=found.amount,
        currency=found.currency,
        unit=found.unit,
        when=found.when,
    )


def _priced_thing(text: str, price: Measure) -> str:
    name = re.sub(r"^(?:[Tt]he|Our) ", "", _BEFORE_PRICE.sub("", text[: price.start][-100:]))
    if plan := _NAMED_PLAN.search(text):
        return plan[1]
    opening = normal(name).partition(" ")[0]
    is_phrase = "," in name or opening in function_words("en") or PRICE_NAME.fullmatch(name)
    # A single capital is a name, as in "A100" and "plan A".
    return name if is_name(name) and (len(opening) == 1 or not is_phrase) else ""


def _name_cards(lines: Sequence[Line]) -> list[Line]:
    """A bare price belongs to its card's heading or, without one, to the short line above it."""
    bare = {n for n, line in enumerate(lines) if line.form != "cell" and is_bare_price(line.text)}
    per_section = Counter(lines[n].section for n in bare)
    named = list(lines)
    for n in sorted(bare):
        line = lines[n]
        above = (
            named[n - 1].column or named[n - 1].label if n - 1 in bare else _name_above(lines, n)
        )
        is_headed = len(per_section) > 1 or (per_section[line.section] == 1 and line.section[1:])
        if line.section and is_headed:
            label, several = line.section[-1], per_section[line.section] > 1
            named[n] = replace(line, label=label, column=above * (several and above != label))
        else:
            named[n] = replace(line, label=above)
    return named


def _name_above(lines: Sequence[Line], at: int) -> str:
    """The shortest of the plain lines just above, since a tagline is longer than a name."""
    names: list[str] = []
    for line in reversed(lines[max(at - 2, 0) : at]):
        if line.form != lines[at].form or is_bare_price(line.text):
            break
        if is_name(line.text) and not re.search(r"\d", line.text[:1]):
            names.append(line.text.rstrip(":"))
    return min(names, key=lambda name: len(name.split()), default="")
