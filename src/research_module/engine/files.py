"""A run's finished files, read only if they match their recorded hashes."""

from pathlib import Path
from typing import cast

from research_module.contracts.base import Artifact, Slot, sha256_of
from research_module.contracts.errors import IntegrityError
from research_module.engine import envelopes


class HashedFiles:
    def __init__(self, root: Path, hashes: dict[str, str]) -> None:
        self.root = root
        self.hashes = hashes
        self._parsed: dict[tuple[str, str], Artifact] = {}

    def hash_of(self, path: str) -> str:
        if path not in self.hashes:
            raise IntegrityError(f"{self.root / path} is needed, but no finished step wrote it")
        return self.hashes[path]

    def read[T: Artifact](self, slot: Slot[T]) -> T:
        version = (slot.path, self.hash_of(slot.path))
        if version in self._parsed:
            return cast(T, self._parsed[version])
        artifact = envelopes.decode(self.read_bytes(slot.path), slot.model, self.root / slot.path)
        # Sources are many and large; everything else is read again and again.
        if not slot.path.startswith("sources/"):
            self._parsed[version] = artifact
        return artifact

    def read_text(self, path: str) -> str:
        return self.read_bytes(path).decode("utf-8")

    def read_bytes(self, path: str) -> bytes:
        expected = self.hash_of(path)
        with envelopes.repairable(self.root):
            data = envelopes.read_bytes(self.root / path)
            if sha256_of(data) != expected:
                raise envelopes.damaged(self.root / path, "it does not match its recorded hash")
        return data

    def faults(self) -> dict[str, IntegrityError]:
        """Every recorded file that is missing or changed, by path."""
        faults: dict[str, IntegrityError] = {}
        for path in self.hashes:
            try:
                self.read_bytes(path)
            except IntegrityError as error:
                faults[path] = error
        return faults
