"""One writer per folder: a lock, and a staging folder that a takeover renames away."""

import fcntl
import os
import secrets
import shutil
import time
from collections.abc import Generator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from research_module.contracts.errors import BusyError, IntegrityError
from research_module.engine.envelopes import require_known_format

_LOCK = ".lock"
_STAGING = ".staging"
_ORPHAN_GRACE_SECONDS = 3.0


class OwnershipLost(BaseException):
    """Another owner took the run over. Outside Exception, so that no handler carries on."""


@dataclass(frozen=True)
class Owner:
    root: Path
    token: str
    lock_fd: int

    @property
    def staging(self) -> Path:
        return self.root / _STAGING / self.token

    def confirm(self) -> None:
        if not self.staging.is_dir():
            raise OwnershipLost


@contextmanager
def own(root: Path, *, take_over: bool = False) -> Generator[Owner]:
    """Hold the folder. `take_over` displaces an owner that is presumed dead but holds the lock."""
    require_known_format(root)
    try:
        owner = Owner(root, secrets.token_hex(8), _lock(root, take_over))
    except OSError as error:
        raise IntegrityError(f"Cannot lock {root / _LOCK}: {error.strerror}") from None
    try:
        _replace_staging(owner)
        yield owner
    finally:
        shutil.rmtree(owner.staging, ignore_errors=True)
        os.close(owner.lock_fd)


def is_owned(root: Path) -> bool:
    try:
        fd = os.open(root / _LOCK, os.O_RDONLY)
    except OSError:
        return False
    try:
        return not _try_lock(fd, fcntl.LOCK_SH)
    finally:
        os.close(fd)


def _lock(root: Path, take_over: bool) -> int:
    path = root / _LOCK
    if take_over and is_owned(root):
        path.unlink(missing_ok=True)
    fd = os.open(path, os.O_RDWR | os.O_CREAT, 0o666)
    deadline = time.monotonic() + _ORPHAN_GRACE_SECONDS
    while not _try_lock(fd, fcntl.LOCK_EX):
        # Worth a moment: a reader's probe, or a phase process about to notice its parent's death.
        if time.monotonic() > deadline or (is_owned(root) and _holder_lives(fd)):
            os.close(fd)
            raise BusyError(f"{root.name} is busy in another process")
        time.sleep(0.02)
    with suppress(OSError):  # only a hint, and a full disk has a better message later
        os.pwrite(fd, f"{os.getpid():<10}".encode(), 0)
    return fd


def _try_lock(fd: int, mode: int) -> bool:
    try:
        fcntl.flock(fd, mode | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _holder_lives(fd: int) -> bool:
    try:
        os.kill(int(os.pread(fd, 10, 0)), 0)
    except (ProcessLookupError, ValueError):
        return False
    except PermissionError:
        pass
    return True


def _replace_staging(owner: Owner) -> None:
    folder = owner.staging.parent
    try:
        folder.mkdir(exist_ok=True)
        for earlier in list(folder.iterdir()):
            with suppress(FileNotFoundError):
                retired = earlier.rename(folder / f"retired-{secrets.token_hex(8)}")
                shutil.rmtree(retired, ignore_errors=True)
        owner.staging.mkdir()
    except OSError as error:
        raise IntegrityError(f"Cannot write {folder}: {error.strerror}") from None
