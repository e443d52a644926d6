"""What the Challenger may search and read while it talks."""

from __future__ import annotations

import asyncio
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from research_module.contracts.errors import InputError, ServiceError
from research_module.contracts.layout import INTERVIEW_SOURCES, LIBRARY
from research_module.contracts.models import Lead
from research_module.contracts.sources import Source, SourceRegistry, SourceText
from research_module.contracts.steps import Run, Step
from research_module.gather import proposals, shelf
from research_module.gather.describing import number_leads
from research_module.gather.findings import merge_sources
from research_module.phases.scoper.intake import Intake
from research_module.prompting.fence import fence
from research_module.sources.library.texts import load_text

if TYPE_CHECKING:  # a run over files never loads the web's libraries
    from research_module.gather.web.searcher import WebSearcher

_RESULTS = 4
_READ_LENGTH = 3000
_FOUND_BY = "scoper"


@dataclass(kw_only=True)
class Lookups:
    run: Run
    step: Step
    intake: Intake
    searcher: WebSearcher | None
    # Once true, nothing that the model writes may go to the web.
    private: bool
    seen: list[str] = field(default_factory=list[str])  # fenced, newest first
    _results: list[Lead] = field(default_factory=list[Lead])
    _sources: list[Source] = field(default_factory=list[Source])

    @property
    def may_search(self) -> bool:
        return self.searcher is not None and not self.private

    async def search(self, query: str) -> None:
        if self.searcher is None or self.private:
            return self._refuse(query, "searching is not available")
        try:
            bounded = "".join(proposals.queries([query]))
            leads = (await self.searcher.search(self.step, bounded, limit=_RESULTS))[:_RESULTS]
        except ServiceError as error:
            return self._refuse(query, error.cause)
        self._results += leads
        self.seen[:0] = number_leads(leads) or [fence("Nothing was found.", search=query)]
        return None

    async def read(self, target: str, user_words: Sequence[str]) -> None:
        """Only what the user named in so many words, or a search result while all is public."""
        target = target.strip()
        found = not self.private and any(lead.url == target for lead in self._results)
        if not (found or _is_named(target, user_words)):
            return self._refuse(target, "the user did not name it")
        try:
            is_url = target.startswith(("http://", "https://"))
            read = await (self._page(target, named=not found) if is_url else self._file(target))
        except InputError as error:
            return self._refuse(target, error.cause)
        if isinstance(read, Source):
            self._register(read)
            return self._refuse(target, read.access_note)
        self.private = self.private or read.source.origin == "file"
        self._register(shelf.keep(self.step, read))
        self.seen.insert(0, fence(read.document.text, limit=_READ_LENGTH, read=target))
        return None

    async def _page(self, url: str, *, named: bool) -> SourceText | Source:
        if self.intake.reader is None:
            raise InputError("--offline forbids it")
        reader = self.intake.reader(self.run.today)
        page = await reader.read(self.step, Lead(url=url), supplied=named)
        if page is None:
            raise InputError("the run's domain or date limits exclude it")
        return page

    async def _file(self, name: str) -> SourceText:
        files = [f for f in self.run.read(LIBRARY).files if f"/{f.name}".endswith(f"/{name}")]
        if not files:
            if not (path := Path(name).expanduser().absolute()).is_file():
                raise InputError("there is no such file")
            library = await asyncio.to_thread(self.intake.pin, self.run, self.step, [path])
            if not (files := library.files):
                raise InputError("; ".join(file.cause for file in library.unreadable))
        return await asyncio.to_thread(
            load_text, files[0], run_root=self.run.root, cache_dir=self.intake.cache_dir
        )

    def _register(self, source: Source) -> None:
        self._sources.append(source.model_copy(update={"found_by": [_FOUND_BY]}))
        self.step.write(INTERVIEW_SOURCES, SourceRegistry(sources=merge_sources(self._sources)))

    def _refuse(self, target: str, why: str) -> None:
        self.step.note("look-up failed", why=why)
        self.seen.insert(0, fence(f"This look-up failed: {why}.", failed=target))


def _is_named(target: str, user_words: Sequence[str]) -> bool:
    whole = re.compile(rf"(?<![\w/.~-]){re.escape(target)}(?![\w/-]|[.?#]\w)", re.ASCII)
    return bool(target) and any(map(whole.search, user_words))
