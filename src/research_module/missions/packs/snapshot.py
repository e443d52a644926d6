"""What one reading of a watch gives."""

from datetime import date
from typing import Literal

from research_module.contracts.base import Artifact, Record
from research_module.contracts.document import Document
from research_module.contracts.sources import Source

type ItemKind = Literal[
    "post",
    "release",
    "issue",
    "job",
    "story",
    "filing",
    "notice",
    "review",
    "incident",
    "result",
    "link",
    "row",
]


class Validators(Record):
    """What lets the next reading see, without parsing, that nothing changed."""

    body_sha256: str
    etag: str | None = None
    last_modified: str | None = None
    pack: str = ""
    text_length: int = 0  # of the copy, so that a page that has mostly vanished is noticed


class Item(Record):
    """An entry of a list. Its span in the copy starts with its title."""

    key: str
    kind: ItemKind
    title: str
    start: int
    end: int
    url: str = ""
    published: date | None = None
    fields: dict[str, str] = {}  # such as team, location, rating, text, or an export's columns


class Snapshot(Artifact):
    """Holds all that a later comparison needs, so it can be stored as the baseline."""

    artifact_kind = "snapshot"

    pack: str  # the one that read it, never `auto`
    source: Source
    document: Document
    validators: Validators
    items: list[Item] | None = None  # None for a page
    rolling: bool = False  # old items drop off the end, which is no change
    banners: list[int] = []  # where the blocks of a page's banners start


class Unchanged(Record):
    validators: Validators


class Unread(Record):
    url: str
    reason: str
    transient: bool = False


type Reading = Snapshot | Unchanged | Unread
