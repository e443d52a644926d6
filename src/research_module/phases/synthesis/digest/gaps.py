"""What can be told to be missing from a digest by its words alone."""

from collections.abc import Mapping, Sequence

from research_module.contracts.brief import ResearchBriefV1
from research_module.contracts.plan import QuestionProgress
from research_module.contracts.sources import Source
from research_module.phases.synthesis.digest.quotes import Quote
from research_module.phases.synthesis.phrases import phrase
from research_module.text.asking import key_words
from research_module.text.intent import asks_for_a_fact
from research_module.text.language import detect_language
from research_module.text.names import names_in, unmentioned
from research_module.text.terms import stem, terms
from research_module.text.thesaurus import synonyms

_VAGUE = frozenset({"kind", "type", "sort", "name", "amount", "number", "part"})
_WORDS_IN_A_CHAIN = 5


def gaps_in(
    brief: ResearchBriefV1,
    questions: Sequence[QuestionProgress],
    quotes: Sequence[Quote],
    sources: Mapping[str, Source],
) -> list[str]:
    """Why questions are open: another language, or names or words that no passage holds."""
    unsettled = [e.question for e in questions if e.status == "open" and not e.failure]
    found = " ".join(quote.claim.text for quote in quotes if quote.question in unsettled)
    if found and detect_language(found) != brief.language:
        return [phrase(brief.language, "other_language")]
    asked = " ".join(question.text for question in unsettled)
    names = [name for name in names_in(brief.topic, brief.language) if name in asked]
    cited = [sources[each] for each in dict.fromkeys(q.evidence.source_id for q in quotes)]
    wording = [
        *(part for source in cited for part in (source.title, source.name)),
        *(part for quote in quotes for part in (quote.claim.text, *quote.evidence.headings)),
    ]
    missing = unmentioned(names, wording, brief.language)
    gaps = [phrase(brief.language, "not_mentioned", names=", ".join(missing))] if missing else []
    if quotes and not gaps and (unmet := _unmet_words(brief, wording)):
        return [phrase(brief.language, "step_missing", words=", ".join(unmet))]
    return gaps


def _unmet_words(brief: ResearchBriefV1, wording: Sequence[str]) -> list[str]:
    """A request for a fact opens with what it is after, which is the last step of a chain."""
    if brief.language != "en" or not asks_for_a_fact(brief.topic):
        return []
    held = set(terms(" ".join(wording)))
    asked = [word for word in dict.fromkeys(key_words(brief.topic)) if word not in _VAGUE]
    unmet = [word for word in asked if held.isdisjoint(map(stem, (word, *synonyms(word))))]
    is_chain = len(asked) >= _WORDS_IN_A_CHAIN
    return unmet if is_chain and unmet[:1] == asked[:1] else []
