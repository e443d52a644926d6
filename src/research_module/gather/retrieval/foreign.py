"""A question in one language over sources in another: only names and cognates carry over."""

import re
from dataclasses import replace

from research_module.gather.retrieval.queries import is_large
from research_module.sources.index.corpus import Corpus
from research_module.sources.index.ranking import Hit, Query, Ranking
from research_module.text.asking import key_words
from research_module.text.cognates import spellings
from research_module.text.names import names_in
from research_module.text.terms import is_bigram

_SHORTEST_COGNATE = 4
_HITS_JUDGED = 3
_NEXT_TO_NONE = 0.02
_CAPITALISED = re.compile(r"(?<=[^\s.?!] )[A-Z]\w+(?: [A-Z]\w+)*")


def is_foreign_to(corpus: Corpus, language: str) -> bool:
    """English is also what a few words of any language are taken for, so it never counts."""
    return language != "en" and corpus.share_in(language) < _NEXT_TO_NONE


def rank_across(
    corpus: Corpus, query: Query, question: str, language: str, limit: int
) -> Ranking | None:
    """None unless sources in another language speak of what the question names."""
    if query.required or corpus.share_in(language) > 1 - _NEXT_TO_NONE:
        return None
    names = [key_words(name, language) for name in names_in(question, language)]
    carried = [found for word in query.words if (found := _carried(corpus, word, language))]
    if is_large(corpus):
        spared = {w for name in names if all(_is_stray(corpus, w) for w in name) for w in name}
        carried = [w for w in carried if w in spared or not _is_stray(corpus, w)]
    # A product's name alone would bring any page of its manual.
    lost = len(query.words) - len(carried)
    if lost > 1 and all(corpus.concept(word).collection is not None for word in carried):
        return None
    ranking = corpus.rank(Query(carried), limit)
    hits = [hit for hit in ranking.hits if corpus.language(hit.source_id) != language]
    best = [hit for hit in ranking.hits[:_HITS_JUDGED] if hit in hits]
    if not best or not all(any(corpus.knows([word]) for word in name) for name in names):
        return None
    named = any(word in carried for name in names for word in name)
    if named or any(_is_about(corpus, hit, query, question) for hit in best):
        return replace(ranking, hits=hits)
    return None


def _carried(corpus: Corpus, word: str, language: str) -> str | None:
    """Short words are often alike by chance, and so count only as they are written."""
    if is_bigram(word):
        return None
    forms = (s for s in spellings(word, language) if s == word or len(s) >= _SHORTEST_COGNATE)
    return next((form for form in forms if corpus.knows([form])), None)


def _is_stray(corpus: Corpus, word: str) -> bool:
    return corpus.concept(word).collection is None and corpus.specificity([word]) == 1


def _is_about(corpus: Corpus, hit: Hit, query: Query, question: str) -> bool:
    """It holds half of the question, or what looks like a name: German nouns all do."""
    in_other_script = any(map(is_bigram, query.words))
    if in_other_script or len(hit.matched) >= max(2, len(query.words) / 2):
        return True
    runs = [key_words(run) for run in _CAPITALISED.findall(question)]
    return any(
        len(held) > 1 or corpus.title_share(hit.source_id, run) >= 0.5
        for run in runs
        if (held := hit.matched.intersection(run))
    )
