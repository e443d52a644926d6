"""Reads JSON and JSON Lines: records become tables, and other values labelled paragraphs."""

import json
import re
from collections.abc import Iterator, Sequence

from research_module.contracts.document import Document
from research_module.sources.read.builder import DocumentBuilder
from research_module.sources.read.limits import MAX_NESTING, too_deep
from research_module.sources.read.sniff import damaged

# Numbers stay as they were written.
type Value = str | bool | list[Value] | dict[str, Value] | None

_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False)
_SPACE = re.compile(r"[\s\ufeff]*")
_COMMENT_OR_LAST_COMMA = re.compile(
    r'("(?:[^"\\]|\\.)*+"?|/\*(?:[^*]|\*(?!/))*+\Z)|//[^\n]*|/\*.*?\*/|,(?=\s*[\]}])', re.DOTALL
)
_LONGEST_CELL = 300
_MOST_COLUMNS = 50


def read_json(text: str) -> Document:
    values = _parse(text)
    builder = DocumentBuilder()
    _write(values[0] if len(values) == 1 else values, (), builder)
    return builder.build()


def _parse(text: str) -> list[Value]:
    try:
        return list(_values(text))
    except json.JSONDecodeError as error:
        try:
            return list(_values(_COMMENT_OR_LAST_COMMA.sub(r"\1", text)))
        except json.JSONDecodeError:
            raise damaged(f"it is not valid JSON at line {error.lineno} ({error.msg})") from error


def _values(text: str) -> Iterator[Value]:
    at = 0
    while (space := _SPACE.match(text, at)) and space.end() < len(text):
        value, at = _DECODER.raw_decode(text, space.end())
        yield value


def _write(value: Value, path: tuple[str, ...], builder: DocumentBuilder) -> None:
    if len(path) > MAX_NESTING:
        raise too_deep()
    if isinstance(value, dict):
        _write_object(value, path, builder)
    elif not isinstance(value, list):
        builder.add("paragraph", _scalar(value))
    elif columns := _columns(value):
        builder.add_row(columns, header=True)
        for record in (item for item in value if isinstance(item, dict)):
            builder.add_row([_scalar(record.get(column)) for column in columns])
    else:
        for item in value:
            if _is_flat(item):
                builder.add("list_item", _scalar(item), level=1)
            else:
                _write(item, (*path, ""), builder)


def _write_object(value: dict[str, Value], path: tuple[str, ...], builder: DocumentBuilder) -> None:
    """Plain fields come first, so that none falls under a nested one's heading."""
    rank = sum(map(bool, path)) + 1
    title = next((key for key in ("title", "name") if isinstance(value.get(key), str)), None)
    if title:
        builder.add("heading", _scalar(value[title]), level=rank)
    for key, item in value.items():
        if key != title and _is_flat(item) and (text := _scalar(item)):
            first, *rest = re.split(r"\n\s*\n", text)
            for paragraph in (first if len(text) > _LONGEST_CELL else f"{key}: {first}", *rest):
                builder.add("paragraph", paragraph)
    for key, item in value.items():
        if item and not _is_flat(item):
            builder.add("heading", key, level=rank + bool(title))
            _write(item, (*path, *([title] if title else []), key), builder)


def _columns(items: Sequence[Value]) -> list[str]:
    """The keys of a list of short, flat records; nothing for any other list."""
    records = [item for item in items if isinstance(item, dict)]
    if len(records) < max(len(items), 2):
        return []
    values = (value for record in records for value in record.values())
    if not all(_is_flat(value) and len(_scalar(value)) <= _LONGEST_CELL for value in values):
        return []
    columns = list(dict.fromkeys(key for record in records for key in record))
    return columns if 1 < len(columns) <= _MOST_COLUMNS else []


def _is_flat(value: Value) -> bool:
    if isinstance(value, list):
        return all(isinstance(item, str) and len(item) < 40 for item in value)
    return not isinstance(value, dict)


def _scalar(value: Value) -> str:
    if isinstance(value, list):
        return ", ".join(map(_scalar, value))
    if isinstance(value, bool):
        return json.dumps(value)
    return value if isinstance(value, str) else ""
