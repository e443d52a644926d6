"""Plans without a model: a sub-question for each compared subject, facet and clause."""

import re
from collections.abc import Sequence
from dataclasses import replace

from research_module.contracts.base import content_id
from research_module.contracts.brief import ResearchBriefV1
from research_module.contracts.plan import SubQuestion
from research_module.gather.retrieval.foreign import is_foreign_to
from research_module.gather.retrieval.retriever import Retriever
from research_module.phases.planner.first_look import (
    is_one_name,
    with_main_sources,
    with_starting_points,
)
from research_module.phases.planner.pronouns import has_pronoun, resolve_pronoun
from research_module.phases.planner.topics import (
    Aspect,
    Topic,
    core_of,
    opens_question,
    parse_topic,
    statements_in,
)
from research_module.sources.index.corpus import Corpus
from research_module.text.asking import is_framing, key_words
from research_module.text.intent import asks_for_a_fact
from research_module.text.names import names_in
from research_module.text.sentences import UNSPACED, count_words
from research_module.text.thesaurus import as_authors_write, names_a_facet

_LONGEST_HEADING = 14
_REQUEST = re.compile(r"^(?:Compare|Explain|Describe) (?:the )?(?=\w)")
_TOKEN = re.compile(rf"[{UNSPACED}]+|[^\s,:;?!()\"“”{UNSPACED}，。？：]+(?<!\.)")


def plan_questions(
    brief: ResearchBriefV1, corpus: Corpus | None, retriever: Retriever, limit: int
) -> list[SubQuestion]:
    """No word comes from a source, so none of the questions is private."""
    topic = parse_topic(brief.topic, brief.language)
    if corpus and topic.comparison and is_one_name(topic.comparison, corpus, brief.language):
        topic = replace(topic, comparison=None)
    planner = _Planner(brief.topic, topic, brief.language)
    questions = _within(list({q.id: q for q in planner.questions()}.values()), limit)
    if corpus and len(questions) > 1 and not is_foreign_to(corpus, brief.language):
        glances = [retriever.glance(corpus, question, brief.topic) for question in questions]
        # Parts that the sources do not touch may have been cut wrongly.
        questions = with_main_sources(questions, glances) if any(glances) else [planner.whole()]
    if corpus and len(questions) == 1 and asks_for_a_fact(brief.topic):
        return [with_starting_points(questions[0], corpus, brief.language)]
    return questions


class _Planner:
    def __init__(self, text: str, topic: Topic, language: str) -> None:
        self._text = " ".join(text.split())
        self._topic = topic
        self._language = language
        self._comparison = topic.comparison

    def questions(self) -> list[SubQuestion]:
        aspects = self._aspects()
        # "And what else?" is asked of each subject; it is no question of its own.
        slight = all(not a.is_facet and len(self._own_words(a.words)) < 2 for a in aspects[1:])
        if len(aspects) > 1 and not (self._comparison and slight):
            return [self._about_aspect(aspect, aspects[0]) for aspect in aspects]
        if self._comparison:
            return [self._about_subject(subject) for subject in self._comparison.subjects]
        return [self.whole()]

    def whole(self) -> SubQuestion:
        return _question(self._text, self._heading(self._text), self._queries("", self._text))

    def _aspects(self) -> list[Aspect]:
        """When the question itself says little, what was stated before it is what to research."""
        topic = self._topic
        aspects = [a for a in topic.aspects if a.is_facet or self._own_words(a.words)]
        if aspects:
            opening = topic.opening.rstrip(".?")
            return [Aspect(opening), *aspects] if aspects[0].is_facet else aspects
        stated = (s for text in topic.background for s in statements_in(text, self._language))
        return [Aspect(statement) for statement in stated if self._own_words(statement)]

    def _own_words(self, text: str) -> list[str]:
        """What a clause says besides naming something."""
        named = key_words(" ".join(names_in(text, self._language)), self._language)
        found = key_words(text, self._language)
        telling = [word for word in found if not is_framing(word, self._language) and word != "one"]
        return [word for word in telling if word not in named] or telling[1:]

    def _about_aspect(self, aspect: Aspect, first: Aspect) -> SubQuestion:
        resolved = self._resolved(aspect, first)
        own, whole = self._without_subjects(aspect.words), self._without_subjects(resolved)
        slight = len(self._own_words(own)) < 2
        dangles = aspect is not first and resolved == aspect.words and has_pronoun(resolved)
        names_its_facet = own != whole and names_a_facet(own)
        leans = aspect.is_facet or dangles or (slight and not names_its_facet)
        setting = self._setting(aspect, first, leans=leans)
        subjects = self._comparison.subjects if self._comparison else [""]
        queries = [q for subject in subjects for q in self._queries(f"{subject} {setting}", whole)]
        heading = self._heading(resolved)
        if aspect.is_facet:
            text = f"{heading}: {self._topic.opening}"
        else:
            text = self._as_sentence(resolved)
            heading = text.rstrip(".") if heading == text[:-1] else heading
        # A clause that says little by itself may be answered in other words.
        is_facet = aspect.is_facet or (slight and names_a_facet(own)) or dangles
        facet = self._query(own) if is_facet else ""
        return _question(text, heading, queries, facet=facet, first=aspect is first)

    def _resolved(self, aspect: Aspect, first: Aspect) -> str:
        if aspect is first or aspect.is_facet:
            return aspect.words
        return resolve_pronoun(aspect.words, first.words, self._language)

    def _setting(self, aspect: Aspect, first: Aspect, *, leans: bool) -> str:
        """What an aspect has to be searched with, so that it stays on the topic."""
        if leans and aspect is not first:
            return self._without_subjects(first.words)
        if leans and self._topic.background:
            return self._without_subjects(self._topic.background[0])
        opening = " ".join([*self._topic.background, first.words])
        return " ".join(names_in(self._without_subjects(opening), self._language))

    def _as_sentence(self, clause: str) -> str:
        if self._language in ("zh", "ja"):
            return f"{clause}？"
        states = self._language == "en" and not opens_question(clause)
        return _capitalised(clause) + ("." if states else "?")

    def _heading(self, text: str) -> str:
        text = _REQUEST.sub("", text.strip(" .?？。"))
        if count_words(text) > _LONGEST_HEADING:
            text = core_of(text, self._language)
        if count_words(text) > _LONGEST_HEADING:
            text = _shortened(text)
        return _capitalised(text)

    def _about_subject(self, subject: str) -> SubQuestion:
        asked = self._without_subjects(self._text)
        core = self._without_subjects(core_of(self._topic.opening, self._language))
        queries = [self._query(f"{subject} {words}") for words in (core, asked)]
        heading = _capitalised(subject)
        return _question(f"{heading}: {self._text}", heading, queries, subject=subject)

    def _queries(self, setting: str, clause: str) -> list[str]:
        """Circumstances can drown what is asked, so it is also looked for without them."""
        if self._comparison or asks_for_a_fact(self._text):
            return [self._query(f"{setting} {clause}")]
        return [self._query(f"{setting} {c}") for c in (core_of(clause, self._language), clause)]

    def _without_subjects(self, text: str) -> str:
        return text.replace(self._comparison.written, " ") if self._comparison else text

    def _query(self, text: str) -> str:
        """The words that matter, as they were written: fit for the index and for a web search."""
        text = as_authors_write(text)
        tokens: list[str] = _TOKEN.findall(text)
        wanted = set(key_words(text, self._language))
        named = {token for name in names_in(text, self._language) for token in name.split()}
        kept = [
            t for t in tokens if t in named or wanted.intersection(key_words(t, self._language))
        ]
        return " ".join({token.casefold(): token.rstrip("'") for token in kept}.values()) or text


def _shortened(text: str) -> str:
    """Up to its first comma, or else as much as fits: a heading must still read as language."""
    opening = re.split("[,，]", text)[0]
    if _LONGEST_HEADING // 2 <= count_words(opening) <= _LONGEST_HEADING:
        return opening
    return " ".join(text.split()[:_LONGEST_HEADING])[:100].rstrip(",;: ") + "…"


def _capitalised(text: str) -> str:
    return (
        text[:1].upper() + text[1:]
        if re.match(r"[^\W\d_]+(?: |$)", text) and text.split()[0].islower()
        else text
    )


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
