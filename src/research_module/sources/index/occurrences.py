"""Where a term stands in a set of sources."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float64]
type Integers = NDArray[np.int64]

# A source's title and the text of links to it are indexed once, with its first passage.
TITLE, PATH, HEADING, BODY, CITED_AS = range(5)
_FIELDS = 5
OFFSET_BITS, FIELD_BITS = 24, 3


@dataclass(frozen=True)
class Occurrences:
    """The keys are sorted, and each packs a passage, a field and an offset."""

    keys: Integers

    @property
    def passages(self) -> Integers:
        """Those that hold it, in order."""
        every = self.keys >> (OFFSET_BITS + FIELD_BITS)
        return every[np.diff(every, prepend=-1) > 0]

    def counts(self, passages: Integers) -> Floats:
        """How often it stands in each field (rows) of these passages, which include its own."""
        cells = self.keys >> OFFSET_BITS
        columns = np.searchsorted(passages, cells >> FIELD_BITS)
        flat = (cells & (2**FIELD_BITS - 1)) * len(passages) + columns
        counts = np.bincount(flat, minlength=_FIELDS * len(passages))
        return counts.reshape(_FIELDS, len(passages)).astype(np.float64)

    def stands_in(self, passage: int, field: int) -> bool:
        return bool(np.any(self.keys >> OFFSET_BITS == (passage << FIELD_BITS | field)))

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
