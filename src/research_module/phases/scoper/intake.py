"""Pins the user's files and pages, and the ranker, as they are when the run starts."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from research_module.contracts.errors import LimitError, ServiceError
from research_module.contracts.layout import PRIOR
from research_module.contracts.library import Library
from research_module.contracts.settings import RunSettings
from research_module.contracts.sources import Source, SourceRegistry, SourceText, unread_part
from research_module.contracts.steps import Run, Step
from research_module.gather import shelf
from research_module.gather.findings import merge_sources, were_read
from research_module.neural.reranker import reranker_available
from research_module.sources.fetch.urls import canonical_url
from research_module.sources.index.building import database_of
from research_module.sources.library.pin import pin_files
from research_module.text.counting import counted

if TYPE_CHECKING:  # a run over files never loads the web's libraries
    from research_module.gather.recall import Recall
    from research_module.gather.web.reader import WebReader

# The pages below a URL are searched like a folder, so more are read than will be used.
_PAGES_PER_SOURCE = 5
_FEWEST_PAGES = 100


@dataclass(frozen=True, kw_only=True)
class Intake:
    settings: RunSettings
    workspace: Path
    cache_dir: Path
    reader: Callable[[date], WebReader] | None  # None with --offline
    recall: Recall | None  # None in a run over files alone

    async def pin_library(self, run: Run, step: Step) -> Library:
        library, ranker = await asyncio.gather(
            asyncio.to_thread(self._pin_and_index, run, step),
            asyncio.to_thread(self._choose_ranker, step),
        )
        for file in library.unreadable:
            step.warn(f"Could not read {file.name}: {file.cause}")
        for file in library.files:
            if part := unread_part(file.scanned_pages):
                step.warn(f"Read {file.name} {part}. OCR, such as ocrmypdf, adds one.")
        skipped = ", ".join(f"{count} {why}" for why, count in library.skipped.items() if count)
        if skipped:
            step.note(f"Skipped files and folders: {skipped}.", show=True)
        step.summarise(
            counted(len(library.files), "file") + (skipped and f" (skipped {skipped})"),
            files=len(library.files),
            unreadable=len(library.unreadable),
            skipped=sum(library.skipped.values()),
        )
        return library.model_copy(update={"ranker": ranker})

    async def read_pages(self, run: Run, step: Step) -> SourceRegistry:
        prior = were_read(run.read(PRIOR).sources) if run.has(PRIOR) else []
        held = {canonical_url(source.url) for source in prior if source.origin == "web"}
        urls = [url for url in self.settings.urls if canonical_url(url) not in held]
        read = await asyncio.gather(*(self._read_named(run, step, url) for url in urls))
        sources = merge_sources(source for sources in read for source in sources)
        for source in sources:
            if source.access == "unread":
                step.warn(f"Could not read {source.name}: {source.access_note}")
        pages = len(were_read(sources))
        step.summarise(counted(pages, "page"), pages=pages)
        return SourceRegistry(sources=sources)

    def pin(self, run: Run, step: Step, paths: list[Path]) -> Library:
        """Blocking."""
        return pin_files(
            paths,
            run_root=run.root,
            workspace=self.workspace,
            cache_dir=self.cache_dir,
            on_progress=_progress(step, "Reading files"),
        )

    async def _read_named(self, run: Run, step: Step, url: str) -> list[Source]:
        if self.reader is None:
            step.warn(f"Could not read {url}: --offline forbids it")
            return []
        if self.recall and (kept := await self.recall.named(run, url)):
            step.note(f"{url} was read earlier today, so the vault's copy is used.", show=True)
            return [shelf.keep(step, kept)]
        limit = max(_PAGES_PER_SOURCE * self.settings.max_sources, _FEWEST_PAGES)
        try:
            pages = await self.reader(run.today).read_named(step, url, limit)
        except LimitError as error:
            step.degrade(error)
            return []
        outages = [page for page in pages if isinstance(page, Source) and page.transient]
        if outages and not any(isinstance(page, SourceText) for page in pages):
            cause = f"Could not read {outages[0].name}: {outages[0].access_note}"
            step.degrade(ServiceError("unavailable", cause, "Check the address and the network."))
        return [shelf.keep(step, p) if isinstance(p, SourceText) else p for p in pages]

    def _pin_and_index(self, run: Run, step: Step) -> Library:
        if not self.settings.paths:
            return Library()
        library = self.pin(run, step, [run.root / path for path in self.settings.paths])
        if library.files:
            database_of(library, run.root, self.cache_dir, _progress(step, "Indexing"))
        return library

    def _choose_ranker(self, step: Step) -> Literal["lexical", "neural"]:
        if self.settings.models:  # a model reads each shortlist, which is the reranker's job
            return "lexical"
        if not self.settings.local_models:
            step.note("Ranking is lexical: local models are turned off.", show=True)
            return "lexical"
        if reranker_available(
            download=not self.settings.offline,
            on_progress=lambda done, total: step.progress("Downloading the reranker", done, total),
        ):
            return "neural"
        why = (
            "--offline forbids downloading the reranker"
            if self.settings.offline
            else "the reranker could not be downloaded from the model hub"
        )
        step.warn(f"Ranking is lexical: {why}")
        return "lexical"


def _progress(step: Step, what: str) -> Callable[[int, int], None]:
    def report(done: int, total: int) -> None:
        step.check_time()
        step.progress(what, done, total)

    return report
