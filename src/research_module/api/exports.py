"""Writes a run's report somewhere else, in another format."""

import os
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from urllib.parse import quote, unquote_to_bytes

from research_module.api.stored import StoredRun
from research_module.contracts.errors import InputError
from research_module.engine.store import write_atomically, write_failure

SUFFIXES = {"html": ".html", "pdf": ".pdf", "docx": ".docx", "bibtex": ".bib", "csv": ".csv"}


@dataclass(frozen=True)
class Exported:
    path: Path
    warnings: list[str]


def export_run(root: Path, format: str, destination: Path | None = None) -> Exported:
    """By default the file goes into the run's `exports` folder."""
    from research_module.render.export import export_report

    if format not in SUFFIXES:
        raise InputError(f"There is no format {format!r}", f"Choose from {', '.join(SUFFIXES)}.")
    run = StoredRun(root)
    report = run.report()
    destination = destination or root / "exports" / f"report{SUFFIXES[format]}"
    check_destination(destination)
    warnings: list[str] = []
    _write(destination, export_report(report, format, run.texts(report.sources), warnings.append))
    return Exported(destination.absolute(), warnings)


def deliver_report(root: Path, destination: Path) -> list[str]:
    """In the format that the file's suffix names, else as Markdown. Returns any warnings."""
    formats = {suffix: format for format, suffix in SUFFIXES.items()}
    if format := formats.get(destination.suffix.lower()):
        return export_run(root, format, destination).warnings
    from research_module.render.markdown import render_markdown

    locate = partial(_link_from, destination.absolute().parent.resolve(), root)
    _write(destination, render_markdown(StoredRun(root).report(), locate).encode())
    return []


def _link_from(folder: Path, root: Path, link: str) -> str:
    path, mark, fragment = link.partition("#")
    relative = os.path.relpath(root / os.fsdecode(unquote_to_bytes(path)), folder)
    return quote(os.fsencode(relative)) + mark + fragment


def check_destination(destination: Path) -> None:
    if destination.is_dir():
        raise InputError(f"--output {destination} is a folder", "Name a file.")
    existing = next(
        path for path in (destination, *destination.absolute().parents) if path.exists()
    )
    if not os.access(existing, os.W_OK) or not (existing is destination or existing.is_dir()):
        raise InputError(f"--output {destination} cannot be written")


def _write(destination: Path, data: bytes) -> None:
    if destination.exists() and (destination.is_symlink() or not destination.is_file()):
        try:  # a rename would replace the link, pipe or device itself
            destination.write_bytes(data)
        except OSError as error:
            raise write_failure(destination, error) from None
    else:
        write_atomically(destination, data)
