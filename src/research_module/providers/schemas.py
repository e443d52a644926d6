"""The subset of JSON Schema that every vendor's structured output accepts.

What is left out still holds: the prompt carries the whole schema, and the reply is validated.
"""

from pydantic import JsonValue

from research_module.providers.tree import Body

_KEPT = ("type", "title", "description", "enum")


def strict_schema(schema: Body) -> Body:
    """Every object is closed and requires all its properties; bounds and formats are dropped."""
    if "$ref" in schema:
        return {"$ref": schema["$ref"]}
    strict = {key: schema[key] for key in _KEPT if key in schema}
    if "const" in schema:
        strict["enum"] = [schema["const"]]
    if isinstance(choices := schema.get("anyOf") or schema.get("oneOf"), list):
        strict["anyOf"] = [_part(choice) for choice in choices]
    if "items" in schema:
        strict["items"] = _part(schema["items"])
    if schema.get("type") == "object":
        properties = _named_parts(schema.get("properties"))
        required: list[JsonValue] = list(properties)
        strict |= {"properties": properties, "required": required, "additionalProperties": False}
    if "$defs" in schema:
        strict["$defs"] = _named_parts(schema["$defs"])
    return strict


def _part(part: JsonValue) -> JsonValue:
    return strict_schema(part) if isinstance(part, dict) else part


def _named_parts(parts: JsonValue) -> Body:
    return {name: _part(part) for name, part in parts.items()} if isinstance(parts, dict) else {}
