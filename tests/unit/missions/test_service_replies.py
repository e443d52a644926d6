"""Whatever a service puts in its fields, its entries can be stored and quoted."""

import json
import random

import pytest

from research_module.contracts.errors import UnreadableError
from research_module.missions.packs.content import listing
from research_module.missions.packs.services import SERVICES

VALUES = {
    "string": ["", "a\nb", "2024-13-45", "2024-01-01T00:00Z", "\ud800", "http://[", "<!--", "\0"],
    "integer": [0, -1, 10**30],
    "number": [0, 9.9e12, float("nan")],
    "boolean": [True, False],
    "null": [None],
}


def fitting(schema, named, chance):
    if "$ref" in schema:
        return fitting(named[schema["$ref"].rpartition("/")[2]], named, chance)
    if "anyOf" in schema:
        return fitting(chance.choice(schema["anyOf"]), named, chance)
    if schema["type"] == "object":
        return {name: fitting(s, named, chance) for name, s in schema["properties"].items()}
    if schema["type"] == "array":
        return [fitting(schema["items"], named, chance) for _ in range(chance.randint(1, 2))]
    return chance.choice(VALUES[schema["type"]])


@pytest.mark.parametrize("service", SERVICES.values(), ids=SERVICES)
def test_odd_values_give_sound_items(service):
    schema, chance, items = service.reply.model_json_schema(), random.Random(0), 0
    for _ in range(40):
        try:
            reply = service.read(json.dumps(fitting(schema, schema["$defs"], chance)).encode())
        except UnreadableError:
            continue
        content = listing(service.pack, service.kind, reply.entries(), rolling=True)
        for item in content.items:
            assert content.document.text[item.start : item.end].startswith(item.title)
            items += bool(item.model_dump_json())
    assert items
