"""Reads the FTS5 database of one set of sources back as arrays."""

import sqlite3
import threading
from typing import Any

import numpy as np

from research_module.sources.index.assembly import LINK_ROWS, MEASURES
from research_module.sources.index.occurrences import (
    FIELD_BITS,
    OFFSET_BITS,
    Floats,
    Integers,
    Occurrences,
)

# As one string: fetching a row for each would take several times as long.
_OCCURRENCES = f"""
SELECT group_concat(
    ((((doc % {LINK_ROWS}) << {FIELD_BITS}) | substr(col, 2)) << {OFFSET_BITS}) | offset
) FROM occurrences WHERE term = ?
"""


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

        [(measures,)] = self._select("SELECT measures FROM passages")
        table = np.frombuffer(measures).reshape(-1, MEASURES)
        self.source_of: Integers = table[:, 0].astype(np.int64)
        self.part: Floats = table[:, 1]
        self.prose: Floats = table[:, 2]
        self.heading_length: Floats = table[:, 3]
        self.length: Floats = table[:, 4]
        self.defines: Floats = table[:, 5]
        self.first_passage: Integers = np.searchsorted(self.source_of, np.arange(len(sources)))
        self.passage_count: Floats = self.per_source(np.ones(len(table)))

    def __del__(self) -> None:
        self._connection.close()

    def occurrences(self, term: str) -> Occurrences:
        if term not in self._occurrences:
            [(listed,)] = self._select(_OCCURRENCES, term)
            keys = np.fromstring(listed or "", np.int64, sep=",")
            self._occurrences[term] = Occurrences(np.sort(keys))
        return self._occurrences[term]

    def terms_starting(self, prefix: str) -> list[str]:
        """The commonest first."""
        query = "SELECT term FROM vocabulary WHERE term >= ? AND term < ? ORDER BY doc DESC, term"
        return [term for (term,) in self._select(query, prefix, f"{prefix}\U0010ffff")]

    def per_source(self, values: Floats, passages: Integers | None = None) -> Floats:
        """Sums a value of each passage, or of these passages, over its source."""
        sources = self.source_of if passages is None else self.source_of[passages]
        return np.bincount(sources, values, len(self.source_ids)).astype(np.float64)

    def _select(self, query: str, *values: str) -> list[Any]:
        with self._lock:
            return self._connection.execute(query, values).fetchall()
