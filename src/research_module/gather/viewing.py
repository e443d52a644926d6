"""Pieces of the Markdown views that phases leave for people."""

import re
from collections.abc import Collection, Iterable
from pathlib import Path

from research_module.render.markdown_text import escape

_NUMBERED = re.compile(r"(?:round\d+-|test-)?\d+")


def section(heading: str, items: Iterable[str]) -> str:
    """A list under a heading, or nothing when there are no items."""
    listed = "\n".join(f"- {escape(item)}" for item in items)
    return listed and f"## {heading}\n\n{listed}"


def page(*parts: str) -> str:
    return "\n\n".join(filter(None, parts)) + "\n"


def remove_other_views(root: Path, folder: str, current: Collection[str]) -> None:
    """After an edit, a plan may have fewer tasks than the one whose views lie in `folder`."""
    for path in (root / folder).glob("*.md"):
        if path.stem not in current and _NUMBERED.fullmatch(path.stem):
            path.unlink(missing_ok=True)
