"""Looks back over a round without a model: what is answered, and which leads to follow."""

from collections.abc import Mapping, Sequence

from research_module.contracts.brief import ResearchBriefV1
from research_module.contracts.evidence import Evidence
from research_module.contracts.plan import QuestionProgress, QuestionStatus, Reflection, SubQuestion
from research_module.contracts.sources import SourceText
from research_module.gather.retrieval.foreign import is_foreign_to
from research_module.gather.retrieval.overview import sources_to_sum_up
from research_module.phases.fanout.leads import Lead, Trail
from research_module.phases.fanout.outcome import OTHER_LANGUAGE
from research_module.sources.index.corpus import Corpus
from research_module.sources.index.entries import language_of
from research_module.text.asking import key_words
from research_module.text.names import names_in, unmentioned

_MOST_LEADS = 3
_NEARLY_AS_PROMISING = 0.6
_PROGRESS_WITH_LEADS = 0.8


def reflect(
    brief: ResearchBriefV1,
    questions: Sequence[QuestionProgress],
    evidence: Sequence[Evidence],
    texts: Mapping[str, SourceText],
    corpus: Corpus | None,
    limit: int,
) -> Reflection:
    found = {entry.question.id: _best_first(evidence, entry.question.id) for entry in questions}
    judged = [_judge(e, found[e.question.id], texts, corpus, brief.language) for e in questions]
    trail = Trail(brief, texts, corpus)
    followed = {entry.question.parent_id for entry in questions}
    leads = [
        lead
        for entry in questions
        if entry.status == "open" and entry.question.id not in followed and _may_lead(entry)
        if not (corpus and sources_to_sum_up(corpus, entry.question.text))
        for lead in trail.leads(entry.question, found[entry.question.id])
    ]
    emerged = _most_promising(leads, [entry.question for entry in questions])[
        : min(limit, _MOST_LEADS)
    ]
    alive = [entry for entry in judged if entry.status != "dropped"]
    progress = sum(entry.status == "answered" for entry in alive) / max(len(alive), 1)
    return Reflection(
        questions=judged,
        emerged=emerged,
        progress=progress * _PROGRESS_WITH_LEADS if emerged else progress,
    )


def _best_first(evidence: Sequence[Evidence], question_id: str) -> list[Evidence]:
    own = (item for item in evidence if question_id in item.relevance)
    return sorted(own, key=lambda item: (-item.relevance[question_id], item.id))


def _may_lead(entry: QuestionProgress) -> bool:
    """What one compared subject leaves open is the other subject, which has its own question."""
    return entry.question.origin == "lead" or not entry.question.subject


def _judge(
    entry: QuestionProgress,
    evidence: Sequence[Evidence],
    texts: Mapping[str, SourceText],
    corpus: Corpus | None,
    language: str,
) -> QuestionProgress:
    def ruled(status: QuestionStatus, reason: str) -> QuestionProgress:
        return entry.model_copy(update={"status": status, "reason": reason})

    question = entry.question
    if entry.status != "open" or entry.failure:
        return entry
    if not evidence and question.origin == "lead":
        return ruled("dropped", "The lead went nowhere")
    if not evidence and corpus and is_foreign_to(corpus, language):
        return ruled("open", OTHER_LANGUAGE)
    if not evidence:
        # The full wording may do better with a search engine. The index has seen every word.
        again = question if corpus else question.model_copy(update={"queries": [question.text]})
        return ruled("open", "No passage speaks of it").model_copy(update={"question": again})
    sources = [texts[each] for each in dict.fromkeys(item.source_id for item in evidence)]
    if corpus and (summed_up := sources_to_sum_up(corpus, question.text)):
        reason = f"Read {len(sources)} of {len(summed_up)} sources"
        return ruled("open" if len(sources) < len(summed_up) else "answered", reason)
    if corpus and _is_lost_in_translation(question, sources, corpus, language):
        return ruled("open", OTHER_LANGUAGE)
    if missing := _missing_names(question, sources, corpus, language):
        return ruled("open", f"No source mentions {', '.join(missing)}")
    return ruled("answered", f"Best passage: {sources[0].source.title}")


def _is_lost_in_translation(
    question: SubQuestion, sources: Sequence[SourceText], corpus: Corpus, language: str
) -> bool:
    foreign = all(language_of(text.document) != language for text in sources)
    return foreign and not corpus.knows(key_words(question.text, language))


def _missing_names(
    question: SubQuestion, sources: Sequence[SourceText], corpus: Corpus | None, language: str
) -> list[str]:
    asked = " ".join(question.queries) or question.text
    names = [name for name in names_in(question.text, language) if name in asked]
    names = [n for n in names if not (corpus and corpus.knows(key_words(n, language)))]
    wording = (part for text in sources for part in (text.source.title, text.document.text))
    return unmentioned(names, wording, language)


def _most_promising(leads: Sequence[Lead], asked: Sequence[SubQuestion]) -> list[SubQuestion]:
    """One for each name and each source that it leads to. The best is marked important."""
    taken = {key for question in asked for key in (question.id, *question.links)}
    kept: list[Lead] = []
    for lead in sorted(leads, key=lambda lead: -lead.promise):
        keys = {lead.question.id, *lead.question.links}
        if taken.isdisjoint(keys) and (
            not kept or lead.promise >= _NEARLY_AS_PROMISING * kept[0].promise
        ):
            kept.append(lead)
            taken |= keys
    return [lead.question.model_copy(update={"important": lead is kept[0]}) for lead in kept]
