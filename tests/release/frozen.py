"""`format-1/` is a user's folder as the first release left it. It is never edited or remade."""

import hashlib
import shutil
from pathlib import Path

FORMAT_1 = Path(__file__).with_name("format-1")


def thaw(folder):
    return shutil.copytree(FORMAT_1, folder, dirs_exist_ok=True)


def contents(folder):
    """Every file's bytes, and None for a folder."""
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() if path.is_file() else None
        for path in folder.rglob("*")
    }


def digest(folder):
    return hashlib.sha256(repr(sorted(contents(folder).items())).encode()).hexdigest()[:32]
