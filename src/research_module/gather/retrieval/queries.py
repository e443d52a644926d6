"""Turning the words of a sub-question into a query of the index, and judging what comes back."""

from research_module.contracts.plan import SubQuestion
from research_module.sources.index.corpus import Corpus
from research_module.sources.index.ranking import Query, Ranking
from research_module.text.asking import key_words, names_in
from research_module.text.language import detect_language

_MOST_WORDS = 40
FOCUS = 1.4
NAMED = 1.2
_FAIR_COVERAGE = 0.5
_LEAST_COVERAGE = 0.3


def make_query(text: str, question: SubQuestion, topic: str) -> Query:
    language = detect_language(f"{question.text} {topic}")
    focus = key_words(f"{question.subject} {question.facet}", language)
    is_lead = question.origin == "lead"
    names = [key_words(name, language) for name in _names(text, question, topic, language)]
    return Query(
        words=key_words(text, language)[:_MOST_WORDS],
        weights={word: NAMED for name in names for word in name} | dict.fromkeys(focus, FOCUS),
        context=key_words(topic, language)[:_MOST_WORDS],
        names=names,
        focus=key_words(question.facet or question.subject, language),
        required=key_words(question.subject, language) if is_lead else (),
        favoured=question.links,
    )


def is_touched(corpus: Corpus, query: Query, ranking: Ranking, logit: float | None) -> bool:
    """Whether the best passages speak of the question, or only share a word or two with it."""
    best = ranking.hits[:10]
    if not best:
        return False
    if query.required:
        return True
    if query.focus and not any(hit.matched.intersection(query.focus) for hit in ranking.hits):
        return False
    coverage = max(hit.coverage for hit in best)
    absent = [name for name in query.names if not corpus.mentions(name)]
    if absent and len(absent) == len(query.names):
        return coverage >= 0.6
    if logit is not None and logit > 1:
        return True
    matched = max(len(hit.matched) for hit in best)
    if matched < 2 and coverage < 0.45 and not query.names:
        return False
    return coverage >= (_FAIR_COVERAGE if absent else _LEAST_COVERAGE)


def _names(text: str, question: SubQuestion, topic: str, language: str) -> list[str]:
    # A query is no sentence, so only the question and topic show which capitals mean a name.
    written = names_in(f"{question.text} {topic}", language)
    return [name for name in written if name.casefold() in text.casefold()]
