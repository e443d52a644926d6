"""Researches one question within a step: find leads, read, shortlist, pick, keep."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING

from research_module.contracts.briefings import Lens
from research_module.contracts.document import Document
from research_module.contracts.errors import LimitError, ResearchError, ServiceError
from research_module.contracts.evidence import Evidence
from research_module.contracts.models import Lead
from research_module.contracts.plan import SubQuestion
from research_module.contracts.settings import OWN_SEARCH
from research_module.contracts.sources import Source, SourceText
from research_module.contracts.steps import Run, Step
from research_module.gather import proposals
from research_module.gather.assignment import Assignment
from research_module.gather.findings import (
    Findings,
    best_first,
    merge_evidence,
    merge_sources,
    were_read,
    within_quota,
)
from research_module.gather.following import Read, Reading, follow
from research_module.gather.holdings import Holdings, given_sources
from research_module.gather.picking import Picked, Picker, Shortlist, leading_words
from research_module.gather.scouting import Scout, Scouted
from research_module.gather.skills import trusted_pages

if TYPE_CHECKING:  # a run over files never loads the web's libraries
    from research_module.gather.recall import Recall
    from research_module.gather.web.reader import WebReader
    from research_module.sources.index.corpus import Corpus

_MOST_LINKS = 3
_MOSTLY_LINKS = 0.5
_LINKED = "link"
# Their queries are guesses at the sources' words, so the question's own are tried as well.
_WORDED_BY_A_MODEL = ("angle", "emerged", "overturn")


@dataclass(frozen=True)
class Web:
    scout: Scout
    reader: Callable[[date], WebReader]  # given the run's day
    recall: Recall

    def reading(self, run: Run, step: Step) -> Read:
        async def read(lead: Lead) -> SourceText | Source | None:
            if kept := await self.recall.found(run, lead):
                step.note("Took a page from the vault", url=kept.source.url)
            page = kept or await self.reader(run.today).read(step, lead)
            if isinstance(page, SourceText) and _is_an_index(page.document):
                step.note("Passed over a page that only lists links", url=page.source.url)
                return None
            return page

        return read


@dataclass(frozen=True)
class Gatherer:
    holdings: Holdings
    picker: Picker
    web: Web | None

    async def gather(self, run: Run, step: Step, assignment: Assignment) -> Findings:
        """A limit or an outage raises nothing: it degrades the step, and what was found stays."""
        # What is held already is indexed while the researchers are out.
        (scouted, reading), held = await asyncio.gather(
            self._read_the_web(run, step, assignment),
            self.holdings.corpora(run, step, assignment.known),
        )
        shortfalls = _report_trouble(step, scouted, reading)
        picked, texts = await self._pick(run, step, assignment, held, reading)
        known = {source.id for source in assignment.known}
        evidence = within_quota(picked.evidence, known, assignment.new_sources)
        used = _worth_keeping(evidence, texts, reading.pages, known, assignment.new_sources)
        kept = [self.holdings.keep(run, step, text) for text in used]
        in_use = known | {source.id for source in kept}
        met_again = [source for source in reading.met_again if source.id in in_use]
        return Findings(
            question=assignment.question,
            evidence=evidence,
            sources=merge_sources([*kept, *met_again, *reading.unread]),
            notes=picked.notes,
            queries=scouted.queries,
            answers=scouted.answers,
            failed_researchers=[
                name
                for name, error in scouted.errors.items()
                if name != OWN_SEARCH and not isinstance(error, LimitError)
            ],
            failure="" if evidence else _why_not_researched(shortfalls, reading),
        )

    async def _read_the_web(
        self, run: Run, step: Step, assignment: Assignment
    ) -> tuple[Scouted, Reading]:
        question = assignment.question
        if self.web is None or question.private or not assignment.new_sources:
            return Scouted(), Reading()
        scouted = await self.web.scout.scout(step, assignment)
        leads = {_LINKED: _linked(assignment), **scouted.leads}
        for name, earlier in assignment.leads.items():
            leads[name] = [*earlier, *leads.get(name, ())]
        reading = await follow(
            self.web.reading(run, step),
            leads,
            share=assignment.new_sources,
            held=were_read([*assignment.known, *given_sources(run)]),
        )
        return scouted, reading

    async def _pick(
        self, run: Run, step: Step, assignment: Assignment, corpora: list[Corpus], reading: Reading
    ) -> tuple[Picked, dict[str, SourceText]]:
        if reading.pages:
            corpora = [*corpora, await self.holdings.corpus_of(reading.pages)]
        retriever = await self.holdings.retriever(run, step)
        words = self.picker.words_wanted(assignment.new_sources)
        texts: dict[str, SourceText] = {}

        async def look(lens: Lens | None, question: SubQuestion) -> Picked:
            passages, found_in = await self.holdings.find(
                retriever,
                corpora,
                question,
                assignment.brief.topic,
                words=words,
                max_sources=max(assignment.new_sources + len(assignment.known), 1),
            )
            texts.update(found_in)
            if len(corpora) > 1:
                passages = leading_words(passages, words)
            return await self.picker.pick(step, Shortlist(assignment, passages, found_in, lens))

        views = _views(assignment, reading.statements)
        picks = await asyncio.gather(*(look(lens, question) for lens, question in views))
        evidence = merge_evidence(item for picked in picks for item in picked.evidence)
        notes = list(dict.fromkeys(note for picked in picks for note in picked.notes))
        return Picked(best_first(evidence, assignment.question.id), notes), texts


def _is_an_index(document: Document) -> bool:
    """It matches every search, states nothing, and would use up a task's share of sources."""
    has_table = any(block.kind == "table_header" for block in document.blocks)
    return document.linked_share > _MOSTLY_LINKS and not (document.has_prose or has_table)


def _views(
    assignment: Assignment, statements: Sequence[str]
) -> list[tuple[Lens | None, SubQuestion]]:
    """The question as each lens asks it. What vendors said leads to the passages behind it."""
    question = assignment.question
    own = question.queries or [question.text]
    if question.origin in _WORDED_BY_A_MODEL:
        own = [*own, question.text]

    def asking(*first: str) -> SubQuestion:
        queries = [*first, *own, *proposals.queries(statements)]
        return question.model_copy(update={"queries": queries})

    lenses = assignment.lens_queries.items()
    return [(lens, asking(query)) for lens, query in lenses] or [(None, asking())]


def _linked(assignment: Assignment) -> list[Lead]:
    links = [*assignment.question.links, *trusted_pages(assignment.skills)]
    urls = [link for link in links if link.startswith(("http://", "https://"))]
    return [Lead(url=url) for url in urls[:_MOST_LINKS]]


def _report_trouble(step: Step, scouted: Scouted, reading: Reading) -> list[ResearchError]:
    """A vendor that another researcher made up for is a warning; the rest are shortfalls."""
    shortfalls: list[ResearchError] = [reading.limit] if reading.limit else []
    outages = [source for source in reading.unread if source.transient]
    if outages and not (reading.pages or reading.met_again):
        cause = f"Could not read {outages[0].name}: {outages[0].access_note}"
        shortfalls.append(ServiceError("unavailable", cause, "Resume to try again."))
    if reading.pages and all(page.source.transient for page in reading.pages):
        first = reading.pages[0].source
        step.warn(f"Could not read {first.name}: {first.access_note}")
    for name, error in scouted.errors.items():
        if name == OWN_SEARCH or isinstance(error, LimitError) or not any(scouted.leads.values()):
            shortfalls.append(error)
        else:
            step.warn(f"The researcher {name} failed, so another took its place: {error}")
    for error in shortfalls:
        step.degrade(error)
    return shortfalls


def _worth_keeping(
    evidence: Sequence[Evidence],
    texts: Mapping[str, SourceText],
    pages: Sequence[SourceText],
    known: set[str],
    share: int,
) -> list[SourceText]:
    """The sources of the evidence, then the other pages that were read while the share lasts."""
    used = {item.source_id: texts[item.source_id] for item in evidence}
    for page in pages:
        if page.source.id in used or len(used.keys() - known) < share:
            used[page.source.id] = page
    return list(used.values())


def _why_not_researched(shortfalls: Sequence[ResearchError], reading: Reading) -> str:
    if shortfalls:
        return shortfalls[0].cause
    if reading.unread and not (reading.pages or reading.met_again):
        first = reading.unread[0]
        why = first.access_note.rstrip(".")
        return f"None of the pages found could be read ({first.name}: {why})"
    return ""
