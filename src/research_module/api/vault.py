"""Search, read and look after the vault. Each call first takes in the notes that changed."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from research_module.api.configuration import Setup
from research_module.contracts.config import checked_slug
from research_module.contracts.errors import InputError
from research_module.vault import search
from research_module.vault.database import Database, require_sound
from research_module.vault.place import Vault
from research_module.vault.syncing import faults, warning, with_index
from research_module.vault.views import KINDS, STATUSES, Census, Found, Lint, NoteView, Synced
from research_module.wiring.vault import build_vault, projects_folder

type Progress = Callable[[str, int, int], None]  # what, how much is done, how much in all


def search_vault(
    setup: Setup,
    query: str,
    *,
    slug: str | None = None,
    limit: int = 20,
    semantic: bool = False,
    kind: str | None = None,
    status: str | None = None,
    on_progress: Progress = lambda _what, _done, _total: None,
) -> Found:
    vault, wanted, terms = _vault(setup, slug), _filter(kind, status), search.query_terms(query)
    if not query.strip():
        raise InputError("The query is empty", "To see every note: research vault list")
    by_meaning = _by_meaning(setup, vault, query, wanted, on_progress) if semantic else None

    def work(database: Database, synced: Synced) -> Found:
        keys, warnings = search.matching(database, terms, wanted), synced.warnings
        if by_meaning:
            keys = by_meaning(database, keys)
        elif semantic:
            why = "could not be downloaded" if setup.config.local_models else "is turned off"
            warnings = [*warnings, f"The search went by words only: the embedding model {why}"]
        hits = [search.hit(database, key, terms) for key in _page(keys, 0, limit)]
        return Found(hits, len(keys), warnings)

    return with_index(vault, work)


def list_notes(
    setup: Setup,
    *,
    slug: str | None = None,
    kind: str | None = None,
    status: str | None = None,
    limit: int = 50,
    offset: int = 0,
) -> Found:
    """Best quality first."""
    wanted = _filter(kind, status)

    def work(database: Database, synced: Synced) -> Found:
        keys = search.by_quality(database, wanted)
        hits = [search.hit(database, key) for key in _page(keys, offset, limit)]
        return Found(hits, len(keys), synced.warnings)

    return with_index(_vault(setup, slug), work)


def show_note(setup: Setup, reference: str, *, slug: str | None = None) -> NoteView:
    from research_module.vault.browsing import find_note, view_note

    vault = _vault(setup, slug)
    return with_index(vault, lambda db, _: view_note(vault, db, find_note(db, reference)))


def mark_note(setup: Setup, reference: str, status: str, *, slug: str | None = None) -> NoteView:
    from research_module.vault.browsing import find_note, path_of
    from research_module.vault.writing import set_status

    _filter(None, status)
    vault = _vault(setup, slug)
    path = with_index(vault, lambda db, _: path_of(vault, db, find_note(db, reference)))
    try:
        set_status(vault, path, status)
    except OSError as error:
        raise InputError(f"Cannot change {path}: {error.strerror or error}") from None
    return show_note(setup, path.relative_to(vault.notes).as_posix()[:-3], slug=slug)


def lint_vault(setup: Setup, *, slug: str | None = None) -> Lint:
    from research_module.vault.browsing import problems

    return with_index(_vault(setup, slug), lambda db, synced: Lint(synced.notes, problems(db)))


def sync_vault(setup: Setup, *, slug: str | None = None, rebuild: bool = False) -> Synced:
    """Also checks the database, and names every malformed note, changed or not."""

    def work(database: Database, synced: Synced) -> Synced:
        if synced.added < synced.notes:
            require_sound(database)
        return replace(synced, warnings=[warning(*fault) for fault in faults(database)])

    return with_index(_vault(setup, slug), work, afresh=rebuild)


def vault_status(setup: Setup, *, slug: str | None = None) -> Census:
    from research_module.vault.browsing import tally

    vault = _vault(setup, slug)

    def work(database: Database, synced: Synced) -> Census:
        kinds, statuses = tally(database, "kind"), tally(database, "status")
        return Census(str(vault.notes), synced.notes, kinds, statuses, list_vaults(setup))

    return with_index(vault, work)


def list_vaults(setup: Setup) -> list[str]:
    """The slugs of the projects' vaults."""
    return sorted(notes.parent.name for notes in projects_folder(setup.config).glob("*/notes"))


def _vault(setup: Setup, slug: str | None) -> Vault:
    try:
        return build_vault(setup.config, checked_slug(slug) if slug else setup.config.vault_slug)
    except ValueError as error:
        raise InputError(f"--vault {slug}: {error}") from None


def _filter(kind: str | None, status: str | None) -> search.Filter:
    for name, value, known in (("kind", kind, KINDS), ("status", status, STATUSES)):
        if value is not None and value not in known:
            raise InputError(f"{value!r} is not a {name}", f"Choose from: {', '.join(known)}.")
    return search.Filter(kind, status)


def _page(keys: Sequence[int], offset: int, limit: int) -> Sequence[int]:
    if limit < 1 or offset < 0:
        raise InputError("The limit must be 1 or more, and the offset 0 or more")
    return keys[offset : offset + limit]


def _by_meaning(
    setup: Setup, vault: Vault, query: str, wanted: search.Filter, on_progress: Progress
) -> Callable[[Database, list[int]], list[int]] | None:
    """What merges the notes closest in meaning into a ranking, if the model can be had."""
    from research_module.neural.embedder import load_embedder
    from research_module.vault import semantic

    embedder = setup.config.local_models and load_embedder(
        download=True, on_progress=partial(on_progress, "Downloading the model")
    )
    if not embedder:
        return None
    semantic.embed_ahead(vault, embedder, partial(on_progress, "Embedding notes"))
    return lambda database, keys: semantic.fused(
        semantic.nearest(database, embedder, query, search.by_quality(database, wanted)), keys
    )
