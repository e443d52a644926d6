"""Errors are worded for the command line. A server's caller sent fields, not flags."""

import re

from research_module.api.inputs import field_names

_COMMAND_OR_FLAG = re.compile(r": research [a-z].*|(?<!\S)--(?P<flag>[a-z-]+)")
_HELP_HINT = re.compile(r" See: research [a-z ]+ --help$")


def without_flags(message: str) -> str:
    """A command that the message suggests keeps its flags."""
    fields = field_names() | {"watch": "watch"}

    def renamed(found: re.Match[str]) -> str:
        field = fields.get((found["flag"] or "").replace("-", "_"))
        return f"`{field}`" if field else found[0]

    return _COMMAND_OR_FLAG.sub(renamed, _HELP_HINT.sub("", message))
