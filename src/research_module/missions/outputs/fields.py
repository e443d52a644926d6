"""The fields that a kind's file can put in a column."""

import re
from collections.abc import Callable

from research_module.contracts.mission import FactHistory
from research_module.missions.facts.fact import Fact
from research_module.missions.outputs.material import Known, Material
from research_module.missions.outputs.wording import word_count

# "Data engineer – Berlin", "Data engineer (Berlin)", "Data engineer, Berlin"
_TAIL = re.compile(r"(?: [-–—|·] |, )(?!.* [-–—|·] )(.+)$|\(([^()]+)\)$")
_PRICE_COLUMN = re.compile(r"^(?:unit |list )?(?:price|cost)$", re.IGNORECASE)
_MOST_OTHER_WORDS = 4


def is_prose(fact: Fact) -> bool:
    """Whether its line says much more than its name and its value."""
    if fact.column:
        return False
    rest = fact.quote.replace(fact.label, "", 1).replace(fact.value, "", 1)
    return word_count(rest) > _MOST_OTHER_WORDS


def name_of(fact: Fact) -> str:
    """A figure in prose would mislead under its heading alone, so it keeps its sentence."""
    if is_prose(fact):
        return fact.quote
    if not fact.column and fact.label not in fact.quote and fact.quote != fact.value:
        return f"{fact.label}: {fact.quote}"
    return fact.label if fact.label and _PRICE_COLUMN.search(fact.column) else fact.name


def field_of(material: Material, known: Known, names: str) -> str:
    """The first of the names, separated by `|`, that has a value."""
    own = {name.casefold(): value for name, value in known.fact.fields.items()}
    for name in names.casefold().split("|"):
        if value := own.get(name) or _general_field(material, known, name):
            return value
    return ""


def _general_field(material: Material, known: Known, name: str) -> str:
    fact = known.fact
    if name in _OF_HISTORY:
        return _OF_HISTORY[name](material.history(known))
    if name == "tail":
        return (found[1] or found[2]) if (found := _TAIL.search(fact.value)) else ""
    fields = {
        "subject": known.subject,
        "label": fact.label,
        "column": fact.column,
        "fact": name_of(fact),
        "title": fact.label if fact.label in fact.quote else fact.value,
        "value": fact.value,
        "quote": fact.quote,
        "section": "".join(fact.section[-1:]),
        "under": "".join([heading for heading in fact.section if heading != fact.label][-1:]),
        "date": str(fact.when or ""),
        "url": known.url,
    }
    return fields.get(name, "")


def _earlier(history: FactHistory) -> str:
    pairs = list(zip(history.readings, history.readings[1:], strict=False))
    return "; ".join(f"{old.value or 'absent'} until {new.seen}" for old, new in pairs[::-1][:4])


def _change(history: FactHistory) -> str:
    old, new = [None, *(reading.number for reading in history.readings)][-2:]
    if not old or new is None or old == new:
        return ""
    units = {re.sub(r"[\d.,\s]", "", reading.value) for reading in history.readings[-2:]}
    return f"{new / old - 1:+.0%}" if len(units) == 1 else ""


_OF_HISTORY: dict[str, Callable[[FactHistory], str]] = {
    "since": lambda history: str(history.readings[-1].seen),
    "history": _earlier,
    "change": _change,
}
