"""Prompts live as Markdown files beside the code that uses them."""

from functools import cache
from pathlib import Path
from string import Template


def load_prompt(beside: str, name: str, /, **values: str | int) -> str:
    """`prompts/NAME.md` next to the file `beside`, with each `$value` filled in."""
    return _template(Path(beside).parent / "prompts" / f"{name}.md").substitute(values).strip()


@cache
def _template(path: Path) -> Template:
    return Template(path.read_text(encoding="utf-8"))
