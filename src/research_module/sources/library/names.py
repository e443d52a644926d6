"""Names for files that people can read and JSON can hold."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path


def storable(path: str) -> str:
    r"""Writes bytes that are not UTF-8 as `\xNN`, whatever the locale."""
    return os.fsencode(path).decode("utf-8", "backslashreplace")


def locate(stored: str, run_root: Path) -> Path:
    literal = stored.encode("utf-8")
    raw = re.sub(rb"\\x([89a-f][0-9a-f])", lambda byte: bytes([int(byte[1], 16)]), literal)
    root = run_root.resolve()
    paths = [Path(os.path.normpath(root / os.fsdecode(form))) for form in (literal, raw)]
    return next(filter(os.path.lexists, paths), paths[0])


def labels_for(paths: Sequence[Path]) -> dict[Path, str]:
    """Each distinct path, made absolute, with as few of its last parts as tell it apart."""
    distinct: dict[str, Path] = {}
    for path in paths:
        absolute = Path(os.path.realpath(path.parent), path.name)
        real = os.path.realpath(path)
        distinct.setdefault(real, Path(real) if path.name == ".." else absolute)
    lengths = dict.fromkeys(sorted(distinct.values()), 1)
    while True:
        labels = {path: "/".join(path.parts[1:][-length:]) for path, length in lengths.items()}
        clashing = [p for p in _clashing(labels) if lengths[p] < len(p.parts) - 1]
        if not clashing:
            return {path: storable(_within_named(path, labels)) for path in labels}
        for path in clashing:
            lengths[path] += 1


def _clashing(labels: dict[Path, str]) -> list[Path]:
    """Paths whose label is another's, or could also name a file below another."""
    counts = Counter(labels.values())
    folders = {str(parent) for label in counts for parent in Path(label).parents}
    return [path for path, label in labels.items() if counts[label] > 1 or label in folders]


def _within_named(path: Path, labels: dict[Path, str]) -> str:
    outer = next((parent for parent in reversed(path.parents) if parent in labels), None)
    return f"{labels[outer]}/{path.relative_to(outer).as_posix()}" if outer else labels[path]
