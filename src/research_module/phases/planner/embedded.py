"""Plans without a model: a sub-question for each compared subject, facet and clause."""

import re
from collections.abc import Sequence

from research_module.contracts.base import content_id
from research_module.contracts.brief import ResearchBriefV1
from research_module.contracts.plan import SubQuestion
from research_module.gather.retrieval.retriever import Retriever
from research_module.phases.planner.topics import (
    Aspect,
    Comparison,
    Topic,
    core_of,
    parse_topic,
    resolve_pronouns,
    statements_in,
)
from research_module.sources.index.corpus import Corpus
from research_module.text.asking import asks_for_a_fact, is_framing, key_words, names_in
from research_module.text.sentences import UNSPACED
from research_module.text.terms import terms

_LONGEST_HEADING = 12
_TOKEN = re.compile(rf"[{UNSPACED}]+|[^\s,:;?!()\"“”{UNSPACED}，。？：]+(?<!\.)")


def plan_questions(
    brief: ResearchBriefV1, corpus: Corpus | None, retriever: Retriever, limit: int
) -> list[SubQuestion]:
    topic = parse_topic(brief.topic, brief.language)
    questions = _Planner(brief.topic, topic, brief.language).questions()
    return _within(list({question.id: question for question in questions}.values()), limit)


class _Planner:
    def __init__(self, text: str, topic: Topic, language: str) -> None:
        self._text = " ".join(text.split())
        self._topic = topic
        self._language = language
        self._comparison = topic.comparison

    def questions(self) -> list[SubQuestion]:
        aspects = self._aspects()
        if len(aspects) > 1:
            return [self._about_aspect(aspect, at) for at, aspect in enumerate(aspects)]
        if self._comparison:
            subjects = self._comparison.subjects
            return [self._about_subject(subject, self._comparison) for subject in subjects]
        return [_question(self._text, _heading(self._text), self._queries("", self._text))]

    def _aspects(self) -> list[Aspect]:
        """When the question itself says little, what was stated before it is what to research."""
        aspects = [a for a in self._topic.aspects if self._own_words(a.words) or a.is_facet]
        if aspects:
            opening = self._topic.opening
            only_facets = all(aspect.is_facet for aspect in aspects)
            return [Aspect(opening.rstrip(".?")), *aspects] if only_facets else aspects
        stated = (s for text in self._topic.background for s in statements_in(text, self._language))
        return [Aspect(statement) for statement in stated if self._own_words(statement)]

    def _own_words(self, text: str) -> list[str]:
        named = key_words(" ".join(names_in(text, self._language)), self._language)
        found = key_words(text, self._language)
        telling = [w for w in found if not is_framing(w, self._language) and w != "one"]
        return [word for word in telling if word not in named] or (
            telling if len(named) > 1 else []
        )

    def _about_aspect(self, aspect: Aspect, position: int) -> SubQuestion:
        theme = self._without_subjects(self._topic.opening)
        own = self._without_subjects(aspect.words)
        names = [name for name in names_in(self._text, self._language) if name in theme]
        names = names or ([] if self._comparison else names_in(self._text, self._language))
        stands_alone = not aspect.is_facet and len(self._own_words(own)) >= 2
        leans = position > 0 and resolve_pronouns(own, "x") != own
        setting = " ".join(names) if stands_alone and not leans else theme
        subjects = self._comparison.subjects if self._comparison else [""]
        if aspect.is_facet:
            text = f"{self._topic.opening.rstrip('.?？。')}: {aspect.words}"
        else:
            text = _as_question(self._resolved(aspect.words, position), self._language)
        queries = [q for subject in subjects for q in self._queries(f"{subject} {setting}", own)]
        facet = self._query(own) if setting == theme and own not in theme else ""
        return _question(text, _heading(aspect.words), queries, facet=facet, first=position == 0)

    def _resolved(self, clause: str, position: int) -> str:
        """A later clause is read alone, so it has to say what it is about."""
        if position == 0:
            return clause
        first = self._topic.opening
        subject = self._comparison.written if self._comparison else ""
        subject = subject or _main_phrase(first.split(clause)[0], self._language)
        return resolve_pronouns(clause, subject)

    def _about_subject(self, subject: str, comparison: Comparison) -> SubQuestion:
        query = self._query(f"{subject} {self._without_subjects(self._text)}")
        text = f"{subject}: {self._text}"
        return _question(text, _heading(subject), [query], subject=subject)

    def _queries(self, setting: str, clause: str) -> list[str]:
        """Circumstances can drown what is asked, so it is also looked for without them."""
        if self._comparison or asks_for_a_fact(self._text):
            return [self._query(f"{setting} {clause}")]
        return [self._query(f"{setting} {c}") for c in (core_of(clause, self._language), clause)]

    def _without_subjects(self, text: str) -> str:
        return text.replace(self._comparison.written, " ") if self._comparison else text

    def _query(self, text: str) -> str:
        """The words that matter, as they were written: fit for the index and for a web search."""
        tokens: list[str] = _TOKEN.findall(text)
        wanted = set(key_words(text, self._language))
        named = {token for name in names_in(text, self._language) for token in name.split()}
        kept = [
            t for t in tokens if t in named or wanted.intersection(key_words(t, self._language))
        ]
        return " ".join(dict.fromkeys(kept)) or text


def _main_phrase(text: str, language: str) -> str:
    """What a pronoun most likely stands for: the longest run of content words before it."""
    runs: list[list[str]] = [[]]
    for token in _TOKEN.findall(text):
        if is_framing(token, language):
            runs.append([])
        else:
            runs[-1].append(token)
    names = names_in(text, language)
    longest = " ".join(max(runs, key=len))
    return next((name for name in names if name in longest), longest)


def _as_question(clause: str, language: str) -> str:
    return f"{clause[:1].upper()}{clause[1:]}{'？' if language in ('zh', 'ja') else '?'}"


def _heading(text: str) -> str:
    found = text.strip(" .?？。").split()[:_LONGEST_HEADING]
    if len(found) == _LONGEST_HEADING:
        while len(found) > 1 and not terms(found[-1]):
            found.pop()
    heading = " ".join(found).rstrip(",:;")
    return heading[:1].upper() + heading[1:] if heading.split(" ")[0].islower() else heading


def _question(
    text: str,
    heading: str,
    queries: Sequence[str],
    *,
    subject: str = "",
    facet: str = "",
    first: bool = True,
) -> SubQuestion:
    return SubQuestion(
        id=content_id("q", text),
        text=text,
        heading=heading,
        queries=list(dict.fromkeys(queries)),
        subject=subject,
        facet=facet,
        important=first,
    )


def _within(questions: list[SubQuestion], limit: int) -> list[SubQuestion]:
    """Those past the limit are researched together, not dropped."""
    if len(questions) <= limit:
        return questions
    rest = questions[limit - 1 :]
    merged = _question(
        " ".join(question.text for question in rest),
        "; ".join(question.heading for question in rest),
        [query for question in rest for query in question.queries],
        first=limit == 1,
    )
    return [*questions[: limit - 1], merged]
