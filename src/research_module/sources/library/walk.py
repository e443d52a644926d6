"""Finds the files at and below the paths that the user named."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from pathspec import GitIgnoreSpec

from research_module.contracts.errors import InputError
from research_module.contracts.library import UnreadableFile
from research_module.sources.library.extract import cause_of
from research_module.sources.library.names import labels_for, storable
from research_module.sources.read.encoding import decode_text

NOT_DOCUMENTS = "not documents"

_IGNORE_FILES = (".gitignore", ".ignore")
_OTHER_SUFFIXES = frozenset(
    """
    png jpg jpeg gif webp bmp ico icns tif tiff heic avif svg eps psd ai
    mp3 mp4 m4a wav flac ogg mov avi mkv webm woff woff2 ttf otf eot
    zip gz tgz bz2 xz zst 7z rar tar jar whl deb rpm dmg iso
    pyc pyo so o a dll dylib exe class wasm bin db sqlite parquet npy pkl onnx safetensors
    css scss less js mjs cjs jsx ts tsx map lock pem key
    py pyi c h cc cpp hpp rs go java kt cs rb php swift sh bat ps1
    """.split()  # noqa: SIM905
)

type _Rules = tuple[tuple[str, GitIgnoreSpec], ...]  # each with the folder that it governs


@dataclass(frozen=True)
class Found:
    path: str
    name: str
    named: bool


@dataclass
class Findings:
    files: list[Found] = field(default_factory=list[Found])
    unreadable: list[UnreadableFile] = field(default_factory=list[UnreadableFile])
    skipped: Counter[str] = field(default_factory=Counter[str])


def find_files(paths: Sequence[Path], *, excluded: Sequence[Path]) -> Findings:
    """`excluded` are the product's own folders, which are read only when named."""
    for path in paths:
        if not os.path.lexists(path):
            raise InputError(f"{storable(str(path))} does not exist", "Check the path.")
    labels = labels_for(paths)
    walk = _Walk({os.path.realpath(path) for path in excluded}, set(map(os.path.realpath, labels)))
    for root, label in labels.items():
        walk.named(root, label)
    walk.findings.files.sort(key=lambda found: found.name)
    return walk.findings


class _Walk:
    def __init__(self, excluded: set[str], named: set[str]) -> None:
        self.findings = Findings()
        self._excluded = excluded
        # Real paths, so that neither a link nor a second mention reads anything twice.
        self._seen = named

    def named(self, path: Path, label: str) -> None:
        if not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on a permission error)
            self.findings.files.append(Found(str(path), label, named=True))
            return
        folders: list[tuple[str, str, _Rules]] = [(os.path.realpath(path), label, ())]
        links: list[tuple[os.DirEntry[str], str, _Rules]] = []
        # Links come last, so that a file goes by its own name where it has one.
        while folders or links:
            if not folders:
                folders += self._visit(*links.pop(0))
                continue
            folder, name, rules = folders.pop()
            entries = self._entries(folder, name)
            rules += _rules_in(folder, entries)
            for entry in entries:
                below = (entry, f"{name}/{storable(entry.name)}", rules)
                if entry.is_symlink():
                    links.append(below)
                else:
                    folders += self._visit(*below)

    def _entries(self, folder: str, name: str) -> list[os.DirEntry[str]]:
        try:
            with os.scandir(folder) as entries:
                return sorted(entries, key=lambda entry: entry.name)
        except OSError as error:
            self.findings.unreadable.append(UnreadableFile(name=name, cause=cause_of(error)))
            return []

    def _visit(
        self, entry: os.DirEntry[str], name: str, rules: _Rules
    ) -> list[tuple[str, str, _Rules]]:
        """Records a file, or returns the folder that is still to be walked."""
        try:
            is_folder, is_file = entry.is_dir(), entry.is_file()
        except OSError:
            is_folder = is_file = False
        real = os.path.realpath(entry.path) if entry.is_symlink() else entry.path
        if real in self._seen:
            return []
        if reason := self._reason_to_skip(entry, real, rules, is_folder=is_folder):
            self.findings.skipped[reason] += 1
        elif is_folder:
            self._seen.add(real)
            return [(real, name, rules)]
        elif is_file or (entry.is_symlink() and not os.path.lexists(real)):
            self._seen.add(real)
            self.findings.files.append(Found(entry.path, name, named=False))
        else:
            self.findings.skipped[NOT_DOCUMENTS] += 1
        return []

    def _reason_to_skip(
        self, entry: os.DirEntry[str], real: str, rules: _Rules, *, is_folder: bool
    ) -> str | None:
        if real in self._excluded:
            return "workspace"
        # Office keeps a hidden `~$` file beside each open document.
        if entry.name.startswith((".", "~$")):
            return "hidden"
        if _is_ignored(entry.path + "/" * is_folder, rules):
            return "ignored"
        _, dot, suffix = entry.name.lower().rpartition(".")
        return NOT_DOCUMENTS if dot and not is_folder and suffix in _OTHER_SUFFIXES else None


def _rules_in(folder: str, entries: Sequence[os.DirEntry[str]]) -> _Rules:
    lines: list[str] = []
    for entry in entries:
        if entry.name in _IGNORE_FILES:
            with suppress(OSError):
                if entry.is_file():
                    lines += decode_text(Path(entry.path).read_bytes()).splitlines()
    patterns = list(filter(_is_pattern, lines))
    return ((folder.rstrip("/") + "/", GitIgnoreSpec.from_lines(patterns)),) if patterns else ()


def _is_pattern(line: str) -> bool:
    """Git passes over a line that it cannot parse."""
    try:
        GitIgnoreSpec.from_lines([line])
    except (ValueError, re.error):
        return False
    return True


def _is_ignored(path: str, rules: _Rules) -> bool:
    for folder, spec in reversed(rules):
        if path.startswith(folder):
            verdict = spec.check_file(path.removeprefix(folder)).include
            if verdict is not None:
                return verdict
    return False
