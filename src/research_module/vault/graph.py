"""What depends on all notes at once: where links lead, and each note's quality."""

from collections.abc import Iterable

from research_module.vault import quality
from research_module.vault.database import Database
from research_module.vault.names import Names

_UNSETTLED = """
    SELECT links.rowid, id, target FROM links CROSS JOIN notes ON key = note
    WHERE tail IN (SELECT tail FROM unsettled)"""
_BEARING = (
    "SELECT title, names, url, doi, kind, source_type, retracted FROM notes WHERE key",
    "SELECT target, cited FROM links WHERE note",
    "SELECT address FROM mentions WHERE note",
    "SELECT doi FROM retractions WHERE note",
)
_EDGES = "SELECT DISTINCT resolved, note FROM links WHERE resolved != note ORDER BY 1, 2"
# One site, however many of its pages say so, vouches once, and never for itself.
_VOUCHERS = """
    SELECT cited.key, count(DISTINCT iif(citing.host = '', citing.key, citing.host))
    FROM notes AS cited
    CROSS JOIN mentions ON mentions.address IN (cited.address, cited.doi)
    JOIN notes AS citing ON citing.key = mentions.note
    WHERE (cited.address != '' OR cited.doi != '') AND citing.key != cited.key
        AND (citing.host = '' OR citing.host != cited.host)
    GROUP BY cited.key"""
_USES = """
    SELECT resolved, count(DISTINCT note), count(DISTINCT iif(links.cited, note, NULL))
    FROM notes CROSS JOIN links ON links.note = notes.key
    WHERE kind = 'report' GROUP BY resolved"""
_RETRACTED = "SELECT key FROM notes WHERE retracted OR doi IN (SELECT doi FROM retractions)"
_STANDINGS = "SELECT key, source_type, read, cited, vouchers, pagerank, withdrawn FROM notes"
_UPDATE = """
    UPDATE notes SET (quality, read, cited, vouchers, pagerank, withdrawn) = (?, ?, ?, ?, ?, ?)
    WHERE key = ?"""


def bearing(database: Database, path: bytes) -> list[list[object]]:
    """All that a note brings to the graph. Most edits change none of it."""
    note = "(SELECT key FROM notes WHERE path = ?)"
    queries = (f"{query} = {note}" for query in _BEARING)
    return [database.execute(query, [path]).fetchall() for query in queries]


def refresh(database: Database, edited: Iterable[bytes]) -> None:
    """The `edited` notes are scored again even if their standing is the same."""
    database.executemany("UPDATE notes SET read = NULL WHERE path = ?", zip(edited))
    ranks = quality.page_rank(database.execute(_EDGES).fetchall())
    vouchers: dict[int, int] = dict(database.execute(_VOUCHERS).fetchall())
    uses = {key: (read, cited) for key, read, cited in database.execute(_USES)}
    retracted = {key for (key,) in database.execute(_RETRACTED)}
    changes: list[tuple[float, ...]] = []
    for row in database.execute(_STANDINGS):
        key: int = row[0]
        read, cited = uses.get(key, (0, 0))
        standing = read, cited, vouchers.get(key, 0), ranks.get(key, 0.0), key in retracted
        if standing != row[2:]:
            changes.append((quality.score(row[1], *standing), *standing, key))
    database.executemany(_UPDATE, changes)


def resolve_links(database: Database) -> None:
    """Only new links, and those whose name a note has gained or lost, can lead somewhere new."""
    links: list[tuple[int, str, str]] = database.execute(_UNSETTLED).fetchall()
    names = Names(database, {target for _, _, target in links})
    database.executemany(
        "UPDATE links SET resolved = ? WHERE rowid = ?",
        [(next(iter(names.lookup(target, near)), None), row) for row, near, target in links],
    )
    database.execute("DELETE FROM unsettled")
