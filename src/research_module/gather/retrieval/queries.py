"""Turning the words of a sub-question into a query of the index, and judging what comes back."""

from research_module.contracts.plan import SubQuestion
from research_module.sources.index.corpus import Corpus
from research_module.sources.index.ranking import Hit, Query, Ranking
from research_module.text.asking import key_words
from research_module.text.intent import mere_version
from research_module.text.language import detect_language
from research_module.text.names import names_in

_MOST_WORDS = 40
_NAME_WEIGHT, _FOCUS_WEIGHT = 1.2, 1.4

_HITS_JUDGED = 10
_FAIR_SCORE, _GOOD_SCORE = 0.25, 0.45
_SOME_COVERAGE, _HIGH_COVERAGE = 0.3, 0.62
_SURE_LOGIT, _HOPELESS_LOGIT = 2.0, -9.5
_WORDS_TOGETHER = 4
_SMALL_FOLDER = 50
_NEARLY_AS_RARE = 0.9


def make_query(text: str, question: SubQuestion, topic: str) -> Query:
    language = detect_language(f"{question.text} {topic}")
    stressed = key_words(f"{question.subject} {question.facet}", language)
    # A query is no sentence, so only the question and topic show which capitals mean a name.
    written = [*names_in(question.text, language), *names_in(topic, language)]
    names = [key_words(n, language) for n in dict.fromkeys(written) if n.lower() in text.lower()]
    asked, subject = key_words(text, language), key_words(question.subject, language)
    is_lead = question.origin == "lead"
    return Query(
        words=([word for word in asked if word != mere_version(topic)] or asked)[:_MOST_WORDS],
        weights={word: _NAME_WEIGHT for name in names for word in name}
        | dict.fromkeys(stressed, _FOCUS_WEIGHT),
        # For a compared subject, the rest of the topic is the other subjects.
        context=() if subject and not is_lead else key_words(topic, language)[:_MOST_WORDS],
        names=names,
        focus=key_words(question.facet or question.subject, language),
        subject=() if is_lead else subject,
        required=subject if is_lead else (),
        favoured=question.links,
    )


def holds_a_key_word(corpus: Corpus, query: Query, ranking: Ranking, hit: Hit) -> bool:
    """Among many sources, everyday words meet by chance; the rarest say what is asked about."""
    concepts = [c for c in ranking.concepts if c.word in query.words and c.collection is None]
    weights = {c.word: ranking.weights[c.word] for c in concepts if c.known}
    if not (weights and is_large(corpus)):
        return True
    least = _NEARLY_AS_RARE * max(weights.values())
    return any(weights.get(word, 0) >= least for word in hit.matched)


def is_large(corpus: Corpus) -> bool:
    return len(corpus) > _SMALL_FOLDER


def is_touched(corpus: Corpus, query: Query, ranking: Ranking, logit: float | None) -> bool:
    """Whether the best passages speak of the question, or only share a word or two with it.

    `logit` is the reranker's best. Alone it would reject real answers, so it only breaks ties.
    """
    best = ranking.hits[:_HITS_JUDGED]
    if not best or query.required:
        return bool(best)
    if _misses_the_focus(corpus, query, ranking):
        return False
    coverage = max(hit.coverage for hit in best)
    present = [name for name in query.names if corpus.mentions(name)]
    if query.names and not present:
        return coverage >= _HIGH_COVERAGE
    if coverage >= _HIGH_COVERAGE or best[0].score >= _GOOD_SCORE:
        return True
    if logit is not None and not _HOPELESS_LOGIT < logit < _SURE_LOGIT:
        return logit >= _SURE_LOGIT
    if coverage >= _SOME_COVERAGE and best[0].score >= _FAIR_SCORE:
        return True
    return _starts_a_chain(corpus, query, best) or _names_a_file(corpus, query, best[0])


def _misses_the_focus(corpus: Corpus, query: Query, ranking: Ranking) -> bool:
    """The facet or subject is asked for, and none of what was found holds a word of it."""
    asked = [w for w in query.focus if w in query.words and corpus.concept(w).collection is None]
    return bool(asked) and not any(hit.matched.intersection(asked) for hit in ranking.hits)


def _starts_a_chain(corpus: Corpus, query: Query, best: list[Hit]) -> bool:
    """A question of several steps is spread over sources: all its words are there, but apart."""
    if not corpus.knows(query.words):
        return False
    named = [n for n in query.names if n and corpus.concept(n[0]).collection is None]
    return any(
        len(hit.matched) >= _WORDS_TOGETHER or any(map(hit.matched.issuperset, named))
        for hit in best
    )


def _names_a_file(corpus: Corpus, query: Query, hit: Hit) -> bool:
    """A few short files lack most words of any question, but their titles say what they are on."""
    if is_large(corpus):
        return False
    return any(corpus.title_share(hit.source_id, [word]) == 1 for word in query.words)
