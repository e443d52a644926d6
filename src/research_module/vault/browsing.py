"""One note with its links and its origin, and the lint over all of them."""

import os
from pathlib import Path
from typing import Literal

from research_module.contracts.errors import InputError, UnknownError
from research_module.vault import quality
from research_module.vault.database import Database
from research_module.vault.indexing import read_note
from research_module.vault.names import Names
from research_module.vault.notes import Note
from research_module.vault.place import Vault
from research_module.vault.syncing import faults
from research_module.vault.views import LinkView, NoteView, Problem, Provenance

_LINKS = """SELECT target, id, coalesce(title, target) FROM links
    LEFT JOIN notes ON key = resolved WHERE note = ? ORDER BY links.rowid"""
_LINKING = "FROM notes WHERE key IN (SELECT note FROM links WHERE resolved = :key AND note != :key)"
_BROKEN = """SELECT id, target FROM links JOIN notes ON key = note
    WHERE resolved IS NULL AND marked != 'archived' ORDER BY id, target"""
_ISOLATED = """SELECT id FROM notes WHERE marked != 'archived' AND key NOT IN (
        SELECT note FROM links WHERE resolved != note
        UNION SELECT resolved FROM links WHERE resolved != note
    ) ORDER BY id"""


def find_note(database: Database, reference: str) -> int:
    """By id, file name, title, alias, URL, or a part of an id that only one note has."""
    reference = reference.encode("utf-8", "replace").decode().strip()

    def where(condition: str) -> list[int]:
        query = f"SELECT key FROM notes WHERE {condition} ORDER BY path"
        return [key for (key,) in database.execute(query, [reference])] if reference else []

    names = Names(database, [reference])
    keys = where("id = ?")[:1] or names.lookup(reference) or where("instr(id, ?)")
    if not keys:
        raise UnknownError(f"There is no note {reference!r}", "See: research vault search WORDS")
    if len(keys) > 1:
        query = "SELECT id FROM notes WHERE key = ?"
        ids = [database.execute(query, [key]).fetchone()[0] for key in keys[:5]]
        raise InputError(f"{reference!r} fits several notes: {', '.join(ids)}", "Give its id.")
    return keys[0]


def path_of(vault: Vault, database: Database, key: int) -> Path:
    (path,) = database.execute("SELECT path FROM notes WHERE key = ?", [key]).fetchone()
    return vault.notes / os.fsdecode(path)


def view_note(vault: Vault, database: Database, key: int) -> NoteView:
    identifier, title, status, score, updated, retracted, *standing = database.execute(
        """SELECT id, title, status, quality, updated, withdrawn,
        source_type, read, cited, vouchers, pagerank FROM aged WHERE key = ?""",
        [key],
    ).fetchone()
    path = path_of(vault, database, key)
    note = read_note(vault, path)
    backlinks = database.execute(f"SELECT id, id, title {_LINKING} ORDER BY id", {"key": key})
    runs = database.execute(
        f"SELECT run {_LINKING} AND kind = 'report' ORDER BY updated, run", {"key": key}
    )
    return NoteView(
        id=identifier,
        title=title,
        kind=note.kind,
        status=status,
        quality=score,
        quality_parts=quality.parts(*standing),
        updated=updated,
        path=os.fsencode(path).decode("utf-8", "replace"),
        tags=note.tags,
        body=note.visible_body,
        edited=note.kind != "note" and not note.intact,
        links=[LinkView(*row) for row in database.execute(_LINKS, [key])],
        backlinks=[LinkView(*row) for row in backlinks],
        provenance=_provenance(note, bool(retracted), [run for (run,) in runs]),
    )


def problems(database: Database) -> list[Problem]:
    """Archived notes are no longer kept in order, so their links are not judged."""
    found = [Problem("malformed", identifier, fault) for identifier, fault in faults(database)]
    for identifier, target in database.execute(_BROKEN):
        found.append(Problem("broken_link", identifier, f"[[{target}]] leads to no note"))
    for (identifier,) in database.execute(_ISOLATED):
        found.append(Problem("isolated", identifier, "no link leads to it or from it"))
    return found


def tally(database: Database, column: Literal["kind", "status"]) -> dict[str, int]:
    return dict(database.execute(f"SELECT {column}, count(*) FROM aged GROUP BY 1").fetchall())


def _provenance(note: Note, retracted: bool, runs: list[str]) -> Provenance:
    return Provenance(
        origin={"source": note.one("origin"), "report": "run", "note": "person"}[note.kind],
        url=note.one("url"),
        name=note.one("name"),
        access=note.one("access"),
        fetched=note.one("fetched"),
        published=note.one("published"),
        doi=note.one("doi"),
        retracted=retracted,
        runs=list(dict.fromkeys([*note.many("run"), *runs])),
    )
