"""Gets a library's database from the cache, or builds it from as few new entries as it can."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from pathlib import Path

from research_module.contracts.library import Library, PinnedFile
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
    from research_module.sources.index.database import build_database  # it imports NumPy

    total = len(library.files)
    new = [file for file in library.files if not store.has_entry(file)]
    done = 0
    if (workers := _workers_for(new)) > 1:
        requests = [(file.model_dump_json(), str(run_root), str(cache_dir)) for file in new]
        with closing(run_in_workers(_WORKER_COMMAND, requests, workers)) as finished:
            for done, _ in enumerate(finished, start=1):
                on_progress(done, total)

    def entries() -> Iterator[Entry]:
        """Whatever a worker failed at is done here, where its error can be raised."""
        for number, file in enumerate(library.files, start=1):
            yield store.entry(file) or index_file(file, run_root, cache_dir)
            on_progress(max(done, number), total)

    image = build_database(entries())
    store.keep_database(library, image)
    return image


def _workers_for(files: Sequence[PinnedFile]) -> int:
    return min(len(files) // _FILES_PER_WORKER, most_workers())
