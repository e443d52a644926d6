"""Every change to a note's file. Nothing that a person wrote is ever lost."""

import codecs
import shutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from research_module.contracts.base import Artifact
from research_module.contracts.errors import InputError
from research_module.engine import envelopes
from research_module.engine.store import write_atomically
from research_module.vault import front_matter
from research_module.vault.front_matter import Value
from research_module.vault.notes import Note, parse_note
from research_module.vault.place import Vault, locked

# Latin-1 carries the bytes of any other encoding through unchanged.
_ENCODINGS = (
    (codecs.BOM_UTF8, "latin-1"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (b"", "latin-1"),
)


class _Format(Artifact):
    """Notes have no envelope, so this one gives their format. A vault without it has format 1."""

    artifact_kind = "vault_format"


@dataclass(frozen=True)
class Draft:
    id: str
    fields: Mapping[str, Value]
    body: str
    first_status: str
    # Given the note that is there already, the fields in which it knows better.
    kept_from: Callable[[Note], Mapping[str, Value]] = lambda _note: {}


def put(vault: Vault, draft: Draft) -> None:
    """Adds the note, or brings it up to date unless a person has edited it."""
    path = vault.notes / f"{draft.id}.md"
    _make_ready(vault)
    with locked(vault.notes):
        old = vault.decode(path.read_bytes()) if path.exists() else None
        if old is None:
            text = _sealed("", {**draft.fields, "status": draft.first_status}, draft.body)
        elif (note := parse_note(old)).intact:
            header = old.removesuffix(note.body)
            text = _sealed(header, {**draft.fields, **draft.kept_from(note)}, draft.body)
        else:
            return
        if text != old:
            write_atomically(path, text.encode("utf-8", "replace"))


def set_status(vault: Vault, path: Path, status: str) -> None:
    """Changes one line, and keeps the file's encoding and line endings."""
    with locked(vault.notes):
        data = path.read_bytes()
        mark, encoding = next(pair for pair in _ENCODINGS if data.startswith(pair[0]))
        text = data.removeprefix(mark).decode(encoding, "replace")
        changed = mark + front_matter.with_fields(text, {"status": status}).encode(encoding)
        before, after = parse_note(vault.decode(data)), parse_note(vault.decode(changed))
        if before.fault or after != Note({**before.fields, "status": [status]}, before.body):
            raise InputError(
                f"The front matter of {path.name} cannot be changed safely",
                f"Open {path} and write `status: {status}` yourself.",
            )
        target = path.resolve()
        staged = target.with_name(f".{target.name[:40]}.marked")
        write_atomically(staged, changed)
        shutil.copymode(target, staged)
        staged.replace(target)


def _make_ready(vault: Vault) -> None:
    envelopes.require_known_format(vault.folder)
    vault.notes.mkdir(parents=True, exist_ok=True)
    if not (marker := vault.folder / "format.json").exists():
        write_atomically(marker, envelopes.encode(_Format()))


def _sealed(header: str, fields: Mapping[str, Value], body: str) -> str:
    text = f"{front_matter.with_fields(header, fields)}\n{body}\n"
    return front_matter.with_fields(text, {"checksum": parse_note(text).checksum})
