"""Copies what a follow-up needs out of the run it starts from."""

import asyncio
import os
from pathlib import Path

from research_module.contracts.base import sha256_of
from research_module.contracts.errors import InputError
from research_module.contracts.layout import (
    BRIEF,
    COVERAGE,
    EVIDENCE,
    LIBRARY,
    PAGES,
    REPORT,
    SOURCES,
)
from research_module.contracts.prior import PriorRun
from research_module.contracts.sources import Source, SourceText
from research_module.contracts.steps import Run, Step
from research_module.engine import envelopes
from research_module.gather import shelf
from research_module.gather.findings import merge_evidence, merge_sources, were_read
from research_module.text.counting import counted


async def take_over(run: Run, folder: str, step: Step) -> PriorRun:
    root = Path(os.path.normpath(run.root / folder))
    if not (root / COVERAGE.path).is_file():
        raise InputError(
            f"The run {root.name} has gathered no evidence, so there is nothing to follow up",
            f"Finish it with `research resume {root.name}`, or leave out --from.",
        )
    prior = await asyncio.to_thread(_read, root)
    # A file that has changed since is researched afresh, and what rested on it is let go.
    pinned = {file.name: file.source_id for file in run.read(LIBRARY).files}
    current = [
        source for source in prior.sources if pinned.get(source.name, source.id) == source.id
    ]
    texts = await asyncio.to_thread(lambda: [_load(root, run.root, source) for source in current])
    prior = _resting_on(prior, [shelf.keep(step, text) for text in texts])
    step.summarise(
        f"{counted(len(prior.sources), 'source')}, {counted(len(prior.claims), 'checked claim')}",
        sources=len(prior.sources),
        claims=len(prior.claims),
    )
    return prior


def _read(root: Path) -> PriorRun:
    evidence = envelopes.load(root, EVIDENCE).evidence
    sources = envelopes.load(root, SOURCES).sources
    searched = [file.source_id for file in envelopes.load(root, LIBRARY).files]
    if (root / PAGES.path).is_file():
        sources = [*sources, *envelopes.load(root, PAGES).sources]
    report = envelopes.load(root, REPORT) if (root / REPORT.path).is_file() else None
    questions = envelopes.load(root, COVERAGE).questions
    sources = were_read(merge_sources([*sources, *(report.sources if report else [])]))
    return PriorRun(
        brief=envelopes.load(root, BRIEF),
        answered=[entry.question for entry in questions if entry.status == "answered"],
        claims=[
            claim
            for claim in (report.claims if report else [])
            if claim.verdict == "supported" and claim.tier != "blue"
        ],
        evidence=merge_evidence([*evidence, *(report.evidence if report else [])]),
        sources=sources,
        searched_ids=list(dict.fromkeys([*searched, *(source.id for source in sources)])),
    )


def _load(root: Path, new_root: Path, source: Source) -> SourceText:
    path = root / str(source.text_path)
    data = envelopes.read_bytes(path)
    if sha256_of(data) != source.sha256:
        raise envelopes.damaged(path, "it does not match its recorded hash")
    structure = envelopes.load(root, shelf.structure_slot(source))
    if source.origin == "file":
        moved = Path(os.path.relpath(root / source.url, new_root)).as_posix()
        source = source.model_copy(update={"url": moved})
    return SourceText(source, structure.model_copy(update={"text": data.decode("utf-8")}))


def _resting_on(prior: PriorRun, sources: list[Source]) -> PriorRun:
    source_ids = {source.id for source in sources}
    evidence = [item for item in prior.evidence if item.source_id in source_ids]
    evidence_ids = {item.id for item in evidence}
    claims = [claim for claim in prior.claims if evidence_ids.issuperset(claim.evidence_ids)]
    return prior.model_copy(update={"sources": sources, "evidence": evidence, "claims": claims})
