"""Extracts one file into the cache."""

import hashlib
import os
import stat
from pathlib import Path

from research_module.contracts.base import sha256_of
from research_module.contracts.document import Document
from research_module.contracts.errors import UnreadableError
from research_module.engine.redaction import Redactor
from research_module.sources.library.cache import DocumentCache, Outcome
from research_module.sources.read import limits
from research_module.sources.read.encoding import is_binary
from research_module.sources.read.formats import read_document
from research_module.sources.read.sniff import NotADocumentError


def cause_of(error: OSError) -> str:
    return f"it cannot be opened: {(error.strerror or str(error)).lower()}"


def read_bytes(path: Path) -> bytes:
    try:
        _check_readable(path)
        return path.read_bytes()
    except OSError as error:
        raise UnreadableError(cause_of(error)) from error


def read_without_keys(data: bytes, name: str) -> Document:
    """A key that this process holds must not reach the cache, the run or a prompt."""
    document, mask = read_document(data, name), Redactor(os.environ).masked
    links = [link for link in document.links if mask(link.target) == link.target]
    update = {"text": mask(document.text), "title": mask(document.title), "links": links}
    return document.model_copy(update=update)


def outcome_of(document: Document, sha256: str) -> Outcome:
    text_sha256 = sha256_of(document.text)
    return Outcome(sha256=sha256, text_sha256=text_sha256, scanned_pages=document.scanned_pages)


def known_outcome(path: Path, name: str, cache: DocumentCache) -> Outcome | None:
    """The outcome, if it can be had without parsing the file."""
    try:
        _check_readable(path)
        digest = hashlib.sha256()
        with path.open("rb", buffering=0) as file:
            while chunk := file.read(limits.MEGABYTE):
                digest.update(chunk)
    except OSError as error:
        return Outcome(cause=cause_of(error))
    except UnreadableError as error:
        return Outcome(cause=str(error))
    return cache.outcome(digest.hexdigest(), name)


def needs_isolation(path: Path) -> bool:
    """Whether a native parser, or sheer size, could take down the process that reads it."""
    try:
        with path.open("rb") as file:
            head = file.read(1024)
        return b"%PDF-" in head or is_binary(head) or path.stat().st_size > limits.MEGABYTE
    except OSError:
        return False


def extract(path: Path, name: str, cache: DocumentCache) -> Outcome:
    try:
        data = read_bytes(path)
    except UnreadableError as error:
        return Outcome(cause=str(error))
    sha256 = sha256_of(data)
    try:
        document = read_without_keys(data, name)
        outcome = outcome_of(document, sha256)
    except UnreadableError as error:
        document = None
        is_document = not isinstance(error, NotADocumentError)
        outcome = Outcome(sha256=sha256, cause=str(error), is_document=is_document)
        if isinstance(error.__cause__, MemoryError):
            return outcome
    cache.store(name, outcome, document)
    return outcome


def _check_readable(path: Path) -> None:
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise UnreadableError("it is a pipe or a device, not a file", "Save its content to a file.")
    limits.check_size(status.st_size, limits.MAX_FILE_BYTES)
