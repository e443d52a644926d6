"""Writes the digest: the best answer, then what the sources say on each sub-question."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from research_module.contracts.brief import ResearchBriefV1
from research_module.contracts.evidence import Claim, Evidence
from research_module.contracts.plan import QuestionProgress, SubQuestion
from research_module.contracts.report import Draft, Section
from research_module.contracts.sources import Source
from research_module.phases.synthesis.digest.answer import choose_answer, sum_up
from research_module.phases.synthesis.digest.gaps import gaps_in
from research_module.phases.synthesis.digest.layout import Layout, title_of
from research_module.phases.synthesis.digest.quotes import Quote, quotes_of
from research_module.phases.synthesis.digest.selection import select
from research_module.phases.synthesis.phrases import phrase
from research_module.text.intent import asks_for_a_fact
from research_module.text.overview import summary_subject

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
    if summary_subject(brief.topic) == []:
        answer = sum_up(chosen, words)
    else:
        answer = choose_answer(chosen, asked, homes, words, seeks_fact=seeks_fact)
    rest = [quote for quote in chosen if quote not in answer]
    layout = Layout(sources)
    sections = [Section(role="answer", blocks=layout.blocks(answer))] if answer else []
    if len({root.id for root in roots.values()}) > 1:
        sections += _by_question(rest, roots, homes, layout)
    else:
        sections += _by_source(rest, sources, layout, brief.language)
    return Draft(sections=sections, gaps=gaps_in(brief, questions, chosen, sources))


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
    layout: Layout,
) -> list[Section]:
    sections: list[Section] = []
    for root in {root.id: root for root in roots.values()}.values():
        if own := [quote for quote in quotes if homes[quote] == root.id]:
            heading = root.heading or root.text
            served = [each for each, home in roots.items() if home is root]
            blocks = layout.blocks(own, heading)
            sections.append(Section(heading=heading, question_ids=served, blocks=blocks))
    return sections


def _homes(quotes: Sequence[Quote], roots: Mapping[str, SubQuestion]) -> dict[Quote, str]:
    """A table or a list stays in one piece, under the question that most of it was chosen for."""
    groups: dict[object, list[Quote]] = {}
    for quote in quotes:
        groups.setdefault(quote.table or quote.leans_on(quotes) or quote, []).append(quote)
    homes: dict[Quote, str] = {}
    for group in groups.values():
        fit: dict[str, float] = defaultdict(float)
        for quote in group:
            for each in quote.evidence.relevance.keys() & roots.keys() | {quote.question.id}:
                fit[each] += quote.belonging(roots[each], each)
        homes |= dict.fromkeys(group, roots[max(sorted(fit), key=fit.__getitem__)].id)
    return homes


def _by_source(
    quotes: Sequence[Quote], sources: Mapping[str, Source], layout: Layout, language: str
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
            blocks=layout.blocks(own, heading),
        )
        for heading, own in groups.items()
    ]
