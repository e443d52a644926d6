"""Fences source text in what is handed to another agent."""

import re

from pydantic import JsonValue

from research_module.prompting.fence import FENCE_RULE, fence

# Ids, hashes, paths, dates and verdicts cannot carry an instruction; anything else might.
_TOKEN = re.compile(r"[A-Za-z0-9_./:+#@%=?&-]{0,200}")


def fenced_text(text: str) -> str:
    return f"{FENCE_RULE}\n{fence(text)}"


def fenced_data(value: JsonValue) -> JsonValue:
    """The same keys, with every piece of prose in a fence of its own."""
    if isinstance(value, dict):
        return {key: fenced_data(item) for key, item in value.items()}
    if isinstance(value, list):
        return [fenced_data(item) for item in value]
    return fence(value) if isinstance(value, str) and not _TOKEN.fullmatch(value) else value
