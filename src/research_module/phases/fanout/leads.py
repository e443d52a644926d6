"""Names in the evidence that lead to a source holding the rest of the question."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from research_module.contracts.base import content_id
from research_module.contracts.evidence import Evidence
from research_module.contracts.plan import SubQuestion
from research_module.contracts.sources import SourceText
from research_module.sources.index.corpus import Corpus
from research_module.sources.index.ranking import Query
from research_module.text.asking import key_words, names_in, synonyms
from research_module.text.terms import stem, terms

ORIGINS = 3
NAMES = 14
TITLED = 0.35
ORIGIN_POWER = 2.0
LEAST = 0.15
KEPT_W = 0.25


@dataclass(frozen=True)
class Lead:
    question: SubQuestion
    promise: float


def follow_names(
    parent: SubQuestion,
    topic: str,
    evidence: Sequence[Evidence],
    texts: Mapping[str, SourceText],
    corpus: Corpus,
    language: str,
) -> Iterator[Lead]:
    """`evidence` is the parent's, best first."""
    asked = key_words(parent.facet if parent.origin == "lead" else parent.text, language)
    said = {stem(word, language) for word in key_words(f"{topic} {parent.subject}", language)}
    by_source: dict[str, list[Evidence]] = {}
    for item in evidence:
        by_source.setdefault(item.source_id, []).append(item)
    for source_id, items in list(by_source.items())[:ORIGINS]:
        text = texts[source_id]
        quotes = [item.quote for item in items]
        held = set(terms(" ".join([text.source.title, *quotes]), language))
        rest = [w for w in asked if held.isdisjoint(stem(x, language) for x in (w, *synonyms(w)))]
        if not rest:
            continue
        names = [
            (name, item)
            for item in items
            for name in names_in(f"of {item.quote}", language)
            if not said.issuperset(terms(name, language))
        ]
        for name, item in list(dict(names[::-1]).items())[::-1][:NAMES]:
            found = _look(corpus, name, rest, source_id, language)
            if found is None:
                continue
            target, fit = found
            best, own = items[0].relevance[parent.id], item.relevance[parent.id]
            promise = fit * best**ORIGIN_POWER * (own / best) ** 0.5
            if promise >= LEAST:
                private = parent.private or text.source.origin == "file"
                yield Lead(_question(parent, name, rest, target, private=private), promise)


def _look(
    corpus: Corpus, name: str, rest: Sequence[str], origin: str, language: str
) -> tuple[str, float] | None:
    """The other source that best joins the name to what is still asked, and how well."""
    named = key_words(name, language)
    ranking = corpus.rank(Query(words=[*named, *rest], names=[named]), 6)
    total = sum(ranking.weights.get(word, 0) for word in rest)
    best: tuple[str, float] | None = None
    for hit in ranking.hits:
        if hit.source_id == origin or not hit.matched.issuperset(named):
            continue
        covered = sum(ranking.weights[word] for word in rest if word in hit.matched) / total
        title = set(terms(corpus.text(hit.source_id).source.title, language))
        titled = len(title & set(terms(name, language))) / max(len(title), len(named))
        rarity = min(1.0, sum(ranking.weights[word] for word in named) / 6) ** 0.5
        fit = (covered + TITLED * titled) * rarity * (0.5 + hit.score)
        if best is None or fit > best[1]:
            best = hit.source_id, fit
    return best


def _question(
    parent: SubQuestion, name: str, rest: Sequence[str], target: str, *, private: bool
) -> SubQuestion:
    facet = " ".join(dict.fromkeys(rest))
    return SubQuestion(
        id=content_id("q", "lead", name),
        text=f"{name}: {facet}",
        heading=name,
        queries=[f"{name} {facet}"],
        subject=name,
        facet=facet,
        origin="lead",
        parent_id=parent.id,
        links=[target],
        private=private,
    )
