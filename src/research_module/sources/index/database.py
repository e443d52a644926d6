"""The FTS5 database of one set of sources: building it, and reading it back as arrays."""

import sqlite3
import threading
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from research_module.sources.index.entries import Entry, LinkEntry

type Floats = NDArray[np.float64]
type Integers = NDArray[np.int64]

# A source's title and the text of links to it are indexed once, with its first passage.
TITLE, PATH, HEADING, BODY, CITED_AS = range(5)
FIELDS = 5
_OFFSET_BITS, _FIELD_BITS = 24, 3

_SCHEMA = """
CREATE TABLE sources (id TEXT, name TEXT, language TEXT, title_length INT, cited INT);
CREATE TABLE passages (source INT, part INT, prose REAL, heading INT, length INT, defines INT);
CREATE VIRTUAL TABLE sections USING fts5(
    c0, c1, c2, c3, c4, content='', columnsize=0, tokenize="ascii tokenchars '.'"
);
CREATE VIRTUAL TABLE occurrences USING fts5vocab(sections, instance);
CREATE VIRTUAL TABLE vocabulary USING fts5vocab(sections, row);
"""
_OCCURRENCES = f"""
SELECT (((doc << {_FIELD_BITS}) | substr(col, 2)) << {_OFFSET_BITS}) | offset
FROM occurrences WHERE term = ?
"""


def build_database(entries: Iterable[Entry]) -> bytes:
    connection = sqlite3.connect(":memory:")
    try:
        connection.executescript(_SCHEMA)
        _Builder(connection).add_all(entries)
        connection.execute("INSERT INTO sections(sections) VALUES ('optimize')")
        connection.commit()
        connection.execute("VACUUM")
        return connection.serialize()
    finally:
        connection.close()


class _Builder:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._rows: list[list[str]] = []
        self._places: dict[tuple[str, str], int] = {}  # (name, anchor) to passage
        self._links: list[tuple[str, LinkEntry]] = []

    def add_all(self, entries: Iterable[Entry]) -> None:
        sources = [self._add(number, entry) for number, entry in enumerate(entries)]
        citing: dict[str, set[str]] = defaultdict(set)
        for name, link in self._links:
            citing[link.target].add(name)
            if (row := self._places.get((link.target, link.anchor))) is not None:
                self._rows[row][CITED_AS] += f" {link.text}"
        self._connection.executemany(
            "INSERT INTO sources VALUES (?, ?, ?, ?, ?)",
            ((*source, len(citing[source[1]])) for source in sources),
        )
        self._connection.executemany(
            "INSERT INTO sections(rowid, c0, c1, c2, c3, c4) VALUES (?, ?, ?, ?, ?, ?)",
            ((number, *row) for number, row in enumerate(self._rows)),
        )

    def _add(self, number: int, entry: Entry) -> tuple[str, str, str, int]:
        for position, passage in enumerate(entry.passages):
            for anchor in ("", *passage.anchors):
                self._places.setdefault((entry.name, anchor), len(self._rows))
            title = "" if position else entry.title
            self._rows.append([title, passage.path, passage.heading, passage.body, ""])
        self._connection.executemany(
            "INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?)",
            (
                (number, p.part, p.prose, _length(p.heading), _length(p.body), p.defines)
                for p in entry.passages
            ),
        )
        self._links += [(entry.name, link) for link in entry.links]
        return entry.source_id, entry.name, entry.language, _length(entry.title)


def _length(terms: str) -> int:
    return terms.count(" ") + 1


@dataclass(frozen=True)
class Occurrences:
    """Where a term stands. The keys are sorted, and each packs a passage, a field and an offset."""

    keys: Integers

    @property
    def passages(self) -> Integers:
        return self.keys >> (_OFFSET_BITS + _FIELD_BITS)

    def counts(self, passages: int) -> Floats:
        """How often it stands in each field (rows) of each passage (columns)."""
        cells = self.keys >> _OFFSET_BITS
        table = np.zeros((FIELDS, passages))
        np.add.at(table, (cells & (2**_FIELD_BITS - 1), cells >> _FIELD_BITS), 1.0)
        return table

    def stands_in(self, passage: int, field: int) -> bool:
        return bool(np.any(self.keys >> _OFFSET_BITS == (passage << _FIELD_BITS | field)))

    def followed_by(self, other: "Occurrences", within: int = 1) -> "Occurrences":
        """The places of `other` that come at most `within` terms after this one."""
        if not len(self.keys):
            return self
        before = self.keys[np.searchsorted(self.keys, other.keys) - 1]
        return Occurrences(other.keys[(before < other.keys) & (other.keys <= before + within)])

    @staticmethod
    def of_any(parts: Iterable["Occurrences"]) -> "Occurrences":
        keys = np.concatenate([np.empty(0, np.int64), *(part.keys for part in parts)])
        return Occurrences(np.sort(keys))


class Database:
    """Held in memory, so nothing that happens to the cache afterwards can reach it."""

    def __init__(self, image: bytes) -> None:
        self._connection = sqlite3.connect(":memory:", check_same_thread=False)
        self._connection.deserialize(image)
        self._lock = threading.Lock()
        self._occurrences: dict[str, Occurrences] = {}

        sources = self._select("SELECT * FROM sources ORDER BY rowid")
        self.source_ids: list[str] = [row[0] for row in sources]
        self.names: list[str] = [row[1] for row in sources]
        self.languages: list[str] = [row[2] for row in sources]
        self.title_length: Floats = np.array([row[3] for row in sources], dtype=np.float64)
        self.cited: Floats = np.array([row[4] for row in sources], dtype=np.float64)

        rows = self._select("SELECT * FROM passages ORDER BY rowid")
        table = np.array(rows, dtype=np.float64).reshape(-1, 6)
        self.source_of: Integers = table[:, 0].astype(np.int64)
        self.part: Floats = table[:, 1]
        self.prose: Floats = table[:, 2]
        self.heading_length: Floats = table[:, 3]
        self.length: Floats = table[:, 4]
        self.defines: Floats = table[:, 5]
        self.first_passage: Integers = np.searchsorted(self.source_of, np.arange(len(sources)))
        self.passage_count: Floats = self.per_source(np.ones(len(rows)))

    def __del__(self) -> None:
        self._connection.close()

    def occurrences(self, term: str) -> Occurrences:
        if term not in self._occurrences:
            keys = [key for (key,) in self._select(_OCCURRENCES, term)]
            self._occurrences[term] = Occurrences(np.array(keys, dtype=np.int64))
        return self._occurrences[term]

    def terms_starting(self, prefix: str) -> list[str]:
        """The commonest first."""
        query = "SELECT term FROM vocabulary WHERE term >= ? AND term < ? ORDER BY doc DESC, term"
        return [term for (term,) in self._select(query, prefix, f"{prefix}\U0010ffff")]

    def per_source(self, values: Floats) -> Floats:
        """Sums a value of each passage over its source."""
        return np.bincount(self.source_of, values, len(self.source_ids)).astype(np.float64)

    def _select(self, query: str, *values: str) -> list[Any]:
        with self._lock:
            return self._connection.execute(query, values).fetchall()
