"""Brings the index up to date, reading only the notes that changed."""

import marshal
import os
from collections.abc import Callable
from contextlib import suppress

from research_module.vault.database import Database, with_database
from research_module.vault.place import Vault
from research_module.vault.views import Synced

type Stamp = tuple[bytes, int, int, int]  # path below notes/, size, and both change times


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
    stamps = _stamps(os.fsencode(vault.notes))
    listing = marshal.dumps(stamps, 2)  # only ever compared, which is quicker than row by row
    if database.execute("SELECT 1 FROM listing WHERE stamps = ?", [listing]).fetchone():
        return Synced(len(stamps), 0, 0, 0, [])
    database.execute("REPLACE INTO listing (rowid, stamps) VALUES (1, ?)", [listing])
    return _take_in(vault, database, set(stamps))


def _take_in(vault: Vault, database: Database, on_disk: set[Stamp]) -> Synced:
    # Imported here, so that a search of an unchanged vault does not pay for the parsers.
    from research_module.vault import graph, indexing

    indexed: set[Stamp] = set(database.execute("SELECT path, size, modified, touched FROM notes"))
    gone, new = {stamp[0] for stamp in indexed - on_disk}, sorted(on_disk - indexed)
    for path in gone:
        indexing.remove(database, path)
    added = [indexing.add(vault, database, *stamp) for stamp in new]
    graph.refresh(database)
    database.commit()
    changed = sum(stamp[0] in gone for stamp in new)
    warnings = [warning(identifier, fault) for identifier, fault in added if fault]
    return Synced(len(on_disk), len(new) - changed, changed, len(gone) - changed, warnings)


def _stamps(root: bytes) -> list[Stamp]:
    """Hidden files and folders, such as .obsidian and .trash, hold no notes."""
    stamps: list[Stamp] = []
    folders = [b""]
    for folder in folders:
        for entry in _entries(os.path.join(root, folder)):  # noqa: PTH118 - bytes are faster
            name = entry.name
            if name[:1] == b".":
                continue
            try:
                if entry.is_dir(follow_symlinks=False):
                    folders.append(folder + name + b"/")
                elif name[-3:].lower() == b".md" and entry.is_file():
                    found = entry.stat()
                    stamps.append(
                        (folder + name, found.st_size, found.st_mtime_ns, found.st_ctime_ns)
                    )
            except OSError:  # it has just been removed, or is a loop of links
                continue
    return stamps


def _entries(folder: bytes) -> list[os.DirEntry[bytes]]:
    with suppress(OSError), os.scandir(folder) as entries:
        return list(entries)
    return []
