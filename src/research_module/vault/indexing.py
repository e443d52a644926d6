"""Puts one note into the index, or takes it out."""

import os
import re
import sqlite3
from datetime import date
from pathlib import Path

from research_module.text.terms import is_bigram, words
from research_module.vault import markup
from research_module.vault.database import Database
from research_module.vault.names import tail_of, tails_of
from research_module.vault.notes import Note, parse_note
from research_module.vault.place import Vault

_ADDRESS = re.compile(r"https?://(?:www\.)?([^\s\"'<>()\[\]\\#]+)")
_DOI = re.compile(r"10\.\d{4,9}/[^\s\"<>\[\]\\#]+")
_MOST_MENTIONS = 500


def read_note(vault: Vault, path: Path) -> Note:
    try:
        return parse_note(vault.decode(path.read_bytes()).replace("\0", ""))
    except OSError as error:
        return Note({}, "", f"it cannot be read ({error.strerror})")


def add(vault: Vault, database: Database, path: bytes, modified: int) -> tuple[str, str]:
    """Gives the note's id, and its fault if it has one. An edited note keeps its key."""
    note = read_note(vault, vault.notes / os.fsdecode(path))
    identifier = path[:-3].decode("utf-8", "replace")
    title = note.title or identifier.rpartition("/")[2]
    row = {"path": path, "modified": modified, "id": identifier, "title": title}
    row |= _described(note, modified)
    columns, values = ", ".join(row), ", ".join(f":{name}" for name in row)
    (key,) = database.execute(
        f"""INSERT INTO notes ({columns}) VALUES ({values})
        ON CONFLICT (path) DO UPDATE SET ({columns}) = ({values}) RETURNING key""",
        row,
    ).fetchone()
    tails = tails_of(identifier, title, str(row["names"]), note.one("url"))
    database.executemany("INSERT INTO tails VALUES (?, ?)", [(key, tail) for tail in tails])
    labels = [title, *note.tags, *note.many("aliases")]
    if note.kind == "note":
        labels.append(identifier)
    _add_words(database, key, " ".join(labels), markup.plain_text(note.visible_body))
    _add_references(database, key, note)
    for table in ("tails", "links"):
        _unsettle(database, table, key)
    return identifier, note.fault


def remove(database: Database, path: bytes) -> None:
    clear(database, path)
    database.execute("DELETE FROM notes WHERE path = ?", [path])


def clear(database: Database, path: bytes) -> None:
    """Takes out what was read from the note, so that it can be added again."""
    found = database.execute("SELECT key FROM notes WHERE path = ?", [path]).fetchone()
    if found is None:
        raise sqlite3.DatabaseError("it lists a note that it does not hold")
    (key,) = found
    database.execute("DELETE FROM words WHERE rowid = ?", [key])
    _unsettle(database, "tails", key)
    for table in ("links", "tails", "mentions", "retractions", "vectors"):
        database.execute(f"DELETE FROM {table} WHERE note = ?", [key])


def _unsettle(database: Database, table: str, key: int) -> None:
    """Links with these tails have to be looked up again."""
    database.execute(f"INSERT INTO unsettled SELECT tail FROM {table} WHERE note = ?", [key])


def _described(note: Note, modified: int) -> dict[str, str | int]:
    days = (note.day(name) for name in ("fetched", "updated", "date", "created"))
    updated = next(filter(None, days), None) or date.fromtimestamp(modified / 1e9)
    address = next(iter(_addresses(note.one("url"))), "")
    whole_page = note.one("origin") == "web" and note.one("access") != "excerpt"
    return {
        "kind": note.kind,
        "marked": note.status,
        "updated": updated.isoformat(),
        "names": "\n".join([*note.many("aliases"), *note.many("id")]),
        "fault": note.fault,
        "url": note.one("url"),
        "host": address.partition("/")[0],
        "address": address,
        "doi": note.one("doi").lower(),
        "source_type": note.one("source_type") if note.kind == "source" else note.kind,
        "published": str(note.day("published") or ""),
        "run": note.one("run"),
        "named": note.flag("named"),
        "reusable": note.kind == "source" and whole_page and note.intact,
        "retracted": note.flag("retracted"),
    }


def _add_words(database: Database, key: int, labels: str, text: str) -> None:
    in_labels, in_text = _searchable(labels), _searchable(text)
    # Unspaced text is indexed in pairs of characters, which a word of one would never match.
    both = in_labels + in_text
    characters = "" if both.isascii() else " ".join(sorted(filter(is_bigram, set(both))))
    database.execute(
        "INSERT INTO words (rowid, title, body, characters, text) VALUES (?, ?, ?, ?, ?)",
        [key, in_labels, in_text, characters, text],
    )


def _searchable(text: str) -> str:
    """SQLite splits ASCII into the same words by itself."""
    return text if text.isascii() else " ".join(words(text))


def _add_references(database: Database, key: int, note: Note) -> None:
    body, cited = note.visible_body, markup.link_targets(" ".join(note.many("cites")))
    if note.kind == "note":
        body += "\n\n" + "\n".join(value for values in note.fields.values() for value in values)
    targets = dict.fromkeys([*markup.link_targets(body), *cited])
    database.executemany(
        "INSERT INTO links VALUES (?, ?, ?, ?, NULL)",
        [(key, target, tail_of(target), target in cited) for target in targets],
    )
    retracted = [*note.many("found_retracted"), *note.many("doi")[: note.flag("retracted")]]
    database.executemany(
        "INSERT INTO retractions VALUES (?, ?)", [(key, doi.lower()) for doi in retracted]
    )
    if note.kind != "report":  # a report's citations count as usefulness instead
        dois = [doi.rstrip(".,;)").lower() for doi in _DOI.findall(note.body)]
        mentioned = list(dict.fromkeys([*dois, *_addresses(note.body)]))[:_MOST_MENTIONS]
        database.executemany("INSERT INTO mentions VALUES (?, ?)", [(key, m) for m in mentioned])


def _addresses(text: str) -> list[str]:
    """Spelled so that two links to one page compare equal."""
    return [bare for found in _ADDRESS.findall(text) if (bare := found.rstrip(".,;/").lower())]
