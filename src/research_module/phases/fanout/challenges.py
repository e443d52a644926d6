"""The last pass: questions that test what was found, rather than add to it."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from research_module.contracts.base import Artifact, Slot, content_id
from research_module.contracts.calls import Caller
from research_module.contracts.evidence import Claim, Evidence
from research_module.contracts.models import Model
from research_module.contracts.plan import SubQuestion
from research_module.evidence.conflicts import find_conflicts
from research_module.gather import proposals
from research_module.gather.describing import topic_line
from research_module.gather.findings import best_first
from research_module.gather.privacy import is_public, made_private
from research_module.gather.proposals import ProposedQuestion
from research_module.gather.scouting import interleave
from research_module.phases.fanout.review import Review, list_questions
from research_module.prompting.ask import Prompt, ask
from research_module.prompting.replies import Reply
from research_module.prompting.templates import load_prompt

type Challenge = Callable[[Caller, Review], Awaitable[list[SubQuestion]]]

OVERTURN_OUTPUT_TOKENS = 700
_MOST_COMPARED = 200
_MOST_SHOWN = 8


class Challenges(Artifact):
    artifact_kind = "challenges"

    questions: list[SubQuestion]


CHALLENGES = Slot("02-dossier/challenges.json", Challenges)


class OverturningSearches(Reply):
    questions: list[ProposedQuestion]


@dataclass(frozen=True)
class Clashes:
    """An investigation for each point on which two sources contradict each other."""

    limit: int

    async def __call__(self, caller: Caller, review: Review) -> list[SubQuestion]:
        claims = interleave(
            [
                Claim(id=item.id, text=item.quote, evidence_ids=[item.id], question_id=question_id)
                for item in best_first(review.evidence, question_id)
            ]
            for question_id in (entry.question.id for entry in review.questions)
        )
        compared = {claim.id: claim for claim in reversed(claims[:_MOST_COMPARED])}
        evidence = {item.id: item for item in review.evidence}
        conflicts = await asyncio.to_thread(find_conflicts, list(compared.values())[::-1], evidence)
        parents = {entry.question.id: entry.question for entry in review.questions}
        return [
            _investigation(
                review,
                parents[str(compared[conflict.claim_id].question_id)],
                evidence[conflict.claim_id],
                evidence[conflict.other_claim_id],
            )
            for conflict in conflicts
            if conflict.kind == "contradiction"
        ][: self.limit]


@dataclass(frozen=True, kw_only=True)
class Overturn:
    """Asks what source would overturn the findings, so that it can be looked for."""

    model: Model
    limit: int
    web: bool

    async def __call__(self, caller: Caller, review: Review) -> list[SubQuestion]:
        review = review.public() if self.web else review
        founded = [e for e in review.questions if best_first(review.evidence, e.question.id)]
        if not (shown := founded[:_MOST_SHOWN]):
            return []
        prompt = Prompt(
            system=load_prompt(__file__, "overturn", limit=self.limit),
            material=review.digest(shown, quotes=1),
            task=f"{topic_line(review.brief.topic)}\n{list_questions(shown)}",
            max_output_tokens=OVERTURN_OUTPUT_TOKENS,
        )
        reply = await ask(caller, self.model, prompt, OverturningSearches)
        questions = [proposals.question_of(q, "overturn") for q in reply.questions[: self.limit]]
        return list(map(made_private, questions)) if review.private else questions


def _investigation(
    review: Review, parent: SubQuestion, one: Evidence, other: Evidence
) -> SubQuestion:
    sides = proposals.queries([one.quote, other.quote])
    public = all(is_public(review.texts[item.source_id].source) for item in (one, other))
    return SubQuestion(
        id=content_id("q", one.id, other.id),
        text=f"Which holds, and under what conditions: “{sides[0]}” or “{sides[-1]}”?",
        heading=parent.heading,
        queries=sides,
        subject=parent.subject,
        facet=parent.facet,
        origin="clash",
        parent_id=parent.id,
        private=parent.private or not public,
    )
