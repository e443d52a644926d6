"""Turns a lead into a source: the page, else an open copy, else an excerpt, else the reason."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date

from research_module.contracts.calls import Caller
from research_module.contracts.document import Document
from research_module.contracts.models import Lead
from research_module.contracts.settings import RunSettings
from research_module.contracts.sources import Access, Source, SourceText, source_id
from research_module.contracts.web import Fetcher, Scholar
from research_module.gather.web.pages import Page, Pages
from research_module.gather.web.rules import WebRules
from research_module.gather.web.site import SiteWalk
from research_module.sources.fetch.urls import bare_doi, canonical_url, doi_in_address
from research_module.sources.fetch.waiting import all_of
from research_module.sources.read.builder import plain_document

_MAX_COPIES_TRIED = 3
_MIN_TEASER_CHARACTERS = 400


class WebReader:
    def __init__(
        self, fetcher: Fetcher, scholar: Scholar | None, settings: RunSettings, today: date
    ) -> None:
        self._fetcher = fetcher
        self._pages = Pages(fetcher)
        self._scholar = scholar
        self._rules = WebRules(settings)
        self._no_rules = WebRules(RunSettings(topic=settings.topic))
        self._today = today

    async def read(
        self, caller: Caller, lead: Lead, *, supplied: bool = False
    ) -> SourceText | Source | None:
        """A Source is unread, with the reason. None is a page that the user's rules exclude."""
        rules = self._no_rules if supplied else self._rules
        result = await self._read_within(caller, lead, rules)
        if result is None:
            caller.note("Domain or date rules dropped a page", url=canonical_url(lead.url))
            return None
        return _updated(result, supplied=supplied)

    async def read_named(
        self, caller: Caller, url_or_pattern: str, limit: int
    ) -> list[SourceText | Source]:
        """`URL` is one page and `URL/*` those below it. No domain or date rule applies."""
        if not url_or_pattern.endswith("/*"):
            page = await self.read(caller, Lead(url=url_or_pattern), supplied=True)
            return [page] if page else []
        walk = SiteWalk(caller, self._fetcher, self._pages, url_or_pattern.removesuffix("*"))
        results = await all_of(
            self._best_text(caller, Lead(url=page.url), page, self._no_rules.allows)
            for page in await walk.pages(limit)
        )
        distinct: dict[str, SourceText | Source] = {}  # `/` and `/index.html` are one page
        for result in results:
            source = _source_of(result)
            distinct.setdefault(source.sha256 or source.id, _updated(result, supplied=True))
        return list(distinct.values())

    async def _read_within(
        self, caller: Caller, lead: Lead, rules: WebRules
    ) -> SourceText | Source | None:
        if not rules.admits(lead):
            return None
        visit = await self._pages.visit(caller, lead.url, rules.may_request)
        if visit is None:
            return None
        result = await self._best_text(caller, lead, visit.page, rules.allows)
        source = _source_of(result)
        if not rules.allows(source.url) or rules.is_too_old(source.published):
            return None
        if isinstance(result, SourceText):
            return _updated(result, access_note=rules.access_note(source))
        return result

    async def _best_text(
        self, caller: Caller, lead: Lead, page: Page, allows: Callable[[str], bool]
    ) -> SourceText | Source:
        stated = page.document.doi if page.document else None
        doi = bare_doi(lead.url) or bare_doi(stated) or bare_doi(lead.doi) or bare_doi(page.url)
        doi = doi or doi_in_address(page.url)
        lead = lead.model_copy(update={"doi": doi})
        if page.document and not page.problem:
            return self._text(page.document, page.url, lead, "full")
        if not page.barred and (copy := await self._open_copy(caller, lead, page, allows)):
            return copy
        problem = _sentence(page.problem)
        if shown := _excerpt(lead, page):
            note = f"{problem} Only an excerpt was read."
            text = self._text(shown, page.url, lead, "excerpt", note)
            return _updated(text, transient=page.transient)
        return Source(
            id=source_id(page.url, ""),
            url=page.url,
            name=page.url,
            title=lead.title or page.url,
            origin="web",
            access="unread",
            published=lead.published,
            doi=doi,
            access_note=problem,
            transient=page.transient,
            exists=page.exists,
        )

    async def _open_copy(
        self, caller: Caller, lead: Lead, closed: Page, allows: Callable[[str], bool]
    ) -> SourceText | None:
        if self._scholar is None or lead.doi is None:
            return None
        tried = (canonical_url(lead.url), closed.url)
        copies = await self._scholar.open_copies(caller, lead.doi)
        for copy in [c for c in copies if c.url not in tried and allows(c.url)][:_MAX_COPIES_TRIED]:
            visit = await self._pages.visit(caller, copy.url, allows)
            if visit and visit.page.document and not visit.page.problem:
                note = (
                    f"An open copy ({copy.version} version, found through {copy.found_through}) "
                    f"was read in place of {closed.url}. {_sentence(closed.problem)}"
                )
                return self._text(visit.page.document, visit.page.url, lead, "substitute", note)
        return None

    def _text(
        self, document: Document, url: str, lead: Lead, access: Access, note: str = ""
    ) -> SourceText:
        text = SourceText.of(
            document, url=url, origin="web", access=access, fetched=self._today, access_note=note
        )
        source = text.source.model_copy(
            update={
                "title": document.title or lead.title or url,
                "published": document.published or lead.published,
                "doi": lead.doi,
            }
        )
        return SourceText(source, document)


def _excerpt(lead: Lead, page: Page) -> Document | None:
    """What a paywall lets anyone see, or else what the search showed."""
    if page.document and len(page.document.text) >= _MIN_TEASER_CHARACTERS:
        return page.document
    excerpts = dict.fromkeys(" ".join(excerpt.split()) for excerpt in lead.excerpts)
    text = "\n\n".join(filter(None, excerpts))
    # No title: engines give one page different ones, and one id must stand for one document.
    return plain_document(text) if text else None


def _sentence(text: str) -> str:
    return f"{text.rstrip('.')}."


def _source_of(result: SourceText | Source) -> Source:
    return result.source if isinstance(result, SourceText) else result


def _updated(result: SourceText | Source, **fields: str | bool) -> SourceText | Source:
    source = _source_of(result).model_copy(update=fields)
    return replace(result, source=source) if isinstance(result, SourceText) else source
