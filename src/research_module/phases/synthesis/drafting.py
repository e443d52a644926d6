"""The stage that writes the draft, and the free writer that needs no model."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace

from research_module.contracts.evidence import Claim
from research_module.contracts.report import Draft
from research_module.contracts.steps import Step
from research_module.phases.synthesis.desk import Desk
from research_module.phases.synthesis.digest.compose import write_digest
from research_module.phases.synthesis.dossier import Dossier
from research_module.phases.synthesis.sections import statements_of, words_in

type Writer = Callable[[Step, Desk], Awaitable[Draft]]


async def quote_the_sources(_step: Step, desk: Desk) -> Draft:
    """The embedded writer. A claim in a model's words is shown as the passage behind it."""
    dossier = desk.dossier
    return write_digest(
        dossier.brief,
        dossier.coverage.questions,
        _as_quotes(desk.ledger.claims, dossier),
        dossier.evidence,
        dossier.sources,
        desk.settings.words,
    )


@dataclass(frozen=True)
class Drafting:
    writer: Writer

    async def __call__(self, desk: Desk) -> Desk:
        async def work(step: Step) -> Draft:
            draft = await self.writer(step, desk)
            words, sentences = words_in(draft.sections), len(statements_of(draft.sections))
            step.summarise(f"{words} words", words=words, sentences=sentences)
            return draft

        draft, after = await desk.step("draft", Draft, work, "Writing the report")
        return replace(after, draft=draft)


def _as_quotes(claims: Sequence[Claim], dossier: Dossier) -> list[Claim]:
    by_passage: dict[str, Claim] = {}
    for claim in claims:
        passage = dossier.evidence[claim.evidence_ids[0]]
        by_passage.setdefault(passage.id, claim.model_copy(update={"text": passage.quote}))
    return list(by_passage.values())
