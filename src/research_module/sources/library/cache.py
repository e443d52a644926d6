"""Extracted documents, kept by content hash. Any entry may be missing or damaged.

An entry is two lines, each opening with its checksum: the outcome, then the document.
Pinning needs only the first.
"""

import hashlib
import uuid
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path

from pydantic import ValidationError

from research_module.contracts import document as document_contract
from research_module.contracts.base import Record, sha256_of
from research_module.contracts.document import Document
from research_module.contracts.errors import IntegrityError
from research_module.sources import read
from research_module.sources.read.sniff import suffix_of


class Outcome(Record):
    """What became of one file: it has either a text or a cause."""

    sha256: str = ""
    text_sha256: str = ""
    cause: str = ""
    is_document: bool = True
    scanned_pages: list[int] = []


@cache
def reader_version() -> str:
    """A hash of the readers' own code, so that no change to them can leave stale text."""
    digest = hashlib.sha256()
    for module in [*sorted(Path(read.__file__).parent.rglob("*.py")), document_contract.__file__]:
        digest.update(Path(module).read_bytes())
    return digest.hexdigest()[:12]


class DocumentCache:
    def __init__(self, cache_dir: Path) -> None:
        self.cache_dir = cache_dir
        self._folder = cache_dir / "documents" / reader_version()

    def outcome(self, sha256: str, name: str) -> Outcome | None:
        with suppress(OSError, ValidationError), self._entry(sha256, name).open("rb") as entry:
            outcome = Outcome.model_validate_json(_verified(entry.readline()))
            return outcome if outcome.sha256 == sha256 else None
        return None

    def document(self, sha256: str, name: str) -> Document | None:
        with suppress(OSError, ValidationError), self._entry(sha256, name).open("rb") as entry:
            entry.readline()
            return Document.model_validate_json(_verified(entry.readline()))
        return None

    def store(self, name: str, outcome: Outcome, document: Document | None) -> None:
        entry = self._entry(outcome.sha256, name)
        draft = entry.with_name(f"{uuid.uuid4().hex}.tmp")
        try:
            entry.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            with draft.open("wb") as file:
                file.writelines(_line(record) for record in (outcome, document) if record)
            draft.replace(entry)
        except OSError as error:
            with suppress(OSError):
                draft.unlink()
            raise IntegrityError(
                f"The text of {name} could not be written to {entry}: {error.strerror}",
                "Free some space, or set RESEARCH_CACHE_DIR to another folder, then resume.",
            ) from error

    def _entry(self, sha256: str, name: str) -> Path:
        # The same bytes read differently as Markdown and as text.
        return self._folder / sha256_of(sha256 + suffix_of(name))[:40]


def _line(record: Record) -> bytes:
    payload = record.model_dump_json(exclude_defaults=True).encode("utf-8")
    return b"%08x%b\n" % (zlib.crc32(payload), payload)


def _verified(line: bytes) -> bytes:
    payload = line[8:-1]
    return payload if line[:8] == b"%08x" % zlib.crc32(payload) else b""
