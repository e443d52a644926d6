"""Assembles the entries of a set of sources into one FTS5 database."""

import sqlite3
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import closing

from research_module.sources.index.entries import Entry

# Links to a passage are known only when every source is in, so their text gets a later row.
LINK_ROWS = 2**32
MEASURES = 6

_SCHEMA = """
CREATE TABLE sources (id TEXT, name TEXT, language TEXT, title_length INT, cited INT);
CREATE TABLE passages (measures BLOB);
CREATE VIRTUAL TABLE sections USING fts5(
    c0, c1, c2, c3, c4, content='', columnsize=0, tokenize="ascii tokenchars '.'"
);
CREATE VIRTUAL TABLE occurrences USING fts5vocab(sections, instance);
CREATE VIRTUAL TABLE vocabulary USING fts5vocab(sections, row);
INSERT INTO sections(sections, rank) VALUES ('hashsize', 16000000);
"""


def build_database(entries: Iterable[Entry]) -> bytes:
    """Takes the entries one at a time, so they need not all be ready, or fit in memory."""
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript(_SCHEMA)
        builder = _Builder(connection)
        for entry in entries:
            builder.add(entry)
        builder.finish()
        connection.commit()
        return connection.serialize()


class _Builder:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._sources: list[tuple[str, str, str, int]] = []
        self._measures = array("d")
        self._rows: dict[str, dict[str, int]] = {}  # by source name and anchor
        self._cited = Counter[str]()
        self._cited_as: dict[tuple[str, str], list[str]] = defaultdict(list)

    def add(self, entry: Entry) -> None:
        rows = self._rows.setdefault(entry.name, {})
        texts: list[tuple[int, str, str, str, str]] = []
        for row, passage in enumerate(entry.passages, start=len(self._measures) // MEASURES):
            for anchor in ("", *passage.anchors):
                rows.setdefault(anchor, row)
            title = "" if texts else entry.title
            texts.append((row, title, passage.path, passage.heading, passage.body))
            self._measures.extend((len(self._sources), passage.part, passage.prose))
            self._measures.extend((_length(passage.heading), _length(passage.body)))
            self._measures.append(passage.defines)
        self._connection.executemany(
            "INSERT INTO sections(rowid, c0, c1, c2, c3) VALUES (?, ?, ?, ?, ?)", texts
        )
        self._sources.append((entry.source_id, entry.name, entry.language, _length(entry.title)))
        self._cited.update({link.target for link in entry.links})
        for link in entry.links:
            self._cited_as[link.target, link.anchor].append(link.text)

    def finish(self) -> None:
        wording: dict[int, list[str]] = defaultdict(list)
        for (name, anchor), texts in self._cited_as.items():
            if (row := self._rows.get(name, {}).get(anchor)) is not None:
                wording[row] += texts
        self._connection.executemany(
            "INSERT INTO sections(rowid, c4) VALUES (?, ?)",
            ((LINK_ROWS + row, " ".join(wording[row])) for row in sorted(wording)),
        )
        self._connection.executemany(
            "INSERT INTO sources VALUES (?, ?, ?, ?, ?)",
            ((*source, self._cited[source[1]]) for source in self._sources),
        )
        self._connection.execute("INSERT INTO passages VALUES (?)", (self._measures.tobytes(),))


def _length(terms: str) -> int:
    return terms.count(" ") + 1
