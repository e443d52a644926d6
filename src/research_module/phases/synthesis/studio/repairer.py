"""A model corrects statements that the gate rejected."""

from collections.abc import Sequence
from dataclasses import dataclass

from research_module.contracts.calls import Caller
from research_module.contracts.models import Model
from research_module.phases.synthesis.examiner import Outcome
from research_module.phases.synthesis.studio.briefing import (
    instructions,
    lines,
    passage_text,
    plain,
)
from research_module.prompting.ask import Prompt, ask_in_batches
from research_module.prompting.fence import fence
from research_module.prompting.replies import Reply

_STATEMENTS_PER_CALL = 12
_MOST_PASSAGES = 4


class Correction(Reply):
    n: int
    text: str


class Corrections(Reply):
    corrections: list[Correction]


@dataclass(frozen=True)
class ModelRepairer:
    model: Model

    async def __call__(self, caller: Caller, failures: Sequence[Outcome]) -> dict[int, str]:
        prompt = Prompt(
            system=instructions("repair"),
            material=[_fenced(number, failure) for number, failure in enumerate(failures, 1)],
            task="Correct the statements that can be saved.",
        )
        replies = await ask_in_batches(
            caller, self.model, prompt, Corrections, most_items=_STATEMENTS_PER_CALL
        )
        return {
            correction.n - 1: plain(correction.text)
            for reply in replies
            for correction in reply.corrections
            if 1 <= correction.n <= len(failures) and plain(correction.text)
        }


def _fenced(number: int, failure: Outcome) -> str:
    case = lines(statement=failure.exhibit.text, objection=failure.ruling.reason)
    passages = [f"Passage: {passage_text(e)}" for e in failure.exhibit.evidence[:_MOST_PASSAGES]]
    return fence("\n".join([case, *passages]), n=number)
