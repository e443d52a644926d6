"""The text that a run can search without the web, and the search over it."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from research_module.contracts.base import Slot
from research_module.contracts.evidence import Evidence
from research_module.contracts.layout import (
    BRIEF,
    INTERVIEW_SOURCES,
    LIBRARY,
    PAGES,
    PRIOR,
    RECALLED,
)
from research_module.contracts.plan import SubQuestion
from research_module.contracts.sources import Source, SourceText
from research_module.contracts.steps import Run, Step
from research_module.gather import shelf
from research_module.gather.findings import best_first, merge_evidence, merge_sources, were_read
from research_module.gather.privacy import is_public
from research_module.neural.reranker import load_reranker

if TYPE_CHECKING:  # they import NumPy, which a phase that searches nothing can do without
    from research_module.gather.retrieval.retriever import Retriever
    from research_module.sources.index.corpus import Corpus
    from research_module.sources.index.entries import Entry

# Ranking is bound by the processor and holds large arrays, so more at once only costs memory.
_RANKING_THREADS = 2


def holding_slots(run: Run) -> list[Slot[Any]]:
    """The artifacts that decide what the run holds: inputs of every step that searches it."""
    return [slot for slot in (LIBRARY, PAGES, INTERVIEW_SOURCES, PRIOR, RECALLED) if run.has(slot)]


def given_sources(run: Run) -> list[Source]:
    """Named pages, what the interview read and a prior run's sources; unread ones too."""
    slots = [slot for slot in (PAGES, INTERVIEW_SOURCES, PRIOR) if run.has(slot)]
    return merge_sources(source for slot in slots for source in run.read(slot).sources)


def recalled_sources(run: Run) -> list[Source]:
    """The vault's pages about the topic."""
    return run.read(RECALLED).sources if run.has(RECALLED) else []


def held_ids(run: Run) -> list[str]:
    """Of every source that can be searched without the web."""
    files = [file.source_id for file in run.read(LIBRARY).files]
    others = [*were_read(given_sources(run)), *recalled_sources(run)]
    return [*files, *(source.id for source in others)]


def holds_private_text(run: Run) -> bool:
    has_files = run.read(LIBRARY).files or not all(map(is_public, given_sources(run)))
    return bool(has_files) or run.read(BRIEF).private


class Holdings:
    """Loads each part on first use, so that a phase whose steps are all done loads nothing."""

    def __init__(self, cache_dir: Path) -> None:
        self._cache_dir = cache_dir
        self._loading = asyncio.Lock()
        self._ranking = asyncio.Semaphore(_RANKING_THREADS)
        self._library: Corpus | None = None
        self._retriever: Retriever | None = None
        self._texts: dict[str, SourceText] = {}
        self._entries: dict[str, asyncio.Task[Entry]] = {}
        self._shelved: dict[tuple[str, ...], Corpus] = {}

    async def _files(self, run: Run, step: Step) -> Corpus | None:
        from research_module.sources.index.corpus import Corpus

        library = run.read(LIBRARY)
        async with self._loading:
            if library.files and self._library is None:
                self._library = await asyncio.to_thread(
                    Corpus.of_library,
                    library,
                    run_root=run.root,
                    cache_dir=self._cache_dir,
                    on_progress=lambda done, total: step.progress("Indexing", done, total),
                )
        return self._library

    async def corpora(self, run: Run, step: Step, known: Sequence[Source] = ()) -> list[Corpus]:
        """The user's files, then everything else that was given or has been read."""
        library = await self._files(run, step)
        pinned = {file.source_id for file in run.read(LIBRARY).files}
        others = were_read(merge_sources([*given_sources(run), *known, *recalled_sources(run)]))
        others = [source for source in others if source.id not in pinned]
        key = tuple(source.id for source in others)
        async with self._loading:
            if others and key not in self._shelved:
                texts = [self.text(run, source) for source in others]
                self._shelved = {key: await self.corpus_of(texts)}
            return [corpus for corpus in (library, self._shelved.get(key)) if corpus is not None]

    async def corpus_of(self, texts: Sequence[SourceText]) -> Corpus:
        """A text is cut into terms once, however many tasks and rounds search it."""
        from research_module.sources.index.corpus import Corpus
        from research_module.sources.index.entries import make_entry

        for text in texts:
            if text.source.id not in self._entries:
                making = asyncio.to_thread(make_entry, text)
                self._entries[text.source.id] = asyncio.create_task(making)
        entries = {text.source.id: await self._entries[text.source.id] for text in texts}
        return await asyncio.to_thread(Corpus.of_texts, texts, lambda t: entries[t.source.id])

    def keep(self, run: Run, step: Step, text: SourceText) -> Source:
        """The first copy stays: the vault's and the web's can share an id and differ in links."""
        if run.has(shelf.structure_slot(text.source)):
            text = self.text(run, text.source)
        self._texts.setdefault(text.source.id, text)
        return shelf.keep(step, text)

    def text(self, run: Run, source: Source) -> SourceText:
        """A source on the run's shelf."""
        if source.id not in self._texts:
            self._texts[source.id] = shelf.load(run, source)
        return SourceText(source, self._texts[source.id].document)

    async def retriever(self, run: Run, step: Step) -> Retriever:
        from research_module.gather.retrieval.retriever import Retriever

        async with self._loading:
            if self._retriever is None:
                neural = run.read(LIBRARY).ranker == "neural"
                reranker = None
                if neural:
                    reranker = await asyncio.to_thread(load_reranker, download=False)
                if neural and reranker is None:
                    step.warn("The reranker this run began with is gone, so ranking is lexical")
                self._retriever = Retriever(reranker)
        return self._retriever

    async def find(
        self,
        retriever: Retriever,
        corpora: Sequence[Corpus],
        question: SubQuestion,
        topic: str,
        *,
        words: int,
        max_sources: int,
    ) -> tuple[list[Evidence], dict[str, SourceText]]:
        """Passages from every corpus, best first, and the texts they stand in."""

        def search() -> tuple[list[Evidence], dict[str, SourceText]]:
            found: list[Evidence] = []
            texts: dict[str, SourceText] = {}
            for corpus in corpora:
                passages = retriever.find(
                    corpus, question, topic, words=words, max_sources=max_sources
                )
                found += passages
                for source_id in dict.fromkeys(item.source_id for item in passages):
                    texts[source_id] = corpus.text(source_id)
            return best_first(merge_evidence(found), question.id), texts

        async with self._ranking:
            return await asyncio.to_thread(search)
