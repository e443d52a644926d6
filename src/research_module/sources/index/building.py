"""Gets a library's database from the cache, or builds it from as few new entries as it can."""

import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from pathlib import Path

from research_module.contracts.library import Library, PinnedFile
from research_module.sources.index.assembly import build_database
from research_module.sources.index.entries import Entry
from research_module.sources.index.store import IndexStore
from research_module.sources.index.worker import index_file
from research_module.sources.library.pool import most_workers, run_in_workers

_WORKER_COMMAND = (sys.executable, "-P", "-m", index_file.__module__)
# Fewer files than this are indexed before a worker could start.
_FILES_PER_WORKER = 150


def database_of(
    library: Library, run_root: Path, cache_dir: Path, on_progress: Callable[[int, int], None]
) -> bytes:
    store = IndexStore(cache_dir)
    if image := store.database(library):
        return image
    with closing(_indexed_in_order(library, store, run_root, cache_dir)) as files:

        def entries() -> Iterator[Entry]:
            """Whatever a worker failed at is done here, where its error can be raised."""
            for number, file in enumerate(files, start=1):
                yield store.entry(file) or index_file(file, run_root, cache_dir)
                on_progress(number, len(library.files))

        image = build_database(entries())
    store.keep_database(library, image)
    return image


def _indexed_in_order(
    library: Library, store: IndexStore, run_root: Path, cache_dir: Path
) -> Generator[PinnedFile]:
    """Each file as soon as the workers are done with it, so assembly overlaps their work."""
    new = [file for file in library.files if not store.has_entry(file)]
    workers = min(len(new) // _FILES_PER_WORKER, most_workers())
    sent = new if workers > 1 else []
    awaited = {file.source_id for file in sent}
    requests = [(file.model_dump_json(), str(run_root), str(cache_dir)) for file in sent]
    with closing(run_in_workers(_WORKER_COMMAND, requests, workers)) as finished:
        for file in library.files:
            while file.source_id in awaited:
                awaited.discard(sent[next(finished)[0]].source_id)
            yield file
