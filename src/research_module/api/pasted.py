"""Gives a report that arrived as text the folder that an audit needs."""

import secrets
from collections.abc import Sequence
from pathlib import Path

from research_module.api.limits import Limits
from research_module.api.paths import portable, require_writable_workspace
from research_module.contracts.errors import InputError
from research_module.engine.store import write_atomically
from research_module.sources.library.extract import read_bytes


def keep_text(text: str, files: Sequence[str], limits: Limits) -> Path:
    """Each of `files` is copied beside the text, under the relative path that the text cites."""
    if not text.strip():
        raise InputError("The text is empty", "Give Markdown with a link after each statement.")
    copies = {name: _content_of(name, limits) for name in files}
    workspace = limits.setup.config.workspace
    require_writable_workspace(workspace)
    folder = workspace / f".text-{secrets.token_hex(8)}"
    report = folder / "pasted-text.md"
    for name, data in copies.items():
        write_atomically(folder / name, data)
    write_atomically(report, portable(text).encode("utf-8"))
    return report


def _content_of(name: str, limits: Limits) -> bytes:
    path = limits.path(name)
    if Path(name).is_absolute() or ".." in Path(name).parts or not path.is_file():
        raise InputError(f"{name} is not the relative path of a file", "Cite it like docs/a.md.")
    return read_bytes(path)
