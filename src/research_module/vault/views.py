"""What the vault tells its callers. `dataclasses.asdict` turns each into plain JSON."""

from dataclasses import dataclass

STATUSES = ("draft", "review", "evergreen", "stale", "deprecated", "archived")
KINDS = ("source", "report", "note")


@dataclass(frozen=True)
class Hit:
    id: str  # the path below notes/, without .md
    title: str
    snippet: str
    kind: str
    status: str
    quality: float
    updated: str
    url: str


@dataclass(frozen=True)
class Found:
    results: list[Hit]
    total: int
    warnings: list[str]


@dataclass(frozen=True)
class LinkView:
    target: str
    id: str | None  # None when the link is broken
    title: str


@dataclass(frozen=True)
class Provenance:
    origin: str  # web, file, run or person
    url: str
    name: str
    access: str
    fetched: str
    published: str
    doi: str
    retracted: bool
    runs: list[str]


@dataclass(frozen=True)
class NoteView:
    id: str
    title: str
    kind: str
    status: str
    quality: float
    quality_parts: dict[str, float]
    updated: str
    path: str
    tags: list[str]
    body: str
    edited: bool  # a run wrote it, and it has been changed since
    links: list[LinkView]
    backlinks: list[LinkView]
    provenance: Provenance


@dataclass(frozen=True)
class Problem:
    kind: str  # malformed, broken_link or isolated
    id: str
    detail: str


@dataclass(frozen=True)
class Lint:
    notes: int
    problems: list[Problem]


@dataclass(frozen=True)
class Synced:
    notes: int
    added: int
    changed: int
    removed: int
    warnings: list[str]


@dataclass(frozen=True)
class Census:
    folder: str
    notes: int
    kinds: dict[str, int]
    statuses: dict[str, int]
    projects: list[str]
