"""Gets a library's database from the cache, or builds it from as few new entries as it can."""

from collections.abc import Callable, Iterator
from pathlib import Path

from research_module.contracts.library import Library, PinnedFile
from research_module.sources.index.database import build_database
from research_module.sources.index.entries import Entry, make_entry
from research_module.sources.index.store import IndexStore
from research_module.sources.library.texts import load_text


def database_of(
    library: Library, run_root: Path, cache_dir: Path, on_progress: Callable[[int, int], None]
) -> bytes:
    store = IndexStore(cache_dir)
    if image := store.database(library):
        return image

    def entries() -> Iterator[Entry]:
        for done, file in enumerate(library.files, start=1):
            yield store.entry(file) or index_file(file, run_root, cache_dir)
            on_progress(done, len(library.files))

    image = build_database(entries())
    store.keep_database(library, image)
    return image


def index_file(file: PinnedFile, run_root: Path, cache_dir: Path) -> Entry:
    entry = make_entry(load_text(file, run_root=run_root, cache_dir=cache_dir))
    IndexStore(cache_dir).keep_entry(file, entry)
    return entry
