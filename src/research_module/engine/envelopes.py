"""The stored form of an artifact: its kind, its schema version and its data."""

from collections.abc import Generator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError, create_model
from pydantic_core import from_json

from research_module.contracts.base import FORMAT_VERSION, Artifact, Slot
from research_module.contracts.errors import IntegrityError, NewerFormatError

_INDENT_BELOW_BYTES = 200_000  # small files are for people too; large ones only cost space
_HEAD_BYTES = 4096


def encode(artifact: Artifact) -> bytes:
    envelope = _envelope(type(artifact))(
        kind=artifact.artifact_kind, schema_version=FORMAT_VERSION, data=artifact
    )
    text = envelope.model_dump_json()
    if len(text) < _INDENT_BELOW_BYTES:
        text = envelope.model_dump_json(indent=1)
    return f"{text}\n".encode()


def decode[T: Artifact](data: bytes, model: type[T], name: str | Path) -> T:
    try:
        envelope: Any = _envelope(model).model_validate_json(data)
    except ValidationError as error:
        with suppress(ValueError):
            _refuse_newer(from_json(data), name)
        fault = error.errors()[0]
        where = ".".join(map(str, fault["loc"]))
        raise damaged(name, f"{where}: {fault['msg']}" if where else fault["msg"]) from None
    _refuse_newer(dict(envelope), name)
    if envelope.kind != model.artifact_kind:
        raise damaged(name, f"it is not a {model.artifact_kind}")
    return envelope.data


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        raise IntegrityError(f"{path} is missing") from None
    except OSError as error:
        raise IntegrityError(f"Cannot read {path}: {error.strerror}") from None


def load[T: Artifact](root: Path, slot: Slot[T]) -> T:
    """Validated, but not checked against a recorded hash."""
    return decode(read_bytes(root / slot.path), slot.model, root / slot.path)


def read_head(path: Path, until: str = "schema_version") -> Any:
    """The envelope as far as that key, not validated. Raises OSError or ValueError."""
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
        if not all(f'"{key}":'.encode() in head for key in (until, "schema_version")):
            head += file.read()
    envelope = from_json(head, allow_partial=True)
    _refuse_newer(envelope, path)
    return envelope


def require_known_format(folder: Path) -> None:
    """To be called before anything is written in the folder of a run, mission or vault."""
    for path in sorted(folder.glob("*.json")):
        with suppress(OSError, ValueError):  # damage is for whoever reads the file to report
            read_head(path)


@contextmanager
def repairable(root: Path) -> Generator[None]:
    """Damage that is met inside is of a kind that a resume can redo."""
    try:
        yield
    except IntegrityError as error:
        step = f"Restore it, or redo the work: research resume {root.name} --repair"
        raise IntegrityError(error.cause, step) from None


def damaged(name: str | Path, how: str) -> IntegrityError:
    return IntegrityError(f"{name} is damaged ({how})")


def _refuse_newer(envelope: Any, name: str | Path) -> None:
    match envelope:
        case {"schema_version": int(version)} if version > FORMAT_VERSION:
            raise NewerFormatError(
                f"{name} was written by a newer release of research", "Upgrade research to open it."
            )
        case _:
            return


@cache
def _envelope(model: type[Artifact]) -> type[BaseModel]:
    return create_model("Envelope", kind=(str, ...), schema_version=(int, ...), data=(model, ...))
