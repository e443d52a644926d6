"""In a follow-up, a question that the prior run answered takes over that run's evidence."""

from dataclasses import replace

from research_module.contracts.evidence import Evidence
from research_module.contracts.layout import PRIOR
from research_module.contracts.plan import SubQuestion
from research_module.contracts.steps import Run, Step
from research_module.gather.assignment import Assignment
from research_module.gather.findings import (
    Findings,
    best_first,
    merge_evidence,
    merge_sources,
    within_quota,
)
from research_module.gather.gatherer import Gatherer
from research_module.gather.holdings import held_ids
from research_module.gather.rewording import ask_the_same


def prior_evidence(run: Run, question: SubQuestion) -> list[Evidence]:
    """Empty unless the prior run answered a question that asks for the same things."""
    if not run.has(PRIOR):
        return []
    prior = run.read(PRIOR)
    answered = sorted(prior.answered, key=lambda q: q.text != question.text)  # its twin first
    same = next((q for q in answered if ask_the_same(q.text, question.text)), None)
    if same is None:
        return []
    return [
        item.model_copy(update={"relevance": {question.id: item.relevance[same.id]}})
        for item in best_first(prior.evidence, same.id)
    ]


async def carry_over(
    run: Run, step: Step, gatherer: Gatherer, assignment: Assignment, carried: list[Evidence]
) -> Findings:
    """Nothing goes to the web, and the sources are searched again only if some are new."""
    prior, question = run.read(PRIOR), assignment.question
    fresh = Findings(question=question, notes=["The prior run answered this question."])
    if not set(prior.searched_ids).issuperset(held_ids(run)):
        fresh = await gatherer.gather(run, step, replace(assignment, researchers=(), leads={}))
    evidence = within_quota(
        best_first(merge_evidence([*carried, *fresh.evidence]), question.id),
        {source.id for source in assignment.known},
        assignment.new_sources,
    )
    used = {item.source_id for item in evidence}
    sources = merge_sources(s for s in [*fresh.sources, *prior.sources] if s.id in used)
    return fresh.model_copy(update={"evidence": evidence, "sources": sources, "failure": ""})
