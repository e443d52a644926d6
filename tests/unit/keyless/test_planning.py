import pytest
from hypothesis import given
from hypothesis import strategies as st

from research_module.gather.retrieval.retriever import Retriever
from research_module.phases.planner.embedded import plan_questions
from tests.support.keyless import brief_of, corpus_of


def plan(topic, corpus=None, limit=6):
    return plan_questions(brief_of(topic), corpus, Retriever(None), limit)


@pytest.mark.parametrize(
    ("topic", "subjects"),
    [
        ("Compare Redis and Memcached for caching", ["Redis", "Memcached"]),
        ("heat pumps vs gas boilers", ["heat pumps", "gas boilers"]),
        ("How do I choose between oak, ash and pine?", ["oak", "ash", "pine"]),
        ("Which city is older, Rome or Oslo?", ["Rome", "Oslo"]),
        ("Compare pg_dump and continuous archiving", ["pg_dump", "continuous archiving"]),
        ("We are moving from Jira to Linear. What will we lose?", ["Jira", "Linear"]),
    ],
)
def test_each_compared_subject_is_searched_without_the_others(topic, subjects):
    questions = plan(topic)
    assert [question.subject for question in questions] == subjects
    assert subjects[1] not in " ".join(questions[0].queries)


def test_each_facet_is_searched_for_each_subject():
    questions = plan("Redis or Memcached? I care about latency, persistence and price.")
    assert [question.heading for question in questions[1:]] == ["Latency", "Persistence", "Price"]
    assert questions[1].queries == ["Redis latency", "Memcached latency"]


def test_each_clause_stands_alone_with_its_pronoun_resolved():
    questions = plan("What are heat pumps good for, and what are their drawbacks?")
    assert questions[1].text == "What are heat pumps' drawbacks?"
    assert questions[1].queries == ["heat pumps drawbacks"]


def test_what_was_stated_is_researched_when_the_question_says_nothing():
    questions = plan("Our builds are slow and the test suite often fails. What can we do?")
    assert [q.heading for q in questions] == ["Our builds are slow", "The test suite often fails"]


def test_questions_past_the_limit_are_merged_and_not_dropped():
    questions = plan("Compare Ada, Basic, Cobol and Delphi", limit=2)
    assert [question.queries for question in questions] == [["Ada"], ["Basic", "Cobol", "Delphi"]]


def test_the_sources_show_that_two_names_are_one():
    topic = "What does Trinidad and Tobago export?"
    corpus = corpus_of({"a.md": "# Trinidad and Tobago\n\nTrinidad and Tobago exports ammonia."})
    assert len(plan(topic)) == 2
    (question,) = plan(topic, corpus)
    assert question.text == topic
    assert "ammonia" not in question.model_dump_json()


_PIECES = ["and", "or", "vs", ",", ":", "?", ".", "it", "What", "Oslo", "tax", "-", "和", "税"]


@given(st.lists(st.sampled_from(_PIECES), min_size=1, max_size=12).map(" ".join) | st.text())
def test_any_topic_gets_a_plan(topic):
    if topic.strip():
        questions = plan(topic, limit=3)
        assert 1 <= len(questions) == len({question.id for question in questions}) <= 3
        assert all(question.text and question.queries for question in questions)


def test_it_never_stands_for_a_plural():
    questions = plan("What are the storage limits of Larkspur, and how long does it keep backups?")
    assert questions[1].text == "How long does Larkspur keep backups?"


def test_an_it_that_could_be_anything_is_left_and_searched_with_the_first_clause():
    questions = plan("How do I put a timeout on a job, and what happens when it expires?")
    assert questions[1].text == "What happens when it expires?"
    assert {"timeout", "expires"} <= set(questions[1].queries[0].split())


def test_a_verb_is_not_taken_for_part_of_what_it_stands_for():
    assert plan("When was the bridge built and who designed it?")[1].text == "Who designed it?"


def test_a_verb_with_a_particle_is_searched_as_authors_write_it():
    assert plan("How do I turn the cache off?")[0].queries == ["disable cache"]
