"""Corrections to a plan from a glance at the sources. No word of theirs gets into it."""

from collections import defaultdict
from collections.abc import Sequence

from research_module.contracts.plan import SubQuestion
from research_module.phases.planner.comparisons import Comparison
from research_module.sources.index.corpus import Corpus
from research_module.sources.index.ranking import Hit, Query
from research_module.text.asking import key_words
from research_module.text.names import names_in

_RARE_NAME = 0.78
_MOST_STARTING_POINTS = 3
_QUESTIONS_FOR_A_VOTE = 3
_AGREEMENT = 0.7


def is_one_name(comparison: Comparison, corpus: Corpus, language: str) -> bool:
    """Trinidad and Tobago is one subject where it is a source's title."""
    if " and ".join(comparison.subjects) != comparison.written:
        return False
    words = key_words(comparison.written, language)
    hits = corpus.rank(Query(words, required=words), 3).hits
    return any(corpus.title_share(hit.source_id, words) == 1 for hit in hits)


def with_starting_points(question: SubQuestion, corpus: Corpus, language: str) -> SubQuestion:
    """A rare name is where a chain of facts starts, and the other words must not drown it."""
    names = [(name, key_words(name, language)) for name in names_in(question.text, language)]
    rare = [n for n, w in names if corpus.mentions(w) and corpus.specificity(w) >= _RARE_NAME]
    queries = dict.fromkeys([*question.queries, *rare[:_MOST_STARTING_POINTS]])
    return question.model_copy(update={"queries": list(queries)})


def with_main_sources(
    questions: Sequence[SubQuestion], glances: Sequence[Sequence[Sequence[Hit]]]
) -> list[SubQuestion]:
    """A source that ranks high for nearly every sub-question is on the topic itself."""
    votes: dict[str, float] = defaultdict(float)
    for rankings in glances:
        shares = [(hit.score / hits[0].score, hit.source_id) for hits in rankings for hit in hits]
        for source_id, share in {source_id: share for share, source_id in sorted(shares)}.items():
            votes[source_id] += share
    needed = _AGREEMENT * len(questions)
    main = sorted(source_id for source_id, total in votes.items() if total >= needed)
    if len(questions) < _QUESTIONS_FOR_A_VOTE:
        return list(questions)
    return [question.model_copy(update={"links": main}) for question in questions]
