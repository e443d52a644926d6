"""Choosing the quotes that open the digest."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import accumulate

from research_module.contracts.plan import SubQuestion
from research_module.phases.synthesis.digest.quotes import Quote
from research_module.text.asking import key_words
from research_module.text.intent import answer_shape
from research_module.text.terms import terms
from research_module.text.thesaurus import facet_terms, is_facet_heading, names_a_facet

_ANSWER_QUOTES, _SOURCES_SUMMED_UP = 4, 6
_ANSWER_NEARNESS, _ANOTHER_SUBJECTS_NEARNESS = 0.8, 0.5
_ANSWER_SHARE = 0.4
_LONGEST_TABLE, _SHORT_TABLE, _LONGEST_LIST = 16, 5, 8
_ANNOUNCES_THE_ANSWER = 0.5  # the share of the question that a lead-in must hold

# What speaks for or against a quote, besides its relevance.
_NOT_PROSE, _CODE, _ELSEWHERE = 0.8, 0.3, 0.4
_SAYS_WHAT_IS_ASKED, _LISTS_THE_FACET, _HEADED_BY_THE_FACET = 0.5, 2.3, 2.6
_OPENS_WITH_THE_SUBJECT, _DEFINES_THE_SUBJECT, _ON_THE_SUBJECTS_PAGE = 1.2, 1.5, 1.3
_IN_A_MAIN_SOURCE, _HAS_ANSWER_SHAPE = 1.6, 1.6
_CENTRALITY_POWER = 0.1


def choose_answer(
    chosen: Sequence[Quote],
    asked: Sequence[SubQuestion],
    homes: Mapping[Quote, str],
    words: int,
    *,
    seeks_fact: bool,
) -> list[Quote]:
    """The best quote for each question or each step of a chain, and its equals if few are asked."""
    main = [q for q in asked if q.origin in ("topic", "angle") or (seeks_fact and q.important)]
    each = max(1, _ANSWER_QUOTES // max(len(main), 1))
    supports = {quote: quote.leans_on(chosen) for quote in chosen if not quote.introduces}
    answer: list[Quote] = []
    for question in main:
        free = {q: support for q, support in supports.items() if q not in answer}
        worth = _worth_for(question, free, homes)
        # A question with a query for each subject has a best quote for each.
        subjects = 1 if question.subject else len({q.partition(" ")[0] for q in question.queries})
        firsts: dict[str, Quote] = {}
        for quote in _near_the_best(worth, _ANOTHER_SUBJECTS_NEARNESS):
            firsts.setdefault(quote.evidence.source_id, quote)
        best = [*list(firsts.values())[:subjects], *_near_the_best(worth, _ANSWER_NEARNESS)]
        for quote in list(dict.fromkeys(best))[: max(each, subjects)]:
            if not answer or sum(q.length for q in (*answer, quote)) <= _ANSWER_SHARE * words:
                answer.append(quote)
    return _with_sequels(_with_companions(answer or [*supports][:1], chosen), chosen, words)


def sum_up(chosen: Sequence[Quote], words: int) -> list[Quote]:
    """The best sentence of each of the first few sources."""
    firsts: dict[str, Quote] = {}
    for quote in sorted(chosen, key=lambda quote: quote.evidence.kind != "paragraph"):
        if not (quote.introduces or quote.table or quote.leans_on(chosen)):
            firsts.setdefault(quote.evidence.source_id, quote)
    best = [*firsts.values()][:_SOURCES_SUMMED_UP]
    lengths = accumulate(quote.length for quote in best)
    answer = [q for q, total in zip(best, lengths, strict=True) if total <= _ANSWER_SHARE * words]
    return _with_companions(answer or chosen[:1], chosen)


def _worth_for(
    question: SubQuestion, supports: Mapping[Quote, Quote | None], homes: Mapping[Quote, str]
) -> dict[Quote, float]:
    found = [quote for quote in supports if question.id in quote.evidence.relevance]
    # A source that has much to say on the question is more likely to be about it.
    mass: dict[str, float] = defaultdict(float)
    for quote in found:
        mass[quote.evidence.source_id] += quote.evidence.relevance[question.id]
    asked_of_it = question.origin != "lead"
    shape = answer_shape(question.text)
    return {
        quote: quote.evidence.relevance[question.id]
        * mass[quote.evidence.source_id] ** _CENTRALITY_POWER
        * (1 if homes[quote] == question.id else _ELSEWHERE)
        * (_IN_A_MAIN_SOURCE if quote.evidence.source_id in question.links else 1)
        * (_HAS_ANSWER_SHAPE if shape and shape.search(quote.claim.text) else 1)
        * _fitness(quote, supports[quote], question)
        * (_bearing_on(quote, question.subject) if question.subject and asked_of_it else 1)
        for quote in found
    }


def _near_the_best(worth: Mapping[Quote, float], nearness: float) -> list[Quote]:
    least = nearness * max(worth.values(), default=0)
    return sorted((q for q in worth if worth[q] >= least and worth[q]), key=lambda q: -worth[q])


def _fitness(quote: Quote, support: Quote | None, question: SubQuestion) -> float:
    """Plain prose opens a report best, and a list only when it is the list that was asked for."""
    asked = "" if question.origin == "lead" else question.facet or question.text
    facet, text = facet_terms(asked), quote.claim.text
    lead_in = support.claim.text if support and support.introduces else ""
    if is_facet_heading(" ".join(quote.evidence.headings[-1:]), facet):
        # Under such a heading the items and figures are the answer, and the rest is preamble.
        is_concrete = quote.evidence.kind == "list_item" or re.search(r"\d", text)
        return _HEADED_BY_THE_FACET if is_concrete else 1
    if lead_in and facet.intersection(terms(lead_in)):
        return _LISTS_THE_FACET
    # In the answer a sentence is read apart from its page, so it should name what is asked.
    wanted, said = set(terms(" ".join(key_words(asked)))), set(terms(lead_in or text))
    says_it = 1 if facet & said else len(wanted & said) / max(len(wanted), 1)
    if lead_in and says_it < _ANNOUNCES_THE_ANSWER:
        return 0
    kind = quote.evidence.kind
    form = _CODE if kind == "code" else 1 if kind == "paragraph" else _NOT_PROSE
    return form * (1 + _SAYS_WHAT_IS_ASKED * says_it)


def _bearing_on(quote: Quote, subject: str) -> float:
    """A compared subject is best introduced by its own page, in a sentence that says what it is."""
    named, size = terms(subject), len(subject.split())
    on_its_page = set(named) <= set(terms(" ".join(quote.evidence.headings[:1])))
    page = _ON_THE_SUBJECTS_PAGE if on_its_page else 1
    opening = re.sub("^(?:The|An?) ", "", quote.claim.text).split()
    if terms(" ".join(opening[:size])) != named:
        return page
    defines = not {"is", "are"}.isdisjoint(opening[size : size + 2])
    return page * (_DEFINES_THE_SUBJECT if defines else _OPENS_WITH_THE_SUBJECT)


def _with_companions(answer: Sequence[Quote], chosen: Sequence[Quote]) -> list[Quote]:
    """A row or an item brings the rest if they are few, and a quote what leans with it."""
    heads = {quote.leans_on(chosen) or quote for quote in answer}
    companions = [quote for quote in chosen if (quote.leans_on(chosen) or quote) in heads]
    for table in dict.fromkeys(quote.table for quote in answer if quote.table):
        rows = [quote for quote in chosen if quote.table == table]
        is_asked_for = names_a_facet(rows[0].place[-1])
        companions += (
            rows if len(rows) <= (_LONGEST_TABLE if is_asked_for else _SHORT_TABLE) else []
        )
    listed = (q for q in answer if q.evidence.kind == "list_item" and names_a_facet(q.place[-1]))
    for place in dict.fromkeys(quote.place for quote in listed):
        items = [q for q in chosen if q.place == place and q.evidence.kind == "list_item"]
        stand_alone = not any(item.leans_on(chosen) for item in items)
        companions += items if stand_alone and len(items) <= _LONGEST_LIST else []
    return list(dict.fromkeys([*answer, *companions]))


def _with_sequels(answer: Sequence[Quote], chosen: Sequence[Quote], words: int) -> list[Quote]:
    """A sentence that names the matter is often followed by the one that settles it."""
    grown = list(answer)
    for quote in chosen:
        follows = any(quote.continues(other) for other in answer)
        fits = sum(q.length for q in (*grown, quote)) <= _ANSWER_SHARE * words
        if follows and fits and quote not in grown and not quote.introduces:
            grown.append(quote)
    return grown
