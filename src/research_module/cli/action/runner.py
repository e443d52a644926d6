"""Talks to the Actions runner. No text passed here can become an output or a command of its own."""

import os
import secrets
from collections.abc import Generator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from research_module.render.plain import one_line

_SUMMARY_BYTES = 1_000_000  # GitHub drops the whole of a summary over 1 MiB


def set_outputs(outputs: Mapping[str, object]) -> None:
    values = {name: "" if value is None else str(value) for name, value in outputs.items()}
    _append("GITHUB_OUTPUT", "".join(f"{name}={one_line(v)}\n" for name, v in values.items()))


def add_summary(markdown: str) -> None:
    data = markdown.encode("utf-8", "replace")
    if len(data) > _SUMMARY_BYTES:
        markdown = data[:_SUMMARY_BYTES].decode("utf-8", "ignore") + "\n\n(Cut short.)"
    _append("GITHUB_STEP_SUMMARY", markdown + "\n")


def annotate(level: Literal["warning", "error"], message: str) -> None:
    print(f"::{level}::{one_line(message).replace('%', '%25')}", flush=True)


@contextmanager
def commands_ignored() -> Generator[None]:
    """Progress quotes sources, and the runner obeys any log line that looks like a command."""
    token = secrets.token_hex(16)
    os.dup2(1, 2)  # two pipes would not keep their order
    print(f"::stop-commands::{token}", flush=True)
    try:
        yield
    finally:
        print(f"\n::{token}::", flush=True)


def _append(variable: str, text: str) -> None:
    with Path(os.environ[variable]).open("a", encoding="utf-8", errors="replace") as file:
        file.write(text)
