"""Records exactly which files a run reads, and extracts those that are not yet cached."""

import os
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from pathlib import Path

from research_module.contracts.library import Library, PinnedFile, UnreadableFile
from research_module.contracts.sources import source_id
from research_module.sources.library.cache import DocumentCache, Outcome
from research_module.sources.library.extract import extract, known_outcome, needs_isolation
from research_module.sources.library.names import storable
from research_module.sources.library.pool import extract_in_workers, most_workers
from research_module.sources.library.walk import NOT_DOCUMENTS, Findings, Found, find_files

# Fewer files than this are read before a worker could start.
_FILES_PER_WORKER = 24


def pin_files(
    paths: Sequence[Path],
    *,
    run_root: Path,
    workspace: Path,
    cache_dir: Path,
    on_progress: Callable[[int, int], None],
) -> Library:
    """Blocks until done. `on_progress(done, total)` may raise to stop it."""
    findings = find_files(paths, excluded=[workspace, run_root, cache_dir])
    outcomes: dict[Found, Outcome] = {}
    with closing(_outcomes(findings.files, DocumentCache(cache_dir))) as arriving:
        for file, outcome in arriving:
            outcomes[file] = outcome
            on_progress(len(outcomes), len(findings.files))
    return _library(findings, outcomes, run_root.resolve())


def _outcomes(files: Sequence[Found], cache: DocumentCache) -> Generator[tuple[Found, Outcome]]:
    new: list[Found] = []
    for file in files:
        if outcome := known_outcome(Path(file.path), file.name, cache):
            yield file, outcome
        else:
            new.append(file)
    if workers := _workers_for(new):
        yield from extract_in_workers(new, cache.cache_dir, workers)
    else:
        yield from ((file, extract(Path(file.path), file.name, cache)) for file in new)


def _workers_for(files: Sequence[Found]) -> int:
    most = most_workers()
    wanted = len(files) // _FILES_PER_WORKER
    if wanted < most:
        wanted += sum(needs_isolation(Path(file.path)) for file in files)
    return min(wanted, most)


def _library(findings: Findings, outcomes: dict[Found, Outcome], run_root: Path) -> Library:
    files: list[PinnedFile] = []
    unreadable, skipped = list(findings.unreadable), findings.skipped.copy()
    for file in findings.files:
        outcome = outcomes[file]
        if outcome.text_sha256:
            pinned = PinnedFile(
                source_id=source_id(file.name, outcome.text_sha256),
                path=storable(os.path.relpath(file.path, run_root)),
                name=file.name,
                sha256=outcome.sha256,
                scanned_pages=outcome.scanned_pages,
            )
            files.append(pinned)
        elif outcome.is_document or file.named:
            unreadable.append(UnreadableFile(name=file.name, cause=outcome.cause))
        else:
            skipped[NOT_DOCUMENTS] += 1
    return Library(files=files, unreadable=unreadable, skipped=dict(sorted(skipped.items())))
