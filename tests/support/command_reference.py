"""Run as a module, it writes docs/commands.md from the real help."""

from pathlib import Path

import typer

from research_module.cli.main import app

PAGE = Path(__file__).parents[2] / "docs/commands.md"
_INTRODUCTION = """# Command reference

This page is generated from `--help`. `RUN` is an id, a unique prefix, a folder or `latest`, \
which is the default. Progress goes to stderr. With no terminal, or with `--yes`, nothing prompts.
"""


def contexts(command=None, name="research", parent=None):
    """Of every command and group, depth first."""
    command = command or typer.main.get_command(app)
    context = command.context_class(command, info_name=name, parent=parent, terminal_width=100)
    yield context
    for child_name, child in getattr(command, "commands", {}).items():
        yield from contexts(child, child_name, context)


def render():
    sections = [
        f"## {context.command_path}\n\n```text\n{context.get_help()}\n```\n"
        for context in contexts()
        if not hasattr(context.command, "commands")
    ]
    return "\n".join([_INTRODUCTION, *sections])


if __name__ == "__main__":
    PAGE.write_text(render(), encoding="utf-8")
