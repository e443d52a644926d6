"""Finds the function that answers a prompt, by the title of the schema it asks for.

A module of `tests.stand_in.answers` registers one like this, using only the standard library:

    @answers("Picks")
    def pick(prompt):
        return {"numbers": [source.n for source in prompt.best_sources(prompt.task)]}
"""

import importlib
import pkgutil
import re
from dataclasses import dataclass
from functools import cache, cached_property

from tests.stand_in import answers as answer_modules
from tests.stand_in.words import overlap, sentences

_FENCED = re.compile(r'<source((?: [\w-]+="[^"]*")*)>\n(.*?)\n</source>', re.DOTALL)
_ATTRIBUTE = re.compile(r'([\w-]+)="([^"]*)"')
SCHEMA_LEAD_IN = "Reply with one JSON object of this schema:\n"

_registered = {}


@dataclass(frozen=True)
class Fenced:
    """One `<source …>` item. `item["title"]` is an attribute, or "" when it is absent."""

    text: str
    attributes: dict[str, str]

    def __getitem__(self, name):
        return self.attributes.get(name, "")

    @property
    def n(self):
        return int(self.attributes["n"])


@dataclass(frozen=True)
class Prompt:
    system: str
    user: str
    schema: dict
    model: str = ""
    lying: bool = False  # invent facts, alter numbers and cite what was never read

    @cached_property
    def sources(self):
        return [
            Fenced(text, dict(_ATTRIBUTE.findall(attributes)))
            for attributes, text in _FENCED.findall(self.user)
        ]

    @cached_property
    def task(self):
        """The user's message without its fenced items and its schema."""
        return _FENCED.sub("", self.user).split(SCHEMA_LEAD_IN)[0].strip()

    def sources_with(self, name, value=None):
        """The items that have this attribute, or that have it with this value."""
        return [
            source
            for source in self.sources
            if name in source.attributes and (value is None or source[name] == str(value))
        ]

    def best_sources(self, question, limit=5):
        """The items that share words with `question`, those that share most first."""
        ranked = sorted(self.sources, key=lambda source: -overlap(question, source.text))
        return [source for source in ranked[:limit] if overlap(question, source.text)]

    def line(self, label):
        """What follows `label:` on the first line outside the fences that starts with it."""
        pattern = rf"^[-*# ]*{re.escape(label)}\**:\**[ \t]*(.*)$"
        found = re.search(pattern, f"{self.task}\n{self.system}", re.MULTILINE | re.IGNORECASE)
        return found[1].strip() if found else ""


def answers(title):
    """Registers a function from a `Prompt` to the reply: JSON data, or a string sent as it is."""

    def register(function):
        if _registered.setdefault(title, function) is not function:
            raise ValueError(f"two functions answer the schema {title}")
        return function

    return register


def answer(prompt):
    _import_answers()
    function = _registered.get(prompt.schema.get("title"))
    return function(prompt) if function else _any_value(prompt.schema, prompt)


@cache
def _import_answers():
    for module in pkgutil.iter_modules(answer_modules.__path__):
        importlib.import_module(f"{answer_modules.__name__}.{module.name}")


def _any_value(schema, prompt):
    if "$ref" in schema:
        return _any_value(prompt.schema["$defs"][schema["$ref"].rpartition("/")[2]], prompt)
    if "anyOf" in schema:
        return _any_value(schema["anyOf"][0], prompt)
    if "const" in schema:
        return schema["const"]
    if "enum" in schema:
        return schema["enum"][0]
    match schema.get("type"):
        case "object":
            properties = schema.get("properties", {})
            return {name: _any_value(part, prompt) for name, part in properties.items()}
        case "array":
            return [_any_value(schema["items"], prompt)] * max(1, schema.get("minItems", 1))
        case "integer" | "number":
            return min(max(1, schema.get("minimum", 1)), schema.get("maximum", float("inf")))
        case "boolean":
            return True
        case "null":
            return None
    text = prompt.sources[0].text if prompt.sources else prompt.task
    return [*sentences(text), "Nothing to add."][0][: schema.get("maxLength", 300)]
