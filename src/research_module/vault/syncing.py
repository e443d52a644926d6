"""Brings the index up to date, reading only the notes that changed."""

import os
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from operator import itemgetter
from pathlib import Path

from research_module.vault.database import Database, with_database
from research_module.vault.place import Vault
from research_module.vault.views import Synced

type Stamp = str  # the size, both change times and the path below notes/, with spaces between


def with_index[T](
    vault: Vault, work: Callable[[Database, Synced], T], *, afresh: bool = False
) -> T:
    """Runs `work` on an index that is up to date. It may run twice, if the index proves damaged."""
    return with_database(vault, lambda db: work(db, _sync(vault, db)), afresh=afresh)


def faults(database: Database) -> list[tuple[str, str]]:
    """The id of each note that could not be read in full, and why."""
    return database.execute("SELECT id, fault FROM notes WHERE fault != '' ORDER BY id").fetchall()


def warning(identifier: str, fault: str) -> str:
    return f"{identifier}.md: {fault}"


def _sync(vault: Vault, database: Database) -> Synced:
    stamps = _stamps(vault.notes)
    listing = os.fsencode("\0".join(stamps))  # compared whole, which is quicker than row by row
    (indexed,) = database.execute("SELECT stamps FROM listing").fetchone() or [b""]
    if indexed == listing:
        return Synced(len(stamps), 0, 0, 0, [])
    database.execute("REPLACE INTO listing (rowid, stamps) VALUES (1, ?)", [listing])
    return _take_in(vault, database, set(os.fsdecode(indexed).split("\0")) - {""}, set(stamps))


def _by_path(stamps: set[Stamp]) -> dict[bytes, int]:
    """When each was modified."""
    try:
        fields = sorted((stamp.split(" ", 3) for stamp in stamps), key=itemgetter(3))
        return {os.fsencode(path): int(modified) for _, modified, _, path in fields}
    except (ValueError, IndexError):
        raise sqlite3.DatabaseError("its list of notes is damaged") from None


def _take_in(vault: Vault, database: Database, indexed: set[Stamp], on_disk: set[Stamp]) -> Synced:
    # Imported here, so that a search of an unchanged vault does not pay for the parsers.
    from research_module.vault import graph, indexing

    old, new = _by_path(indexed - on_disk).keys(), _by_path(on_disk - indexed)
    edited = {path: graph.bearing(database, path) for path in old & new.keys()}
    for path in old:
        (indexing.clear if path in edited else indexing.remove)(database, path)
    added = [indexing.add(vault, database, path, modified) for path, modified in new.items()]
    graph.resolve_links(database)
    if old != new.keys() or any(graph.bearing(database, path) != edited[path] for path in edited):
        graph.refresh(database, edited)
    database.commit()
    warnings = [warning(identifier, fault) for identifier, fault in added if fault]
    changed = len(edited)
    return Synced(len(on_disk), len(new) - changed, changed, len(old) - changed, warnings)


def _stamps(root: Path) -> list[Stamp]:
    stamps: list[Stamp] = []
    folders = [""]
    for folder in folders:
        with suppress(OSError):
            # Through a handle, so that the system does not walk the whole path for each note.
            handle = os.open(root / folder, os.O_RDONLY | os.O_DIRECTORY)
            try:
                folders += _stamp_folder(handle, folder, stamps)
            finally:
                os.close(handle)
    return stamps


def _stamp_folder(handle: int, folder: str, stamps: list[Stamp]) -> list[str]:
    """Gives the folders in it. Hidden ones, such as .obsidian and .trash, hold no notes."""
    below: list[str] = []
    for entry in list(os.scandir(handle)):
        name = entry.name
        if name[0] == ".":
            continue
        try:
            if entry.is_dir(follow_symlinks=False):
                below.append(f"{folder}{name}/")
            elif name[-3:].lower() == ".md" and entry.is_file():
                found = entry.stat()
                stamps.append(
                    f"{found.st_size} {found.st_mtime_ns} {found.st_ctime_ns} {folder}{name}"
                )
        except OSError:  # it has just been removed, or is a loop of links
            continue
    return below
