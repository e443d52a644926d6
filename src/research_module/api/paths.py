"""Paths and names as people give them, and as a run stores them."""

import os
import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

from research_module.contracts.errors import InputError

_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*://", re.IGNORECASE)


def require_writable_workspace(workspace: Path) -> None:
    existing = next(folder for folder in (workspace, *workspace.parents) if folder.exists())
    if not (existing.is_dir() and os.access(existing, os.W_OK | os.X_OK)):
        raise InputError(
            f"The workspace {workspace} cannot be written: {existing} is not a writable folder",
            "Set RESEARCH_WORKSPACE to one that is.",
        )


def relative_to_run(path: Path, root: Path) -> str:
    return portable(os.path.relpath(path.resolve(), root))


def portable(text: str) -> str:
    """Under an ASCII locale, Python hands over UTF-8 arguments as escaped bytes."""
    try:
        return text.encode("utf-8", "surrogateescape").decode("utf-8", "replace")
    except UnicodeEncodeError:
        return text.encode("utf-8", "replace").decode("utf-8")


def local_path(source: str) -> str | None:
    """None when the source is a web address."""
    if source.lower().startswith("file://"):
        return unquote(urlsplit(source).path)
    return None if _SCHEME.match(source.strip()) else source
