"""Makes a file's entry and leaves it in the cache, in this process or as a worker."""

from contextlib import suppress
from pathlib import Path

from research_module.contracts.errors import ResearchError
from research_module.contracts.library import PinnedFile
from research_module.sources.index.entries import Entry, make_entry
from research_module.sources.index.store import IndexStore
from research_module.sources.library.texts import load_text
from research_module.sources.library.worker import serve


def index_file(file: PinnedFile, run_root: Path, cache_dir: Path) -> Entry:
    entry = make_entry(load_text(file, run_root=run_root, cache_dir=cache_dir))
    IndexStore(cache_dir).keep_entry(file, entry)
    return entry


def _index(file: str, run_root: str, cache_dir: str) -> str:
    with suppress(ResearchError):  # The parent finds no entry, tries again and reports it.
        index_file(PinnedFile.model_validate_json(file), Path(run_root), Path(cache_dir))
    return ""


if __name__ == "__main__":
    serve(_index)
