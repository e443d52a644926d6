"""The audit's steps: read the report, read what it cites, check each statement."""

import asyncio
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from research_module.audit.cited import CitedReader
from research_module.audit.parsed import CITED, PARSED, CitedSources, ParsedReport
from research_module.audit.report import parse_report
from research_module.audit.targets import is_web
from research_module.audit.verdicts import audit_statements
from research_module.contracts.audit import AuditResult
from research_module.contracts.gate import Gate
from research_module.contracts.layout import AUDIT, SETTINGS
from research_module.contracts.settings import RunSettings
from research_module.contracts.sources import Source, SourceText
from research_module.contracts.steps import Run, Step
from research_module.contracts.web import Fetcher, Scholar
from research_module.evidence.retractions import check_retractions
from research_module.gather import shelf
from research_module.gather.web.reader import WebReader
from research_module.sources.library.names import locate


@dataclass(frozen=True)
class Audit:
    settings: RunSettings
    gate: Gate
    fetcher: Fetcher | None
    scholar: Scholar | None

    async def __call__(self, run: Run) -> None:
        parse, read, check = (partial(work, run) for work in (self._parse, self._read, self._check))
        await run.step("statements", PARSED, parse, inputs=[SETTINGS], title="Read the report")
        await run.step("sources", CITED, read, inputs=[PARSED], title="Read its sources")
        await run.step(
            "verdicts", AUDIT, check, inputs=[PARSED, CITED], title="Check each statement"
        )

    async def _parse(self, run: Run, step: Step) -> ParsedReport:
        report = await asyncio.to_thread(parse_report, self._path(run))
        step.summarise(f"{len(report.statements)} statements", statements=len(report.statements))
        return report

    async def _read(self, run: Run, step: Step) -> CitedSources:
        citations = list(dict.fromkeys(c for s in run.read(PARSED).statements for c in s.citations))
        fetcher = self.fetcher
        web = WebReader(fetcher, self.scholar, self.settings, run.today) if fetcher else None
        reader = CitedReader(self._path(run), run.root, web)
        at_once = asyncio.Semaphore(self.settings.concurrency)
        done: list[str] = []

        async def read(citation: str) -> Source:
            async with at_once:
                found = await reader.read(step, citation)
            done.append(citation)
            step.progress("reading sources", len(done), len(citations))
            return shelf.keep(step, found) if isinstance(found, SourceText) else found

        sources = await asyncio.gather(*map(read, citations))
        # An audit of files alone tells nobody which works they are.
        scholar = self.scholar if any(map(is_web, citations)) else None
        sources = await check_retractions(step, scholar, sources)
        readable = sum(source.access != "unread" for source in sources)
        step.summarise(f"{readable} of {len(sources)} sources read", sources=readable)
        return CitedSources(by_citation=dict(zip(citations, sources, strict=True)))

    async def _check(self, run: Run, step: Step) -> AuditResult:
        report, by_citation = run.read(PARSED), run.read(CITED).by_citation
        sources = {source.id: source for _, source in sorted(by_citation.items())}
        texts = {i: shelf.load(run, s) for i, s in sources.items() if s.access != "unread"}
        statements = await audit_statements(step, self.gate, report.statements, by_citation, texts)
        supported = sum(statement.verdict == "supported" for statement in statements)
        step.summarise(f"{supported} of {len(statements)} supported", supported=supported)
        return AuditResult(
            report=report.name, statements=statements, sources=list(sources.values())
        )

    def _path(self, run: Run) -> Path:
        return locate(self.settings.topic, run.root)
