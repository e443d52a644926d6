"""Where a vault is, and how processes take turns in it."""

import fcntl
import os
import time
from collections.abc import Callable, Generator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

_PATIENCE_SECONDS = 20
_POLL_SECONDS = 0.01


@dataclass(frozen=True)
class Vault:
    folder: Path
    fresh_days: int  # how long a page counts as current after it was fetched
    decode: Callable[[bytes], str]  # people save notes in any encoding

    @property
    def notes(self) -> Path:
        return self.folder / "notes"

    @property
    def database(self) -> Path:
        return self.folder / "index.db"

    def explain(self, error: Exception) -> str:
        """Fit to be stored in a run, which holds no absolute path."""
        cause = error.strerror if isinstance(error, OSError) else getattr(error, "cause", None)
        return str(cause or error).replace(str(self.folder), self.folder.name)


@contextmanager
def locked(folder: Path) -> Generator[None]:
    """The lock is on the folder itself, so it leaves no file and dies with its process."""
    handle = os.open(folder, os.O_RDONLY)
    try:
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not _try_to_lock(handle):
            if time.monotonic() > deadline:
                raise TimeoutError("another process keeps it locked")
            time.sleep(_POLL_SECONDS)
        yield
    finally:
        os.close(handle)


def _try_to_lock(handle: int) -> bool:
    try:
        fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
