"""The index. It holds nothing that the notes do not, so a damaged one is simply replaced."""

import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from datetime import date, timedelta

from research_module.engine.envelopes import require_known_format
from research_module.vault.place import Vault, locked

type Database = sqlite3.Connection

_VERSION = 4
_SCHEMA = f"""
BEGIN;
CREATE TABLE notes (
    key INTEGER PRIMARY KEY, path BLOB UNIQUE, modified,
    id, title, kind, marked, updated, names, fault,
    url, host, address, doi, source_type, published, run, named, reusable, retracted,
    quality DEFAULT 0, read, cited, vouchers, pagerank, withdrawn
);
CREATE TABLE listing (stamps BLOB);
CREATE VIRTUAL TABLE words USING fts5(
    title, body, characters, text UNINDEXED,
    tokenize = "porter unicode61 categories 'L* N* M*'"
);
CREATE TABLE links (note, target, tail, cited, resolved);
CREATE INDEX links_out ON links (note);
CREATE INDEX links_in ON links (resolved, note);
CREATE INDEX links_named ON links (tail);
CREATE TABLE tails (note, tail, PRIMARY KEY (tail, note)) WITHOUT ROWID;
CREATE INDEX tails_of ON tails (note);
CREATE TABLE unsettled (tail);
CREATE TABLE mentions (note, address, PRIMARY KEY (address, note)) WITHOUT ROWID;
CREATE INDEX mentions_out ON mentions (note);
CREATE TABLE retractions (note, doi);
CREATE TABLE vectors (note INTEGER PRIMARY KEY, passages BLOB);
PRAGMA user_version = {_VERSION};
COMMIT;
"""
_REPORT_DAYS = 180


def with_database[T](vault: Vault, work: Callable[[Database], T], *, afresh: bool = False) -> T:
    """Where the file cannot be used at all, as on a read-only disk, the index lives in memory."""
    require_known_format(vault.folder)
    with suppress(OSError, sqlite3.Error), locked(vault.folder):
        if not afresh:
            with suppress(sqlite3.DatabaseError, UnicodeDecodeError):
                return _using(str(vault.database), vault, work)
        for suffix in ("", "-journal"):
            vault.database.with_name(vault.database.name + suffix).unlink(missing_ok=True)
        return _using(str(vault.database), vault, work)
    return _using(":memory:", vault, work)


def require_sound(database: Database) -> None:
    """Finds damage in pages that no query has touched yet."""
    if database.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
        raise sqlite3.DatabaseError("it is damaged")


def _using[T](location: str, vault: Vault, work: Callable[[Database], T]) -> T:
    with closing(sqlite3.connect(location)) as database:
        version = database.execute("PRAGMA user_version").fetchone()[0]
        if version == 0:
            database.executescript(_SCHEMA)
            _keep_out_of_git(vault)
        elif version != _VERSION:
            raise sqlite3.DatabaseError("another version wrote it")
        database.execute(_aged_view(vault.fresh_days))
        with database:
            return work(database)


def _aged_view(fresh_days: int) -> str:
    """`aged` is `notes` with today's status, since a note goes stale without changing."""
    pages, reports = (date.today() - timedelta(days) for days in (fresh_days, _REPORT_DAYS))
    return f"""
        CREATE TEMP VIEW aged AS SELECT *, CASE
            WHEN marked NOT IN ('draft', 'review') THEN marked
            WHEN kind = 'source' AND url != '' AND updated <= '{pages}' THEN 'stale'
            WHEN kind = 'report' AND updated <= '{reports}' THEN 'stale'
            ELSE marked END AS status
        FROM notes"""


def _keep_out_of_git(vault: Vault) -> None:
    with suppress(OSError), (vault.folder / ".gitignore").open("x", encoding="utf-8") as file:
        file.write(f"{vault.database.name}*\n")
