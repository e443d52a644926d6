"""Looks back over a round without a model: what is answered, and which leads to follow."""

from collections.abc import Mapping, Sequence

from research_module.contracts.brief import ResearchBriefV1
from research_module.contracts.evidence import Evidence
from research_module.contracts.plan import QuestionProgress, Reflection, SubQuestion
from research_module.contracts.sources import SourceText
from research_module.phases.fanout.leads import follow_names
from research_module.sources.index.corpus import Corpus
from research_module.text.asking import asks_for_a_fact

LEADS = 3
NEAR = 0.6
_PROGRESS_WITH_LEADS = 0.8


def reflect(
    brief: ResearchBriefV1,
    questions: Sequence[QuestionProgress],
    evidence: Sequence[Evidence],
    texts: Mapping[str, SourceText],
    corpus: Corpus | None,
    limit: int,
) -> Reflection:
    found = {item.question.id: _best_first(evidence, item.question.id) for item in questions}
    judged = [_judge(item, found[item.question.id]) for item in questions]
    emerged: list[SubQuestion] = []
    if corpus is not None and asks_for_a_fact(brief.topic):
        fresh = [item.question for item in questions if item.status == "open"]
        leads = [
            lead
            for parent in fresh
            if parent.origin == "lead" or not parent.subject
            for lead in follow_names(
                parent, brief.topic, found[parent.id], texts, corpus, brief.language
            )
            if lead.question.id not in found
        ]
        leads.sort(key=lambda lead: -lead.promise)
        near = [lead.question for lead in leads if lead.promise >= NEAR * leads[0].promise]
        emerged = list({q.id: q for q in reversed(near)}.values())[::-1][: min(limit, LEADS)]
    counted = [item for item in judged if item.status != "dropped"]
    progress = sum(item.status == "answered" for item in counted) / max(len(counted), 1)
    if emerged:
        progress *= _PROGRESS_WITH_LEADS
    return Reflection(questions=judged, emerged=emerged, progress=progress)


def _best_first(evidence: Sequence[Evidence], question_id: str) -> list[Evidence]:
    own = (item for item in evidence if question_id in item.relevance)
    return sorted(own, key=lambda item: (-item.relevance[question_id], item.id))


def _judge(item: QuestionProgress, evidence: Sequence[Evidence]) -> QuestionProgress:
    if evidence:
        sources = len({passage.source_id for passage in evidence})
        reason = f"{len(evidence)} passages from {sources} sources"
        return item.model_copy(update={"status": "answered", "reason": reason})
    if item.question.origin == "lead" and not item.failure:
        return item.model_copy(update={"status": "dropped", "reason": "The lead led nowhere"})
    return item.model_copy(update={"reason": item.reason or "No passage speaks of it"})
