"""The YAML block that opens a note. Values are read as text, so `title: No` stays a title."""

import re
from collections.abc import Mapping
from datetime import date
from typing import cast

import yaml

type Fields = dict[str, list[str]]  # a single value is a list of one
type Value = str | bool | date | list[str] | None

_OPENING = re.compile(r"---[ \t]*\r?\n")
_CLOSING = re.compile(r"^(?:---|\.\.\.)[ \t]*(?:\r?\n|\Z)", re.MULTILINE)
_FIELD_START = re.compile(r"\s*[\w-]+:")
_EMPTY = ("", "~", "null")
# The C parser is ten times as fast, but deep enough nesting overflows its stack.
_LONGEST_FOR_C = 3000
_FAST_LOADER: type[yaml.BaseLoader] = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


class BrokenFrontMatter(ValueError):
    pass


def split(text: str) -> tuple[str, str]:
    """The YAML between its marks, and the body."""
    span = _span(text)
    return (text[span[0] : span[1]], text[span[2] :]) if span else ("", text)


def read_fields(text: str) -> Fields:
    header, opening = split(text)[0], _OPENING.match(text)
    if not header and opening and _FIELD_START.match(text, opening.end()):
        raise BrokenFrontMatter("it has no closing ---")
    try:
        loader = _FAST_LOADER if len(header) <= _LONGEST_FOR_C else yaml.BaseLoader
        data: object = yaml.load(header, loader) or {}
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        raise BrokenFrontMatter(_cause(error)) from None
    if not isinstance(data, dict):
        raise BrokenFrontMatter("it is not a list of `name: value` lines")
    return {key.lower(): _texts(value) for key, value in cast(dict[str, object], data).items()}


def with_fields(text: str, values: Mapping[str, Value]) -> str:
    """Sets these fields and keeps every other line as it is. An empty value removes its field."""
    newline = "\r\n" if text.partition("\n")[0].endswith("\r") else "\n"
    if (span := _span(text)) is None:
        return with_fields(f"---{newline}---{newline}{text}", values)
    header = text[span[0] : span[1]]
    for name, value in values.items():
        lines = _dumped(name, value).replace("\n", newline)
        old = re.search(rf"(?mi)^{name}[ \t]*:.*\n(?:[ \t-].*\n)*", header)
        header = header[: old.start()] + lines + header[old.end() :] if old else header + lines
    return text[: span[0]] + header + text[span[1] :]


def _span(text: str) -> tuple[int, int, int] | None:
    opening = _OPENING.match(text)
    closing = opening and _CLOSING.search(text, opening.end())
    return (opening.end(), closing.start(), closing.end()) if opening and closing else None


def _dumped(name: str, value: Value) -> str:
    return yaml.safe_dump({name: value}, allow_unicode=True, width=1 << 30) if value else ""


def _texts(value: object) -> list[str]:
    items = cast(list[object], value) if isinstance(value, list) else [value]
    texts = (item.encode(errors="replace").decode() for item in items if isinstance(item, str))
    return [text for text in map(str.strip, texts) if text not in _EMPTY]


def _cause(error: Exception) -> str:
    if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark:
        return f"{error.problem}, line {error.problem_mark.line + 2}"
    return "it is not valid YAML"
