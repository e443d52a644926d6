"""Which notes may stand in for a web page: fresh, unedited copies of one, and nothing else."""

import os
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

from research_module.contracts.sources import SourceText
from research_module.vault.database import Database
from research_module.vault.indexing import read_note
from research_module.vault.place import Vault
from research_module.vault.search import Filter, query_terms, ranked
from research_module.vault.source_notes import page_of
from research_module.vault.syncing import with_index

# Oldest first, so that only the newest copy of each page is considered.
_COPIES = """
    SELECT url, key, path, published, updated, named, reusable
        AND status IN ('draft', 'review', 'evergreen') AND quality > 0
    FROM aged WHERE kind = 'source' AND url != '' ORDER BY updated, modified, path"""
_MOST_TERMS_NEEDED = 4


@dataclass(frozen=True)
class KeptPage:
    path: str  # below notes/
    url: str
    published: date | None
    fetched: date
    named: bool  # a user named it, and no search has found it


def kept_pages(
    vault: Vault, topic: str, allowed: Callable[[KeptPage], bool]
) -> tuple[list[KeptPage], list[KeptPage]]:
    """Every allowed page that could be reused, and those about the topic, best first."""

    def look(database: Database) -> tuple[list[KeptPage], list[KeptPage]]:
        pages = {key: page for key, page in _reusable(database).items() if allowed(page)}
        about = [pages[key] for key in _about(database, topic) if key in pages]
        return sorted(pages.values(), key=lambda page: page.url), about

    return with_index(vault, lambda database, _: look(database))


def page_notes(vault: Vault) -> list[tuple[str, str, str]]:
    """The path, URL and DOI of every note of a web page, whatever its state."""
    query = "SELECT path, url, doi FROM notes WHERE kind = 'source' AND url != '' ORDER BY path"
    rows = with_index(vault, lambda database, _: database.execute(query).fetchall())
    return [(os.fsdecode(path), url, doi) for path, url, doi in rows]


def load_page(vault: Vault, path: str) -> SourceText | None:
    """None if the note has been edited or removed since it was listed."""
    return page_of(read_note(vault, vault.notes / path))


def _reusable(database: Database) -> dict[int, KeptPage]:
    newest = {row[0]: row for row in database.execute(_COPIES)}
    return {
        key: KeptPage(
            path=os.fsdecode(path),
            url=url,
            published=date.fromisoformat(published) if published else None,
            fetched=date.fromisoformat(fetched),
            named=bool(named),
        )
        for url, key, path, published, fetched, named, usable in newest.values()
        if usable
    }


def _about(database: Database, topic: str) -> list[int]:
    """A page needs half of the topic's terms, or several of a long topic's."""
    terms, sources = query_terms(topic), Filter(kind="source")
    matched = Counter(key for term in terms for key in ranked(database, [term], sources, "OR"))
    needed = min(len(terms) / 2, _MOST_TERMS_NEEDED)
    return [key for key in ranked(database, terms, sources, "OR") if matched[key] >= needed]
