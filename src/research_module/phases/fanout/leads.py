"""Names and links in the evidence that lead to a source holding the rest of the question."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from research_module.contracts.base import content_id
from research_module.contracts.brief import ResearchBriefV1
from research_module.contracts.evidence import Evidence
from research_module.contracts.plan import SubQuestion
from research_module.contracts.sources import SourceText
from research_module.sources.index.corpus import Corpus
from research_module.sources.index.entries import links_within, resolve_link
from research_module.sources.index.ranking import Query
from research_module.text.asking import key_words
from research_module.text.intent import asks_for_a_fact
from research_module.text.names import names_in
from research_module.text.terms import is_bigram, stem, terms
from research_module.text.thesaurus import synonyms

_SOURCES_FOLLOWED = 3
_CLUES_PER_SOURCE = 12
_IS_THE_TITLE = 0.4
_LEAST_PROMISE = 0.12
_LEAST_STILL_ASKED = 0.2
_QUOTES_READ_FOR_A_TOPIC = 3
_UNSEEN_FIT = 0.4


@dataclass(frozen=True)
class Lead:
    question: SubQuestion
    promise: float


@dataclass(frozen=True)
class _Clue:
    name: str
    evidence: Evidence
    link: str = ""  # the name or address of the source that it links to


class Trail:
    """A question that asks for a fact is followed from name to name, any other only one step."""

    def __init__(
        self, brief: ResearchBriefV1, texts: Mapping[str, SourceText], corpus: Corpus | None
    ) -> None:
        self._topic, self._language = brief.topic, brief.language
        self._texts, self._corpus = texts, corpus
        self._seeks_fact = asks_for_a_fact(brief.topic)

    def leads(self, parent: SubQuestion, evidence: Sequence[Evidence]) -> Iterator[Lead]:
        """`evidence` is the parent's, best first."""
        if not self._seeks_fact:
            # What a facet's evidence leaves open is the rest of the topic, which is asked anyway.
            if parent.facet or not self._still_asked(parent, evidence):
                return
            evidence = evidence[:_QUOTES_READ_FOR_A_TOPIC]
        by_source: dict[str, list[Evidence]] = {}
        for item in evidence:
            by_source.setdefault(item.source_id, []).append(item)
        for source_id, quoted in list(by_source.items())[:_SOURCES_FOLLOWED]:
            yield from self._leads_from(parent, self._texts[source_id], quoted)

    def _leads_from(
        self, parent: SubQuestion, text: SourceText, quoted: Sequence[Evidence]
    ) -> Iterator[Lead]:
        rest = self._still_asked(parent, quoted)
        if not rest:
            return
        best = quoted[0].relevance[parent.id]
        for clue in self._clues(parent, text, quoted):
            fit, links = self._look(clue, rest, text)
            standing = math.sqrt(clue.evidence.relevance[parent.id] / max(best, 1e-6))
            if (promise := fit * standing * best**2) >= _LEAST_PROMISE:
                private = parent.private or text.source.origin == "file"
                yield Lead(_question(parent, clue.name, rest, links, private=private), promise)

    def _still_asked(self, parent: SubQuestion, quoted: Sequence[Evidence]) -> list[str]:
        """The words of the question that these quotes leave open, if they are enough to go on."""
        language = self._language
        asked = key_words(parent.facet if parent.origin == "lead" else parent.text, language)
        titles = {self._texts[item.source_id].source.title for item in quoted}
        wording = [*titles, *(w for e in quoted for w in (e.quote, *e.headings))]
        held = set(terms(" ".join(wording), language))
        rest = [w for w in asked if held.isdisjoint(stem(x, language) for x in (w, *synonyms(w)))]
        whole = self._weight(key_words(self._topic, language) if self._seeks_fact else asked)
        return list(dict.fromkeys(rest)) if self._weight(rest) >= _LEAST_STILL_ASKED * whole else []

    def _weight(self, words: Sequence[str]) -> float:
        corpus = self._corpus
        return sum(corpus.concept(word).rarity if corpus else 1 for word in dict.fromkeys(words))

    def _clues(
        self, parent: SubQuestion, text: SourceText, quoted: Sequence[Evidence]
    ) -> list[_Clue]:
        said = set(terms(f"{self._topic} {parent.subject}", self._language))
        clues: dict[str, _Clue] = {}
        for item in quoted:
            for link in links_within(text.document, item.start, item.end):
                name, (target, _) = (
                    text.document.text_of(link),
                    resolve_link(text.source.name, link.target),
                )
                if target != text.source.name:
                    clues.setdefault(name, _Clue(name, item, target))
            for name in names_in(item.quote, self._language):
                clues.setdefault(name, _Clue(name, item))
                if known := self._titled_part(name):
                    clues.setdefault(known, _Clue(known, item))
        new = (clue for clue in clues.values() if _is_new(terms(clue.name, self._language), said))
        return [*new][:_CLUES_PER_SOURCE]

    def _titled_part(self, name: str) -> str:
        """The Port Ellen of "Port Ellen Primary School", where a source has that title."""
        parts = name.split()
        for size in range(len(parts) - 1, 1, -1):
            named = key_words(part := " ".join(parts[:size]), self._language)
            if (corpus := self._corpus) and len(named) > 1:
                hits = corpus.rank(Query(named, required=named), 1).hits
                if any(corpus.title_share(hit.source_id, named) > 0.5 for hit in hits):
                    return part
        return ""

    def _look(
        self, clue: _Clue, rest: Sequence[str], origin: SourceText
    ) -> tuple[float, list[str]]:
        """How well a clue leads on, and where to. On the web that cannot be known in advance."""
        corpus = self._corpus
        if corpus is None or corpus.source_named(origin.source.name) is None:
            links = [clue.link] if clue.link.startswith(("http://", "https://")) else []
            worth = self._seeks_fact or clue.name in clue.evidence.quote[: len(clue.name) + 4]
            return _UNSEEN_FIT * worth * (1.25 if links or " " in clue.name else 1), links
        named = key_words(clue.name, self._language)
        linked = corpus.source_named(clue.link)
        query = Query(words=[*named, *rest], required=named, favoured=[linked] if linked else [])
        best, target = 0.0, []
        for hit in corpus.rank(query, 5).hits:
            covered = self._weight([w for w in rest if w in hit.matched]) / self._weight(rest)
            about = 1.0 if hit.source_id == linked else corpus.title_share(hit.source_id, named)
            # A broad question has its sources already; only a page on the very name adds to them.
            adds = self._seeks_fact or (about >= 0.5 and hit.source_id not in self._texts)
            fit = (covered + _IS_THE_TITLE * about) * adds
            if fit > best and hit.source_id != origin.source.id:
                best, target = fit, [hit.source_id]
        return best * corpus.specificity(named), target


def _is_new(name: Sequence[str], said: set[str]) -> bool:
    """Not mostly words of the question, and more than a unit or an initial such as °C or CE."""
    fresh = [term for term in name if term not in said]
    return 2 * len(fresh) >= len(name) and any(len(t) > 2 or is_bigram(t) for t in fresh)


def _question(
    parent: SubQuestion, name: str, rest: Sequence[str], links: list[str], *, private: bool
) -> SubQuestion:
    facet = " ".join(rest)
    return SubQuestion(
        id=content_id("q", "lead", name),
        text=f"{name}: {facet}",
        heading=name,
        queries=[f"{name} {facet}"],
        subject=name,
        facet=facet,
        origin="lead",
        parent_id=parent.id,
        links=links,
        private=private,
    )
