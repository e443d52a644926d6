"""Looks in the vault before the web: for pages about the topic, and for any page by its address."""

import asyncio
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from urllib.parse import urlsplit

from research_module.contracts.base import content_id
from research_module.contracts.layout import PRIOR, RECALLED
from research_module.contracts.models import Lead
from research_module.contracts.recall import Recalled
from research_module.contracts.settings import RunSettings
from research_module.contracts.sources import SourceText
from research_module.contracts.steps import Run, Step
from research_module.gather import shelf
from research_module.gather.web.rules import WebRules
from research_module.sources.fetch.guard import AddressGuard
from research_module.sources.fetch.urls import bare_doi, canonical_url
from research_module.text.counting import counted
from research_module.vault.place import Vault
from research_module.vault.reuse import KeptPage, kept_pages, load_page, page_notes

_MOST_HITS = 30


@dataclass(frozen=True, kw_only=True)
class Recall:
    vault: Vault
    settings: RunSettings
    guard: AddressGuard

    async def pin(self, run: Run, step: Step) -> Recalled:
        prior = {source.url for source in run.read(PRIOR).sources} if run.has(PRIOR) else set[str]()
        try:
            pages, texts = await asyncio.to_thread(self._look, run.today, prior)
        except Exception as error:  # whatever is wrong with the vault, the web is still there
            step.warn(f"The vault could not be searched: {self.vault.explain(error)}")
            return Recalled()
        if texts:
            step.note(f"Reusing {counted(len(texts), 'page')} from the vault.", show=True)
        step.summarise(counted(len(texts), "page"), pages=len(texts))
        return Recalled(
            sources=[shelf.keep(step, text) for text in texts],
            reusable=sorted(_pin_of(page.path) for page in pages),
        )

    async def found(self, run: Run, lead: Lead) -> SourceText | None:
        """The page that a search or a vendor cites, if it need not be fetched."""
        if not self._rules.admits(lead):
            return None
        doi = bare_doi(lead.url) or bare_doi(lead.doi)
        text = await self._page(run, canonical_url(lead.url)) or await self._page(run, doi)
        return text and self._labelled(text)

    async def named(self, run: Run, url: str) -> SourceText | None:
        """The page that the user named, if it was read earlier the same day."""
        text = await self._page(run, canonical_url(url))
        return text and replace(text, source=text.source.model_copy(update={"supplied": True}))

    def _look(self, today: date, prior: set[str]) -> tuple[list[KeptPage], list[SourceText]]:
        if not (self.vault.fresh_days and self.vault.notes.is_dir()):
            return [], []
        pages, about = kept_pages(
            self.vault, self.settings.topic, lambda page: self._allows(page, today)
        )
        hits = [page for page in about if page.url not in prior and not self._is_named(page.url)]
        most = min(self.settings.max_sources, _MOST_HITS)
        texts = (load_page(self.vault, page.path) for page in hits[:most])
        return pages, [self._labelled(text) for text in texts if text]

    def _allows(self, page: KeptPage, today: date) -> bool:
        if self._is_named(page.url):  # whoever names a page wants it as it is today
            return page.fetched >= today
        # A page that was only ever named may be on an intranet that this run may not read.
        parts = urlsplit(page.url)
        port = parts.port or (443 if parts.scheme == "https" else 80)
        return (
            self.settings.web
            and (not page.named or self.guard.names(parts.hostname or "", port))
            and self._rules.allows(page.url)
            and not self._rules.is_too_old(page.published)
        )

    def _is_named(self, url: str) -> bool:
        return any(
            url.startswith(named[:-1]) if named.endswith("/*") else url == named
            for named in map(canonical_url, self.settings.urls)
        )

    async def _page(self, run: Run, url_or_doi: str | None) -> SourceText | None:
        pinned = run.read(RECALLED).reusable if run.has(RECALLED) else []
        if not (pinned and url_or_doi):
            return None
        paths = self._paths.get(url_or_doi, [])
        path = next((path for path in paths if _pin_of(path) in pinned), None)
        return await asyncio.to_thread(load_page, self.vault, path) if path else None

    def _labelled(self, text: SourceText) -> SourceText:
        update = {"access_note": self._rules.access_note(text.source)}
        return replace(text, source=text.source.model_copy(update=update))

    @cached_property
    def _rules(self) -> WebRules:
        return WebRules(self.settings)

    @cached_property
    def _paths(self) -> dict[str, list[str]]:
        paths: dict[str, list[str]] = {}
        for path, *addresses in page_notes(self.vault):
            for address in addresses:
                paths.setdefault(address, []).append(path)
        return paths


def _pin_of(path: str) -> str:
    return content_id("n", path)
