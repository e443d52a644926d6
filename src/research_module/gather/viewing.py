"""Pieces of the Markdown views that phases leave for people."""

from collections.abc import Iterable

from research_module.render.markdown_text import escape


def section(heading: str, items: Iterable[str]) -> str:
    """A list under a heading, or nothing when there are no items."""
    listed = "\n".join(f"- {escape(item)}" for item in items)
    return listed and f"## {heading}\n\n{listed}"


def page(*parts: str) -> str:
    return "\n\n".join(filter(None, parts)) + "\n"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
