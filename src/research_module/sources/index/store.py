"""The index on disk: an entry for each file and a database for each set. Any may be lost."""

import hashlib
import json
import os
import secrets
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path

from research_module.contracts.base import sha256_of
from research_module.contracts.library import Library, PinnedFile
from research_module.sources.index.entries import Entry, LinkEntry, PassageEntry
from research_module.sources.library.cache import reader_version
from research_module.text import terms

_DATABASES_KEPT = 12
_CHECKSUM_BYTES = 4


@cache
def _index_version() -> str:
    """A hash of the code that shapes the index, so that no change to it can leave a stale one."""
    here, texts = Path(__file__).parent, Path(terms.__file__).parent
    modules = [here / f"{name}.py" for name in ("passages", "entries", "assembly")]
    modules += [texts / f"{name}.py" for name in ("terms", "function_words", "language")]
    digest = hashlib.sha256(reader_version().encode("ascii"))
    for module in modules:
        digest.update(module.read_bytes())
    return digest.hexdigest()[:12]


class IndexStore:
    def __init__(self, cache_dir: Path) -> None:
        self._folder = cache_dir / "index" / _index_version()

    def entry(self, file: PinnedFile) -> Entry | None:
        if (data := _read(self._entry_path(file))) is None:
            return None
        source_id, name, language, title, passages, links = json.loads(data)
        passages = [PassageEntry(*passage) for passage in passages]
        return Entry(source_id, name, language, title, passages, [LinkEntry(*x) for x in links])

    def has_entry(self, file: PinnedFile) -> bool:
        return os.path.exists(self._entry_path(file))  # noqa: PTH110 (never raises)

    def keep_entry(self, file: PinnedFile, entry: Entry) -> None:
        _write(self._entry_path(file), json.dumps(entry, separators=(",", ":")).encode("ascii"))

    def database(self, library: Library) -> bytes | None:
        path = self._database_path(library)
        with suppress(OSError):
            os.utime(path)
        return _read(path)

    def keep_database(self, library: Library, image: bytes) -> None:
        """Every edit of a file makes a new set, so only the sets used last are kept."""
        path = self._database_path(library)
        _write(path, image)
        with suppress(OSError):
            kept = sorted(path.parent.iterdir(), key=lambda other: -other.stat().st_mtime)
            for stale in kept[_DATABASES_KEPT:]:
                stale.unlink()

    def _entry_path(self, file: PinnedFile) -> Path:
        return self._folder / "files" / sha256_of(file.source_id + file.sha256)[:40]

    def _database_path(self, library: Library) -> Path:
        files = "".join(file.source_id + file.sha256 for file in library.files)
        return self._folder / "sets" / f"{sha256_of(files)[:40]}.sqlite"


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data, 1).to_bytes(_CHECKSUM_BYTES)


def _read(path: Path) -> bytes | None:
    try:
        with path.open("rb") as file:
            data = file.read(max(os.fstat(file.fileno()).st_size - _CHECKSUM_BYTES, 0))
            return data if file.read() == _checksum(data) else None
    except OSError:
        return None


def _write(path: Path, data: bytes) -> None:
    """The checksum stands in for fsync. A cache that cannot be written only costs time."""
    draft = path.with_name(f"{secrets.token_hex(8)}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        with draft.open("wb") as file:
            file.writelines((data, _checksum(data)))
        draft.replace(path)
    except OSError:
        with suppress(OSError):
            draft.unlink()
