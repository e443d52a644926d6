"""Looks back over a round: what is answered, what is a dead end, and what has emerged."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from research_module.contracts.calls import Caller
from research_module.contracts.models import Model
from research_module.contracts.plan import QuestionProgress, Reflection
from research_module.gather import proposals
from research_module.gather.describing import describe_brief
from research_module.gather.privacy import made_private
from research_module.gather.proposals import ProposedQuestion
from research_module.gather.scouting import interleave
from research_module.phases.fanout.embedded_reflection import reflect
from research_module.phases.fanout.review import Review, list_questions
from research_module.prompting.ask import Prompt, ask
from research_module.prompting.replies import Reply
from research_module.prompting.templates import load_prompt

type Reflector = Callable[[Caller, Review, int], Awaitable[Reflection]]

REFLECTION_OUTPUT_TOKENS = 1800
_MOST_JUDGED = 16
_SETTLED_LENGTH = 900


class QuestionVerdict(Reply):
    n: int
    status: Literal["answered", "open", "dropped"]
    reason: str
    new_queries: list[str]


class EmergedQuestion(ProposedQuestion):
    parent: int


class RoundReview(Reply):
    verdicts: list[QuestionVerdict]
    emerged: list[EmergedQuestion]
    progress: int


async def embedded_reflector(caller: Caller, review: Review, limit: int) -> Reflection:
    corpus = await review.corpus()
    return await asyncio.to_thread(
        reflect, review.brief, review.questions, review.evidence, review.texts, corpus, limit
    )


@dataclass(frozen=True)
class ModelReflector:
    model: Model
    quotes: int  # shown for each question

    async def __call__(self, caller: Caller, review: Review, limit: int) -> Reflection:
        judged = [entry for entry in review.questions if entry.status == "open"][-_MOST_JUDGED:]
        reply = await ask(caller, self.model, self._prompt(review, judged, limit), RoundReview)
        by_number = dict(enumerate(judged, 1))
        verdicts = {by_number[v.n].question.id: v for v in reply.verdicts if v.n in by_number}
        parents = {number: entry.question.id for number, entry in by_number.items()}
        return Reflection(
            questions=[_judged(e, verdicts.get(e.question.id)) for e in review.questions],
            emerged=[
                proposals.question_of(proposed, "emerged", parents.get(proposed.parent))
                for proposed in reply.emerged
            ],
            progress=proposals.share(reply.progress, 100),
        )

    def _prompt(self, review: Review, judged: Sequence[QuestionProgress], limit: int) -> Prompt:
        settled = " | ".join(
            entry.question.heading or entry.question.text
            for entry in review.questions
            if entry.status != "open"
        )
        tried = " | ".join(query for entry in judged for query in entry.question.queries)
        lines = [
            describe_brief(review.brief),
            settled and f"Settled earlier: {proposals.one_line(settled, _SETTLED_LENGTH)}",
            list_questions(judged),
            tried and f"Searches tried: {proposals.one_line(tried, _SETTLED_LENGTH)}",
        ]
        return Prompt(
            system=load_prompt(__file__, "reflect", limit=limit),
            material=review.digest(judged, self.quotes),
            task="\n".join(filter(None, lines)),
            max_output_tokens=REFLECTION_OUTPUT_TOKENS,
        )


async def reflect_in_private(
    reflector: Reflector, caller: Caller, review: Review, limit: int, *, web: bool
) -> Reflection:
    """What was thought up in sight of a local file stays private.

    A run that also has the web takes a second look, at the public part alone, for its searches.
    """
    whole = await reflector(caller, review, limit)
    if not review.private:
        return whole
    emerged = list(map(made_private, whole.emerged))
    if not web:
        return whole.model_copy(update={"emerged": emerged})
    public = await reflector(caller, review.public(), limit)
    worded = {e.question.id: e.question for e in [*review.questions, *public.questions]}
    return Reflection(
        questions=[
            entry.model_copy(update={"question": worded[entry.question.id]})
            if entry.question.id in worded and not worded[entry.question.id].private
            else entry
            for entry in whole.questions
        ],
        emerged=interleave([public.emerged, emerged]),
        progress=whole.progress,
    )


def _judged(entry: QuestionProgress, verdict: QuestionVerdict | None) -> QuestionProgress:
    if verdict is None:
        return entry
    question = entry.question
    if verdict.status == "open" and (queries := proposals.queries(verdict.new_queries)):
        question = question.model_copy(update={"queries": queries})
    reason = proposals.one_line(verdict.reason)
    return entry.model_copy(
        update={"question": question, "status": verdict.status, "reason": reason}
    )
