"""The user's files as they were when the run started."""

from typing import Literal

from research_module.contracts.base import Artifact, Record


class PinnedFile(Record):
    source_id: str
    path: str  # relative to the run
    name: str  # the named folder's last part, then the path below it
    sha256: str  # of the file's bytes
    scanned_pages: list[int] = []


class UnreadableFile(Record):
    name: str
    cause: str


class Library(Artifact):
    artifact_kind = "library"

    files: list[PinnedFile] = []
    unreadable: list[UnreadableFile] = []
    skipped: dict[str, int] = {}  # by reason: hidden, ignored, workspace
    ranker: Literal["lexical", "neural"] = "lexical"
