"""Writes the digest: the best answer, then what the sources say on each sub-question."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from research_module.contracts.brief import ResearchBriefV1
from research_module.contracts.evidence import Claim, Evidence
from research_module.contracts.plan import QuestionProgress, SubQuestion
from research_module.contracts.report import Draft, Section
from research_module.contracts.sources import Source
from research_module.phases.synthesis.digest.layout import lay_out, title_of
from research_module.phases.synthesis.digest.quotes import Quote, quotes_of
from research_module.phases.synthesis.digest.selection import select
from research_module.phases.synthesis.phrases import phrase
from research_module.text.asking import asks_for_a_fact, names_in, unmentioned
from research_module.text.terms import terms

_OWN_QUESTION = 0.1
_ANSWER_QUOTES = 3
_ANSWER_NEARNESS = 0.85
_NOT_PROSE = 0.75
_ANSWER_SHARE = 0.4
_QUOTES_FOR_A_SECTION = 3


def write_digest(
    brief: ResearchBriefV1,
    questions: Sequence[QuestionProgress],
    claims: Sequence[Claim],
    evidence: Mapping[str, Evidence],
    sources: Mapping[str, Source],
    words: int,
) -> Draft:
    asked = [entry.question for entry in questions]
    seeks_fact = asks_for_a_fact(brief.topic)
    quotes = quotes_of(asked, claims, evidence)
    chosen = select(quotes, words, seeks_fact=seeks_fact)
    roots = _roots(asked)
    homes = _homes(chosen, roots)
    answer = _answer(chosen, asked, homes, words, seeks_fact=seeks_fact)
    rest = [quote for quote in chosen if quote not in answer]
    sections = [Section(role="answer", blocks=lay_out(answer, sources))] if answer else []
    if len({root.id for root in roots.values()}) > 1:
        sections += _by_question(rest, roots, homes, sources)
    else:
        sections += _by_source(rest, sources, brief.language)
    return Draft(sections=sections, gaps=_gaps(brief, questions, quotes, sources))


def _answer(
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
    free = [q for q in chosen if not q.introduces and _stands_apart(q, chosen)]
    answer: list[Quote] = []
    for question in main:
        near = _best_for(question, [quote for quote in free if quote not in answer], homes)
        # A question with a query for each subject has a best quote for each.
        firsts = list({q.evidence.source_id: q for q in reversed(near)}.values())[::-1]
        several = len(question.queries) if question.important and not question.subject else 1
        for quote in [*dict.fromkeys([*firsts[:several], *near])][: max(each, several)]:
            if not answer or sum(q.length for q in (*answer, quote)) <= _ANSWER_SHARE * words:
                answer.append(quote)
    answer = answer or [quote for quote in chosen if not quote.introduces][:1]
    return _with_companions(answer, chosen)


def _best_for(
    question: SubQuestion, quotes: Sequence[Quote], homes: Mapping[Quote, str]
) -> list[Quote]:
    """Plain prose opens a report better than a step, a definition or a line of code."""
    found = [quote for quote in quotes if question.id in quote.evidence.relevance]
    facet = set(terms(question.facet)) if question.origin != "lead" else set[str]()
    found = [quote for quote in found if facet.intersection(terms(quote.claim.text))] or found
    worth = {
        quote: _belonging(quote, question, question.id)
        * (1 if quote.evidence.kind in ("paragraph", "table_row") else _NOT_PROSE)
        for quote in [quote for quote in found if homes[quote] == question.id] or found
    }
    least = _ANSWER_NEARNESS * max(worth.values(), default=0)
    return sorted((quote for quote in worth if worth[quote] >= least), key=lambda q: -worth[q])


def _stands_apart(quote: Quote, chosen: Sequence[Quote]) -> bool:
    """An item of an introduced list is read best with the others."""
    support = quote.leans_on(chosen)
    return support is None or not support.introduces


def _with_companions(answer: Sequence[Quote], chosen: Sequence[Quote]) -> list[Quote]:
    """A row brings its table, and a quote brings what it leans on and what leans on that."""
    heads = {quote.leans_on(chosen) or quote for quote in answer}
    tables = {
        (quote.place, *quote.evidence.table_header) for quote in answer if quote.evidence.cells
    }
    companions = [
        quote
        for quote in chosen
        if (quote.leans_on(chosen) or quote) in heads
        or (quote.evidence.cells and (quote.place, *quote.evidence.table_header) in tables)
    ]
    return list(dict.fromkeys([*answer, *companions]))


def _roots(asked: Sequence[SubQuestion]) -> dict[str, SubQuestion]:
    """For each question, the one whose section it is reported in: a lead goes with its parent."""
    roots: dict[str, SubQuestion] = {}
    for question in asked:
        follows = question.origin == "lead" and question.parent_id
        roots[question.id] = roots.get(follows or "", question)
    return roots


def _by_question(
    quotes: Sequence[Quote],
    roots: Mapping[str, SubQuestion],
    homes: Mapping[Quote, str],
    sources: Mapping[str, Source],
) -> list[Section]:
    sections: list[Section] = []
    for root in {root.id: root for root in roots.values()}.values():
        if own := [quote for quote in quotes if homes[quote] == root.id]:
            heading = root.heading or root.text
            served = [each for each, home in roots.items() if home is root]
            blocks = lay_out(own, sources, heading=heading)
            sections.append(Section(heading=heading, question_ids=served, blocks=blocks))
    return sections


def _homes(quotes: Sequence[Quote], roots: Mapping[str, SubQuestion]) -> dict[Quote, str]:
    """A table or a list stays in one piece, under the question that most of it was chosen for."""
    groups: dict[object, list[Quote]] = {}
    for quote in quotes:
        table = (quote.place, *quote.evidence.table_header) if quote.evidence.cells else None
        groups.setdefault(table or quote.leans_on(quotes) or quote, []).append(quote)
    homes: dict[Quote, str] = {}
    for group in groups.values():
        fit: dict[str, float] = defaultdict(float)
        for quote in group:
            for each in quote.evidence.relevance.keys() & roots.keys() | {quote.question.id}:
                fit[each] += _belonging(quote, roots[each], each)
        homes |= dict.fromkeys(group, roots[max(sorted(fit), key=fit.__getitem__)].id)
    return homes


def _belonging(quote: Quote, root: SubQuestion, question_id: str) -> float:
    """More, when it stands under a heading that says what the question's heading says."""
    heading = set(terms(root.heading))
    shared = heading.intersection(terms(" ".join(quote.evidence.headings[-1:])))
    own = _OWN_QUESTION if question_id == quote.question.id else 0
    return (quote.evidence.relevance.get(question_id, 0) + own) * (
        1 + len(shared) / max(len(heading), 1)
    )


def _by_source(
    quotes: Sequence[Quote], sources: Mapping[str, Source], language: str
) -> list[Section]:
    """With one question, a source that says much gets a section, and the others share one."""
    counts = Counter(quote.evidence.source_id for quote in quotes)
    groups: dict[str, list[Quote]] = {}
    for quote in sorted(quotes, key=lambda q: counts[q.place[0]] < _QUOTES_FOR_A_SECTION):
        says_much = counts[quote.place[0]] >= _QUOTES_FOR_A_SECTION
        title = title_of(sources[quote.evidence.source_id])
        groups.setdefault(title if says_much else phrase(language, "also_found"), []).append(quote)
    return [
        Section(
            heading=heading,
            question_ids=list(dict.fromkeys(quote.question.id for quote in own)),
            blocks=lay_out(own, sources, heading=heading),
        )
        for heading, own in groups.items()
    ]


def _gaps(
    brief: ResearchBriefV1,
    questions: Sequence[QuestionProgress],
    quotes: Sequence[Quote],
    sources: Mapping[str, Source],
) -> list[str]:
    """The names that open questions ask about and no passage mentions."""
    asked = " ".join(e.question.text for e in questions if e.status == "open" and not e.failure)
    names = [name for name in names_in(brief.topic, brief.language) if name in asked]
    cited = [sources[each] for each in dict.fromkeys(q.evidence.source_id for q in quotes)]
    wording = [
        *(part for source in cited for part in (source.title, source.name)),
        *(part for quote in quotes for part in (quote.claim.text, *quote.evidence.headings)),
    ]
    missing = unmentioned(names, wording, brief.language)
    return [phrase(brief.language, "not_mentioned", names=", ".join(missing))] if missing else []
