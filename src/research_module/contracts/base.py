"""What every stored model has in common."""

import hashlib
from dataclasses import dataclass
from typing import ClassVar

from pydantic import BaseModel, ConfigDict

# Of runs, missions and vaults. It rises when a release stores what the last one cannot read.
FORMAT_VERSION = 1


class Record(BaseModel):
    # Deferred, so that a command builds only the validators it uses.
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, defer_build=True)


class Artifact(Record):
    """A record stored as a file of its own, in an envelope naming its kind and version."""

    artifact_kind: ClassVar[str]


@dataclass(frozen=True)
class Slot[T: Artifact]:
    """Where an artifact lives, relative to the run."""

    path: str
    model: type[T]


def sha256_of(content: str | bytes) -> str:
    data = content.encode("utf-8", "surrogatepass") if isinstance(content, str) else content
    return hashlib.sha256(data).hexdigest()


def content_id(prefix: str, *parts: str | int) -> str:
    """An id that comes out the same on every resume."""
    return f"{prefix}-{sha256_of('\x1f'.join(map(str, parts)))[:10]}"
