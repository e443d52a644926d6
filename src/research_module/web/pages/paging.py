"""Long lists, a page at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from fastapi import Query

PAGE_SIZE = 50

Offset = Annotated[int, Query(ge=0, le=10**9)]


@dataclass(frozen=True)
class Paged[T]:
    rows: Sequence[T]
    offset: int
    total: int
    size: int = PAGE_SIZE


def paged[T](rows: Sequence[T], offset: int) -> Paged[T]:
    return Paged(rows[offset : offset + PAGE_SIZE], offset, len(rows))
