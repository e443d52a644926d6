"""Pinned model files, kept in the standard Hugging Face cache.

The hub's own client is not used: it is slow to import, prints, retries for minutes, and takes
its timeouts from the environment, while a run must go on without a model within seconds.
"""

import hashlib
import os
import queue
import threading
import uuid
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

type Progress = Callable[[int, int], None]  # bytes done, bytes in all

PATIENCE_SECONDS = 4.0
# A hub that has answered once is there, but a mirror may have to fetch a large file first.
STALL_SECONDS = 60.0
# A hub that cannot deliver this much within our patience counts as hung.
_CHUNK_BYTES = 64 * 1024
_PROGRESS_BYTES = 1024 * 1024


@dataclass(frozen=True)
class PinnedFile:
    name: str
    size: int
    sha256: str


@dataclass(frozen=True)
class PinnedModel:
    repository: str
    revision: str
    tokenizer: PinnedFile
    weights: PinnedFile


def model_folder(
    model: PinnedModel, *, download: bool, on_progress: Progress | None = None
) -> Path | None:
    """The folder that holds the model's intact files, or None if they cannot be had."""
    folder = _cache() / f"models--{model.repository.replace('/', '--')}"
    snapshot = folder / "snapshots" / model.revision
    files = (model.tokenizer, model.weights)
    missing = [file for file in files if not _is_intact(folder, snapshot / file.name, file)]
    if not missing:
        return snapshot
    if not download or os.environ.get("HF_HUB_OFFLINE", "").upper() in {"1", "ON", "YES", "TRUE"}:
        return None
    endpoint = (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")
    advance = _meter(sum(file.size for file in missing), on_progress)
    try:
        patience = PATIENCE_SECONDS
        for file in missing:
            url = f"{endpoint}/{model.repository}/resolve/{model.revision}/{file.name}"
            blob = folder / "blobs" / file.sha256
            _download(_chunks(url, patience), file, blob, advance)
            patience = STALL_SECONDS
            _link(blob, snapshot / file.name)
            _record_check(folder, snapshot / file.name, file)
    except OSError:
        return None
    return snapshot


def _cache() -> Path:
    env = os.environ
    home = env.get("HF_HOME") or f"{env.get('XDG_CACHE_HOME') or '~/.cache'}/huggingface"
    return Path(os.path.expandvars(env.get("HF_HUB_CACHE") or f"{home}/hub")).expanduser()


def _is_intact(folder: Path, path: Path, file: PinnedFile) -> bool:
    """Hashing takes longer than loading, so a file is hashed again only once it has changed."""
    with suppress(OSError):
        if _stamp_path(folder, file).read_bytes() == _stamp(path):
            return True
    try:
        with path.open("rb") as content:
            intact = hashlib.file_digest(content, "sha256").hexdigest() == file.sha256
    except OSError:
        return False
    if intact:
        _record_check(folder, path, file)
    return intact


def _stamp_path(folder: Path, file: PinnedFile) -> Path:
    return folder / f".checked-{file.sha256}"


def _stamp(path: Path) -> bytes:
    status = path.stat()
    return f"{status.st_size} {status.st_mtime_ns}".encode()


def _record_check(folder: Path, path: Path, file: PinnedFile) -> None:
    with suppress(OSError):  # the cache may be read-only
        _stamp_path(folder, file).write_bytes(_stamp(path))


def _meter(total: int, on_progress: Progress | None) -> Callable[[int], None]:
    done = reported = 0

    def advance(size: int) -> None:
        nonlocal done, reported
        done += size
        if on_progress and (not reported or done == total or done - reported >= _PROGRESS_BYTES):
            reported = done
            on_progress(done, total)

    return advance


def _download(
    chunks: Generator[bytes], file: PinnedFile, blob: Path, advance: Callable[[int], None]
) -> None:
    blob.parent.mkdir(parents=True, exist_ok=True)
    partial = blob.with_name(f"{blob.name}.{uuid.uuid4().hex}.incomplete")
    digest = hashlib.sha256()
    try:
        with partial.open("wb") as output, closing(chunks):
            for chunk in chunks:
                if output.tell() + len(chunk) > file.size:
                    raise OSError(f"{file.name} is larger than the pinned file")
                output.write(chunk)
                digest.update(chunk)
                advance(len(chunk))
            output.flush()
            os.fsync(output.fileno())
        if digest.hexdigest() != file.sha256:
            raise OSError(f"{file.name} is not the pinned file")
        partial.replace(blob)
    finally:
        partial.unlink(missing_ok=True)


def _link(blob: Path, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    link = path.with_name(f".{uuid.uuid4().hex}")
    try:
        link.symlink_to(os.path.relpath(blob, path.parent))
    except OSError:  # a file system without links
        link = blob
    link.replace(path)


def _chunks(url: str, patience: float) -> Generator[bytes]:
    """The body, read in a thread that can be abandoned: no socket timeout covers a DNS lookup."""
    import httpx

    arrived: queue.SimpleQueue[bytes | Exception | None] = queue.SimpleQueue()
    abandoned = threading.Event()

    def receive() -> None:
        try:
            with httpx.stream("GET", url, follow_redirects=True, timeout=patience) as reply:
                for chunk in reply.raise_for_status().iter_bytes(_CHUNK_BYTES):
                    if abandoned.is_set():
                        return
                    arrived.put(chunk)
            arrived.put(None)
        except Exception as error:
            arrived.put(error)

    threading.Thread(target=receive, daemon=True).start()
    try:
        while (item := arrived.get(timeout=patience)) is not None:
            if isinstance(item, Exception):
                raise ConnectionError("the model hub failed") from item
            yield item
    except queue.Empty:
        raise TimeoutError("the model hub does not answer") from None
    finally:
        abandoned.set()
