"""What depends on all notes at once: where links lead, and each note's quality."""

import json
from collections import Counter

from research_module.vault import quality
from research_module.vault.database import Database
from research_module.vault.names import Names

# One site, however many of its pages say so, vouches once, and never for itself.
_VOUCHERS = """
    SELECT cited.key, count(DISTINCT iif(citing.host = '', citing.key, citing.host))
    FROM notes AS cited
    CROSS JOIN mentions ON mentions.address IN (cited.address, cited.doi)
    JOIN notes AS citing ON citing.key = mentions.note
    WHERE citing.key != cited.key AND (citing.host = '' OR citing.host != cited.host)
    GROUP BY cited.key"""
_USES = """
    SELECT resolved, count(DISTINCT note), count(DISTINCT iif(cited, note, NULL))
    FROM notes CROSS JOIN links ON links.note = notes.key
    WHERE kind = 'report' GROUP BY resolved"""
_NOTES = """
    SELECT key, source_type, retracted OR doi IN (SELECT doi FROM retractions), parts
    FROM notes ORDER BY path"""


def refresh(database: Database) -> None:
    edges = _resolve_links(database)
    notes: list[tuple[int, str, int, str]] = database.execute(_NOTES).fetchall()
    ranks = quality.page_rank([note[0] for note in notes], edges)
    vouchers = Counter[int](dict(database.execute(_VOUCHERS).fetchall()))
    uses = {key: (read, cited) for key, read, cited in database.execute(_USES)}
    changes: list[tuple[float, str, int]] = []
    for key, source_type, retracted, stored in notes:
        read, cited = uses.get(key, (0, 0))
        parts = quality.parts(source_type, read, cited, vouchers[key], ranks[key])
        parts["retracted"] = float(retracted)
        if (described := json.dumps(parts)) != stored:
            changes.append((quality.score(parts), described, key))
    database.executemany("UPDATE notes SET quality = ?, parts = ? WHERE key = ?", changes)


def _resolve_links(database: Database) -> set[tuple[int, int]]:
    names = Names(database)
    edges: set[tuple[int, int]] = set()
    changes: list[tuple[int | None, int]] = []
    for row, note, target, before in database.execute(
        "SELECT rowid, note, target, resolved FROM links"
    ):
        resolved = next(iter(names.lookup(target, near=note)), None)
        if resolved != before:
            changes.append((resolved, row))
        if resolved is not None and resolved != note:
            edges.add((note, resolved))
    database.executemany("UPDATE links SET resolved = ? WHERE rowid = ?", changes)
    return edges
