"""The Scoper with a model: it challenges the question, and code decides when the brief locks."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from research_module.contracts.brief import ResearchBriefV1
from research_module.contracts.errors import LimitError
from research_module.contracts.models import Model
from research_module.contracts.steps import Run, Step
from research_module.gather.describing import describe_brief, topic_line
from research_module.gather.proposals import one_line
from research_module.phases.scoper.drafts import DraftBrief, failed_gates, lock, show_draft
from research_module.phases.scoper.embedded import STOCK_QUESTIONS, assumed_brief
from research_module.phases.scoper.intake import Intake
from research_module.phases.scoper.lookups import Lookups
from research_module.phases.scoper.situation import Situation
from research_module.phases.scoper.transcript import TRANSCRIPT, Transcript, Turn
from research_module.prompting.ask import Prompt, ask
from research_module.prompting.fence import fence
from research_module.prompting.replies import Reply
from research_module.prompting.templates import load_prompt

if TYPE_CHECKING:  # a run over files never loads the web's libraries
    from research_module.gather.web.searcher import WebSearcher

BRIEF_OUTPUT_TOKENS = 1200
_MOST_TURNS = 60
_LOOKUPS_PER_TURN = 2
_DRAFT_LENGTH = 2500
_CONFIRM = "Lock this brief? Press Enter to lock it, or say what to change."
_AGREED = ("y", "yes", "ok", "lock")


class ScoperMove(Reply):
    draft: DraftBrief
    action: Literal["ask", "search", "read", "lock"]
    text: str
    suggested_answer: str


@dataclass(frozen=True, kw_only=True)
class Challenger:
    model: Model
    compaction_model: Model
    intake: Intake
    searcher: WebSearcher | None

    async def __call__(self, run: Run, step: Step, situation: Situation) -> ResearchBriefV1:
        lookups = Lookups(
            run=run,
            step=step,
            intake=self.intake,
            searcher=self.searcher,
            private=bool(situation.prior and situation.prior.private),
        )
        interview = _Interview(self, step, situation, lookups)
        try:
            return await (interview.hold() if situation.attended else interview.assume())
        except LimitError as error:
            step.degrade(error)
            return interview.brief_so_far()


class _Interview:
    def __init__(
        self, challenger: Challenger, step: Step, situation: Situation, lookups: Lookups
    ) -> None:
        self._challenger = challenger
        self._step = step
        self._situation = situation
        self._settings = situation.settings
        self._lookups = lookups
        self._transcript = Transcript()
        self._draft: DraftBrief | None = None

    async def assume(self) -> ResearchBriefV1:
        """Draft the brief with no further question."""
        prompt = self._prompt("unattended")
        model = self._challenger.model
        self._draft = await ask(self._step, model, prompt, DraftBrief, check=failed_gates)
        return self.brief_so_far()

    async def hold(self) -> ResearchBriefV1:
        while (turns := len(self._transcript.turns)) < max(
            _MOST_TURNS, self._settings.min_scoper_turns
        ):
            move = await self._next_move()
            if move.action == "ask":
                await self._put(one_line(move.text), one_line(move.suggested_answer))
            elif turns < self._settings.min_scoper_turns:
                stock = STOCK_QUESTIONS[turns % len(STOCK_QUESTIONS)]
                await self._put(stock.text, stock.default)
            elif await self._put(_CONFIRM, "yes", closing=True):
                return self.brief_so_far()
        return await self.assume()

    def brief_so_far(self) -> ResearchBriefV1:
        answers = self._transcript.typed_answers()
        if self._draft and not failed_gates(self._draft):
            return lock(self._draft, self._situation, answers, private=self._lookups.private)
        assumed = assumed_brief(self._situation, {})
        return assumed.model_copy(update={"answers": [*assumed.answers, *answers]})

    async def _next_move(self) -> ScoperMove:
        """A question or a wish to lock, after the look-ups that the model wants first."""
        left = _LOOKUPS_PER_TURN
        while True:
            actions = ["ask", "lock"]
            if left:
                actions += ["read", "search"] if self._lookups.may_search else ["read"]
            move = await ask(
                self._step,
                self._challenger.model,
                self._prompt("interview", f"Actions open to you: {', '.join(actions)}"),
                ScoperMove,
                check=lambda move, may_look=bool(left): _fault_in(move, may_look=may_look),
            )
            self._draft = move.draft
            if move.action in ("ask", "lock"):
                return move
            left -= 1
            if move.action == "search":
                await self._lookups.search(move.text)
            else:
                typed = [self._settings.topic, *self._transcript.typed_answers()]
                await self._lookups.read(move.text, [*typed, *self._settings.urls])

    async def _put(self, question: str, suggestion: str, *, closing: bool = False) -> bool:
        """Ask, and store the turn. True when the user went along with the suggestion."""
        context = f"Draft brief\n{show_draft(self._draft)}" if self._draft else ""
        answer = await self._step.ask(question, default=suggestion, context=context)
        agreed = answer == suggestion or (closing and answer.casefold() in _AGREED)
        turn = Turn(question=question, answer=answer, typed=not agreed)
        self._transcript = self._transcript.with_turn(turn)
        self._step.write(TRANSCRIPT, self._transcript)
        if self._transcript.compaction_is_due(self._settings) and not (closing and agreed):
            self._transcript = await self._transcript.compacted(
                self._step, self._challenger.compaction_model, self._settings.compaction_ratio
            )
            self._step.write(TRANSCRIPT, self._transcript)
        return agreed

    def _prompt(self, manner: str, closing_line: str = "") -> Prompt:
        settings, prior = self._settings, self._situation.prior
        lines = [
            topic_line(settings.topic),
            f"Today: {self._lookups.run.today}",
            f"Will be researched: {one_line('; '.join(self._situation.reach()))}",
            settings.domain_notes and f"Notes on the field: {one_line(settings.domain_notes)}",
            self._draft and f"Your draft so far:\n{show_draft(self._draft)[:_DRAFT_LENGTH]}",
            f"Questions asked: {len(self._transcript.turns)}" if self._situation.attended else "",
            self._transcript.recent(self._challenger.model.context_tokens // 5),
            closing_line,
        ]
        earlier = [fence(describe_brief(prior), follows_up_on="this brief")] if prior else []
        return Prompt(
            system=f"{load_prompt(__file__, 'brief')}\n\n{load_prompt(__file__, manner)}",
            material=[*self._lookups.seen, *earlier],
            task="\n".join(line for line in lines if line),
            max_output_tokens=BRIEF_OUTPUT_TOKENS,
        )


def _fault_in(move: ScoperMove, *, may_look: bool) -> str | None:
    if move.action == "lock":
        return failed_gates(move.draft)
    if move.action != "ask" and not may_look:
        return "no look-ups are left for this turn, so ask or lock"
    return None if move.text.strip() else f"the action {move.action} needs a text"
