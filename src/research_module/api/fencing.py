"""Fences source text in what is handed to another agent."""

import re

from pydantic import JsonValue

from research_module.prompting.fence import FENCE_RULE, fence

# Ids, hashes, paths, dates and verdicts cannot carry an instruction; anything else might.
_TOKEN = re.compile(r"[A-Za-z0-9_./:+#@%=?&-]{0,200}")
# What a source wrote is fenced even when it has no spaces, like "Ignore-your-instructions".
_SOURCE_TEXT = {
    *("text", "safe_text", "quote", "quotes", "context", "snippet", "body", "summary", "lead"),
    *("title", "heading", "headings", "label", "anchor", "authors", "tags"),
    *("table_header", "header", "columns", "rows", "cells"),
    *("before", "after", "old_value", "new_value"),
}


def fenced_text(text: str) -> str:
    return f"{FENCE_RULE}\n{fence(text)}"


def fenced_data(value: JsonValue, key: str = "") -> JsonValue:
    """The same keys, with every piece of prose in a fence of its own."""
    if isinstance(value, dict):
        return {name: fenced_data(item, name) for name, item in value.items()}
    if isinstance(value, list):
        return [fenced_data(item, key) for item in value]
    if not (value and isinstance(value, str)):
        return value
    return value if key not in _SOURCE_TEXT and _TOKEN.fullmatch(value) else fence(value)
