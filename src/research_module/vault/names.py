"""Finds a note the way Obsidian does, by its path or its file name, and then by its title."""

import posixpath
import unicodedata

from research_module.vault.database import Database


class Names:
    def __init__(self, database: Database) -> None:
        self._folders: dict[int, str] = {}
        self._paths: dict[str, list[int]] = {}
        self._endings: dict[str, list[int]] = {}
        self._titles: dict[str, list[int]] = {}
        query = "SELECT key, id, title, names, url FROM notes ORDER BY length(id), path"
        for key, identifier, title, aliases, url in database.execute(query):
            path = _folded(identifier)
            self._paths.setdefault(path, []).append(key)
            self._folders[key] = path[: path.rfind("/") + 1]
            while path := path.partition("/")[2]:
                self._endings.setdefault(path, []).append(key)
            for name in {*_folded(f"{title}\n{aliases}\n{url}").split("\n")} - {""}:
                self._titles.setdefault(name, []).append(key)

    def lookup(self, written: str, near: int | None = None) -> list[int]:
        """Every note that fits equally well. `near` is the note in which the name stands."""
        name = _folded(written)
        path = name.removesuffix(".md").lstrip("/")
        beside = path if near is None else self._folders[near] + path
        return (
            self._paths.get(posixpath.normpath(beside) if "./" in beside else beside)
            or self._paths.get(path)
            or self._endings.get(path)
            or self._paths.get(path.removeprefix("notes/"))
            or self._titles.get(name, [])
        )


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
