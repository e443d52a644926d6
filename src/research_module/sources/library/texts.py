"""Gives back the text of a pinned file."""

from contextlib import suppress
from pathlib import Path

from research_module.contracts.base import sha256_of
from research_module.contracts.document import Document
from research_module.contracts.errors import InputError, IntegrityError, UnreadableError
from research_module.contracts.library import PinnedFile
from research_module.contracts.sources import SourceText
from research_module.sources.library.cache import DocumentCache
from research_module.sources.library.extract import outcome_of, read_bytes, read_without_keys
from research_module.sources.library.names import locate

_RESTORE = "Put the file back as it was and resume, or start a new run."


def load_text(file: PinnedFile, *, run_root: Path, cache_dir: Path) -> SourceText:
    cache = DocumentCache(cache_dir)
    document = cache.document(file.sha256, file.name) or _extract_again(file, run_root, cache)
    text = SourceText.of(document, url=file.path, name=file.name, origin="file", supplied=True)
    if text.source.id != file.source_id:
        raise IntegrityError(
            f"This version reads {file.name} differently from the one that started the run",
            "Resume with that version, or start a new run.",
        )
    return text


def _extract_again(file: PinnedFile, run_root: Path, cache: DocumentCache) -> Document:
    try:
        data = read_bytes(locate(file.path, run_root))
        if sha256_of(data) != file.sha256:
            raise InputError(f"{file.name} has changed since the run started", _RESTORE)
        document = read_without_keys(data, file.name)
    except UnreadableError as error:
        raise InputError(f"{file.name} can no longer be read: {error.cause}", _RESTORE) from error
    with suppress(IntegrityError):  # The text is at hand, whether or not it can be kept.
        cache.store(file.name, outcome_of(document, file.sha256), document)
    return document
