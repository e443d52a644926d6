"""Reads a vendor's JSON, in which any field may be missing, null or new."""

import json
import math
from collections.abc import Iterator
from dataclasses import dataclass

from pydantic import JsonValue

type Body = dict[str, JsonValue]


@dataclass(frozen=True)
class Tree:
    """A field that is absent, or of another type, reads as empty."""

    value: JsonValue

    @classmethod
    def loads(cls, text: str | bytes) -> "Tree":
        """What is not JSON becomes a string."""
        try:
            return cls(json.loads(text))
        except ValueError:
            return cls(text if isinstance(text, str) else text.decode("utf-8", "replace"))

    def __getitem__(self, name: str) -> "Tree":
        return Tree(self.value.get(name) if isinstance(self.value, dict) else None)

    def __iter__(self) -> "Iterator[Tree]":
        return map(Tree, self.value if isinstance(self.value, list) else [])

    def __bool__(self) -> bool:
        return bool(self.value)

    def of_type(self, kind: str) -> "list[Tree]":
        return [item for item in self if item["type"].text == kind]

    @property
    def first(self) -> "Tree":
        return next(iter(self), Tree(None))

    @property
    def text(self) -> str:
        return self.value if isinstance(self.value, str) else ""

    @property
    def number(self) -> float | None:
        value = self.value
        return float(value) if isinstance(value, int | float) and 0 <= value < math.inf else None

    @property
    def count(self) -> int:
        return int(self.number or 0)
