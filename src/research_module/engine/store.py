"""Atomic writes: stage, fsync, read back, rename, fsync the folder."""

import errno
import os
import secrets
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from research_module.contracts.base import Artifact, Slot, sha256_of
from research_module.contracts.errors import IntegrityError
from research_module.engine import envelopes
from research_module.engine.ownership import Owner


class Store:
    def __init__(self, owner: Owner) -> None:
        self.owner = owner
        self.root = owner.root

    def write[T: Artifact](self, slot: Slot[T], artifact: T, *, last: bool = True) -> str:
        """Returns the file's hash. Unless it is the `last`, a later write syncs its folder."""
        return self.write_bytes(
            slot.path,
            envelopes.encode(artifact),
            lambda data: envelopes.decode(data, slot.model, self.root / slot.path),
            last=last,
        )

    def write_bytes(
        self,
        path: str,
        data: bytes,
        validate: Callable[[bytes], object] | None = None,
        *,
        last: bool = True,
    ) -> str:
        try:
            write_atomically(self.root / path, data, self.owner.staging, validate, last=last)
        except IntegrityError:
            self.owner.confirm()
            raise
        return sha256_of(data)


def write_atomically(
    target: Path,
    data: bytes,
    staging: Path | None = None,
    validate: Callable[[bytes], object] | None = None,
    *,
    last: bool = True,
) -> None:
    """With no `staging` folder, the file is staged beside its target."""
    staged = (staging or target.parent) / f".{secrets.token_hex(8)}.tmp"
    try:
        if staging is None:
            _make_folder(target.parent)
        with staged.open("w+b") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
            file.seek(0)
            written = file.read()
        if written != data:
            raise OSError(errno.EIO, "it reads back differently")
        if validate:
            validate(written)
        _make_folder(target.parent)
        staged.replace(target)
        if last:
            sync_folder(target.parent)
    except OSError as error:
        raise write_failure(target, error) from None
    finally:
        with suppress(OSError):
            staged.unlink()


def write_failure(path: Path, error: OSError) -> IntegrityError:
    full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    return IntegrityError(
        f"Cannot write {path}: {error.strerror}",
        "Free some disk space; finished work is kept." if full else "",
    )


def sync_folder(folder: Path) -> None:
    fd = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(fd)
    finally:
        os.close(fd)


def _make_folder(folder: Path) -> None:
    if not folder.is_dir():
        _make_folder(folder.parent)
        folder.mkdir(exist_ok=True)
        sync_folder(folder.parent)
