"""A first look at the sources, so that the plan uses their words rather than guesses."""

from __future__ import annotations

import asyncio
from dataclasses import dataclass
from typing import TYPE_CHECKING

from research_module.contracts.base import Artifact, Slot
from research_module.contracts.errors import ServiceError
from research_module.contracts.models import Model
from research_module.contracts.plan import SubQuestion
from research_module.contracts.steps import Run, Step
from research_module.gather import proposals
from research_module.gather.describing import number_leads, number_passages, topic_line
from research_module.gather.holdings import Holdings, recalled_sources
from research_module.gather.picking import leading_words
from research_module.gather.rewording import ask_the_same
from research_module.phases.planner.planning import Commission
from research_module.prompting.ask import Prompt, ask
from research_module.prompting.replies import Reply
from research_module.prompting.templates import load_prompt
from research_module.sources.index.corpus import Corpus

if TYPE_CHECKING:  # a run over files never loads the web's libraries
    from research_module.gather.web.searcher import WebSearcher

FIRST_LOOK_OUTPUT_TOKENS = 600
_SOURCES = 6
_WORDS = 450
_MOST_NOTES = 6


class FirstLook(Reply):
    notes: list[str]


class PreResearch(Artifact):
    artifact_kind = "pre_research"

    notes: list[str]
    sources: list[str]  # by name or URL


PRE_RESEARCH = Slot("01-aar/pre_research.json", PreResearch)


@dataclass(frozen=True, kw_only=True)
class PreResearcher:
    model: Model
    holdings: Holdings
    searcher: WebSearcher | None

    async def __call__(self, run: Run, step: Step, commission: Commission) -> list[str]:
        topic = commission.brief.topic
        if any(ask_the_same(topic, question.text) for question in commission.answered):
            material, sources = [], []  # the prior run had this look
        elif commission.for_the_web:
            kept, kept_names = await self._skim(run, step, topic, await self._recalled(run))
            found, urls = await self._search(step, commission)
            material, sources = [*kept, *found], list(dict.fromkeys([*kept_names, *urls]))
        else:
            corpora = await self.holdings.corpora(run, step)
            material, sources = await self._skim(run, step, topic, corpora)
        notes: list[str] = []
        if material:
            prompt = Prompt(
                system=load_prompt(__file__, "pre_research"),
                material=material,
                task=topic_line(topic),
                max_output_tokens=FIRST_LOOK_OUTPUT_TOKENS,
            )
            reply = await ask(step, self.model, prompt, FirstLook)
            notes = proposals.lines(reply.notes, _MOST_NOTES)
        step.write(PRE_RESEARCH, PreResearch(notes=notes, sources=sources))
        return notes

    async def _search(self, step: Step, commission: Commission) -> tuple[list[str], list[str]]:
        if self.searcher is None:
            return [], []
        brief = commission.brief
        query = proposals.queries([brief.topic])[0]
        try:
            leads = await self.searcher.search(step, query, limit=_SOURCES, language=brief.language)
        except ServiceError as error:
            step.warn(f"The plan was made without a first look at the web: {error.cause}")
            return [], []
        return number_leads(leads[:_SOURCES]), [lead.url for lead in leads[:_SOURCES]]

    async def _recalled(self, run: Run) -> list[Corpus]:
        """Only the vault's web pages: a plan for the web never sees a local file."""
        texts = [self.holdings.text(run, source) for source in recalled_sources(run)]
        return [await asyncio.to_thread(Corpus.of_texts, texts)] if texts else []

    async def _skim(
        self, run: Run, step: Step, topic: str, corpora: list[Corpus]
    ) -> tuple[list[str], list[str]]:
        if not corpora:
            return [], []
        passages, texts = await self.holdings.find(
            await self.holdings.retriever(run, step),
            corpora,
            SubQuestion(id="topic", text=topic),
            topic,
            words=_WORDS,
            max_sources=_SOURCES,
        )
        passages = leading_words(passages, _WORDS)
        names = dict.fromkeys(texts[passage.source_id].source.name for passage in passages)
        return number_passages(passages, texts), list(names)
