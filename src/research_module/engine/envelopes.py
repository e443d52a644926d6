"""The stored form of an artifact: its kind, its schema version and its data."""

import json
from collections.abc import Generator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError, create_model

from research_module.contracts.base import Artifact, Slot
from research_module.contracts.errors import InputError, IntegrityError

_INDENT_BELOW_BYTES = 200_000  # small files are for people too; large ones only cost space


def encode(artifact: Artifact) -> bytes:
    envelope = _envelope(type(artifact))(
        kind=artifact.artifact_kind, schema_version=artifact.schema_version, data=artifact
    )
    text = envelope.model_dump_json()
    if len(text) < _INDENT_BELOW_BYTES:
        text = envelope.model_dump_json(indent=1)
    return f"{text}\n".encode()


def decode[T: Artifact](data: bytes, model: type[T], name: str | Path) -> T:
    try:
        envelope: Any = _envelope(model).model_validate_json(data)
    except ValidationError as error:
        _refuse_newer(data, model, name)
        fault = error.errors()[0]
        where = ".".join(map(str, fault["loc"]))
        raise damaged(name, f"{where}: {fault['msg']}" if where else fault["msg"]) from None
    if (envelope.kind, envelope.schema_version) != (model.artifact_kind, model.schema_version):
        _refuse_newer(data, model, name)
        raise damaged(name, f"it is not a {model.artifact_kind} of version {model.schema_version}")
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


def _refuse_newer(data: bytes, model: type[Artifact], name: str | Path) -> None:
    try:
        newer = json.loads(data)["schema_version"] > model.schema_version
    except (ValueError, KeyError, TypeError, RecursionError):
        return
    if newer:
        raise InputError(
            f"{name} was written by a newer release of research", "Upgrade research to open it."
        )


@cache
def _envelope(model: type[Artifact]) -> type[BaseModel]:
    return create_model("Envelope", kind=(str, ...), schema_version=(int, ...), data=(model, ...))
