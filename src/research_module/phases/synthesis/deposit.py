"""Keeps what the run read and verified in the vault, for the next run."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from research_module.contracts.base import Artifact
from research_module.contracts.layout import REPORT
from research_module.contracts.report import Report
from research_module.contracts.sources import SourceText
from research_module.contracts.steps import Step
from research_module.evidence.primary import is_primary
from research_module.gather import shelf
from research_module.gather.findings import merge_sources, were_read
from research_module.gather.holdings import given_sources
from research_module.phases.synthesis.artifacts import slot
from research_module.phases.synthesis.desk import Desk
from research_module.text.counting import counted
from research_module.vault.place import Vault
from research_module.vault.report_notes import report_draft
from research_module.vault.source_notes import source_draft
from research_module.vault.writing import put


class Deposited(Artifact):
    artifact_kind = "deposited"

    note_ids: list[str] = []


@dataclass(frozen=True)
class Deposit:
    vault: Vault

    async def __call__(self, desk: Desk) -> Desk:
        run = desk.dossier.run

        async def work(step: Step) -> Deposited:
            report = run.read(REPORT)
            # The first of each is kept, and the first ones know about retractions.
            sources = [*desk.ledger.retracted, *desk.dossier.sources.values(), *given_sources(run)]
            texts = [shelf.load(run, source) for source in were_read(merge_sources(sources))]
            try:
                note_ids = await asyncio.to_thread(self._write, report, texts, run.root.name)
            except Exception as error:  # whatever is wrong with the vault, the report is done
                step.warn(f"The vault could not be updated: {self.vault.explain(error)}")
                return Deposited()
            step.summarise(counted(len(note_ids), "note"), notes=len(note_ids))
            return Deposited(note_ids=note_ids)

        output, inputs = slot("vault", Deposited), [*desk.inputs, REPORT]
        await run.step("vault", output, work, inputs=inputs, title="Keeping notes in the vault")
        return desk

    def _write(self, report: Report, texts: Sequence[SourceText], run_id: str) -> list[str]:
        """The report's note comes last, so that a kill leaves no broken link."""
        drafts = [
            source_draft(text, run_id=run_id, primary=is_primary(text, reprinted=False))
            for text in texts
        ]
        drafts.append(report_draft(report, [text.source for text in texts], run_id))
        for draft in drafts:
            put(self.vault, draft)
        return [draft.id for draft in drafts]
