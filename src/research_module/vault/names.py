"""Finds a note the way Obsidian does, by its path or its file name, and then by its title."""

import json
import posixpath
import unicodedata
from collections.abc import Iterable

from research_module.vault.database import Database

_CANDIDATES = """
    SELECT key, id, title, names, url FROM notes WHERE key IN (
        SELECT note FROM tails WHERE tail IN (SELECT value FROM json_each(?))
    ) ORDER BY length(id), path"""


def tail_of(name: str) -> str:
    """Its last part. A name can only lead to a note that has the same tail."""
    return _folded(name).removesuffix(".md").rpartition("/")[2]


def tails_of(identifier: str, title: str, aliases: str, url: str) -> set[str]:
    return {tail_of(f"{identifier}.md"), *map(tail_of, _titles(title, aliases, url))}


class Names:
    def __init__(self, database: Database, wanted: Iterable[str]) -> None:
        """Loads only what is needed to look up the `wanted` names."""
        self._paths: dict[str, list[int]] = {}
        self._endings: dict[str, list[int]] = {}
        self._titles: dict[str, list[int]] = {}
        tails = json.dumps([tail_of(name) for name in wanted])
        for key, identifier, title, aliases, url in database.execute(_CANDIDATES, [tails]):
            path = _folded(identifier)
            self._paths.setdefault(path, []).append(key)
            while path := path.partition("/")[2]:
                self._endings.setdefault(path, []).append(key)
            for name in _titles(title, aliases, url):
                self._titles.setdefault(name, []).append(key)

    def lookup(self, written: str, near: str = "") -> list[int]:
        """Every note that fits equally well. `near` is the id of the note that holds the name."""
        name = _folded(written)
        path = name.removesuffix(".md").lstrip("/")
        beside = _folded(near[: near.rfind("/") + 1]) + path
        return (
            self._paths.get(posixpath.normpath(beside) if "./" in beside else beside)
            or self._paths.get(path)
            or self._endings.get(path)
            or self._paths.get(path.removeprefix("notes/"))
            or self._titles.get(name, [])
        )


def _titles(title: str, aliases: str, url: str) -> set[str]:
    return {*_folded(f"{title}\n{aliases}\n{url}").split("\n")} - {""}


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
