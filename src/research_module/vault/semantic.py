"""Search by meaning: passages of each note are embedded once and kept in the index."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import batched

import numpy as np

from research_module.neural.embedder import Embedder
from research_module.neural.weights import Floats
from research_module.vault.database import Database, with_database
from research_module.vault.place import Vault
from research_module.vault.syncing import with_index

_PASSAGE_CHARACTERS = 900
_MOST_PASSAGES = 6
_NOTES_AT_ONCE = 32
_LEAST_SIMILARITY = 0.25
_FUSION_OFFSET = 60
_UNEMBEDDED = "SELECT key, modified FROM notes WHERE key NOT IN (SELECT note FROM vectors)"


def embed_ahead(vault: Vault, embedder: Embedder, on_progress: Callable[[int, int], None]) -> None:
    """In batches, with the index unlocked meanwhile: it can take minutes, and may be cut short."""
    waiting = with_index(vault, lambda database, _: database.execute(_UNEMBEDDED).fetchall())
    for number, batch in enumerate(batched(waiting, _NOTES_AT_ONCE)):
        passages = with_database(vault, partial(_passages_of, batch))
        with_database(vault, partial(_store, _embedded(embedder, passages)))
        on_progress(number * _NOTES_AT_ONCE + len(batch), len(waiting))


def nearest(database: Database, embedder: Embedder, query: str, among: Sequence[int]) -> list[int]:
    """Notes by their closest passage, leaving out those that have none close enough."""
    late = _passages_of(database.execute(_UNEMBEDDED).fetchall(), database)
    _store(_embedded(embedder, late), database)
    (wanted,) = embedder.embed([query])
    closeness: dict[int, float] = {}
    for key, blob in database.execute("SELECT note, passages FROM vectors"):
        vectors: Floats = np.frombuffer(blob, np.float32).reshape(-1, len(wanted))
        closeness[key] = float((vectors @ wanted).max())
    close = (key for key in among if closeness[key] >= _LEAST_SIMILARITY)
    return sorted(close, key=lambda key: -closeness[key])


def fused(*rankings: Sequence[int]) -> list[int]:
    """Reciprocal rank fusion."""
    scores = Counter[int]()
    for ranking in rankings:
        scores.update({key: 10**9 // (_FUSION_OFFSET + at) for at, key in enumerate(ranking)})
    return [key for key, _ in scores.most_common()]


type _Version = tuple[int, int]  # a note's key, and when its file was last modified


def _passages_of(notes: Sequence[_Version], database: Database) -> dict[_Version, list[str]]:
    query = """SELECT notes.title, text FROM notes JOIN words ON words.rowid = key
        WHERE key = ? AND modified = ?"""
    return {note: _passages(*row) for note in notes for row in database.execute(query, note)}


def _passages(title: str, text: str) -> list[str]:
    """A long note is sampled evenly."""
    stride = max(_PASSAGE_CHARACTERS, -(-len(text) // _MOST_PASSAGES))
    starts = range(0, max(len(text), 1), stride)
    return [f"{title}. {text[at : at + _PASSAGE_CHARACTERS]}" for at in starts]


def _embedded(embedder: Embedder, passages: dict[_Version, list[str]]) -> dict[_Version, bytes]:
    vectors = iter(embedder.embed([text for texts in passages.values() for text in texts]))
    return {
        note: b"".join(next(vectors).tobytes() for _ in texts) for note, texts in passages.items()
    }


def _store(vectors: dict[_Version, bytes], database: Database) -> None:
    database.executemany(
        "INSERT OR REPLACE INTO vectors SELECT key, ? FROM notes WHERE key = ? AND modified = ?",
        [(blob, *note) for note, blob in vectors.items()],
    )
