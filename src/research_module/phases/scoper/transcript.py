"""The interview's turns, and the compaction of the oldest."""

from typing import Self

from research_module.contracts.base import Artifact, Record, Slot
from research_module.contracts.calls import Caller
from research_module.contracts.models import Model
from research_module.contracts.settings import RunSettings
from research_module.gather.proposals import one_line
from research_module.prompting.ask import Prompt, ask
from research_module.prompting.fence import fence
from research_module.prompting.fitting import fitting_count
from research_module.prompting.replies import Reply
from research_module.prompting.templates import load_prompt

_ANSWER_LENGTH = 1500
_SUMMARY_LENGTH = 1500


class Turn(Record):
    question: str
    answer: str
    typed: bool  # False when the suggested answer was taken, which a model wrote

    def line(self) -> str:
        who = "User" if self.typed else "User accepted"
        return f"You: {self.question}\n{who}: {one_line(self.answer, _ANSWER_LENGTH)}"


class InterviewSummary(Reply):
    summary: str


class Transcript(Artifact):
    artifact_kind = "transcript"

    turns: list[Turn] = []  # every one, compacted or not
    summary: str = ""
    summarised: int = 0  # how many of the turns the summary stands for

    def with_turn(self, turn: Turn) -> Self:
        return self.model_copy(update={"turns": [*self.turns, turn]})

    def typed_answers(self) -> list[str]:
        return [turn.answer for turn in self.turns if turn.typed]

    def recent(self, tokens: int) -> str:
        """The summary, then as many of the latest turns as fit."""
        newest_first = [turn.line() for turn in reversed(self.turns[self.summarised :])]
        kept = newest_first[: fitting_count(newest_first, tokens)]
        earlier = [f"Earlier, in summary: {self.summary}"] if self.summary else []
        return "\n".join([*earlier, *reversed(kept)])

    def compaction_is_due(self, settings: RunSettings) -> bool:
        since_first = len(self.turns) - settings.first_compaction_turn
        return since_first >= 0 and since_first % settings.recurring_compaction_turns == 0

    async def compacted(self, caller: Caller, model: Model, ratio: float) -> Self:
        count = max(1, int((len(self.turns) - self.summarised) * ratio))
        oldest = self.turns[self.summarised : self.summarised + count]
        prompt = Prompt(
            system=load_prompt(__file__, "compact"),
            material=[fence(text) for text in (self.summary, *map(Turn.line, oldest)) if text],
            task="Summarise this part of the interview.",
            max_output_tokens=500,
        )
        reply = await ask(caller, model, prompt, InterviewSummary)
        summary = one_line(reply.summary, _SUMMARY_LENGTH)
        return self.model_copy(update={"summary": summary, "summarised": self.summarised + count})


TRANSCRIPT = Slot("00-scoper/transcript.json", Transcript)
