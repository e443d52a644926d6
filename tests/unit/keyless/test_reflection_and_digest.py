import pytest

from research_module.contracts.evidence import Claim
from research_module.contracts.plan import QuestionProgress
from research_module.gather.findings import merge_evidence
from research_module.gather.retrieval.retriever import Retriever
from research_module.phases.fanout.embedded_reflection import reflect
from research_module.phases.planner.embedded import plan_questions
from research_module.phases.synthesis.digest.compose import write_digest
from research_module.sources.index.corpus import Corpus
from research_module.text.sentences import count_words
from tests.support.keyless import OFFICE, brief_of, texts_of

CHAIN = "Who founded the firm that supplies our battery cells?"


class Research:
    def __init__(self, topic, files=OFFICE, origin="file"):
        self.brief, self.retriever = brief_of(topic), Retriever(None)
        self.texts = {text.source.id: text for text in texts_of(files, origin)}
        self.corpus = Corpus.of_texts(list(self.texts.values()))
        self.library = self.corpus if origin == "file" else None
        self.waiting = plan_questions(self.brief, self.library, self.retriever, 6)
        self.questions, self.evidence = [], []

    def round(self):
        for question in self.waiting:
            self.questions.append(QuestionProgress(question=question, status="open"))
            topic = self.brief.topic
            found = self.retriever.find(self.corpus, question, topic, words=400, max_sources=9)
            self.evidence = merge_evidence([*self.evidence, *found])
        used = {item.source_id: self.texts[item.source_id] for item in self.evidence}
        reflection = reflect(self.brief, self.questions, self.evidence, used, self.library, 3)
        self.questions, self.waiting = list(reflection.questions), reflection.emerged
        return reflection

    def digest(self, words=400):
        while self.waiting:
            self.round()
        claims = [Claim(id=e.id, text=e.quote, evidence_ids=[e.id]) for e in self.evidence]
        sources = {each: text.source for each, text in self.texts.items()}
        evidence = {item.id: item for item in self.evidence}
        return write_digest(self.brief, self.questions, claims, evidence, sources, words)


def said(sections):
    return [statement.text for section in sections for statement in section.statements()]


def test_a_name_in_a_file_is_followed_in_private_and_holds_progress_back():
    research = Research(CHAIN)
    first = research.round()
    (lead,) = first.emerged
    assert (lead.subject, lead.origin, lead.private) == ("Norvolt Kemi", "lead", True)
    assert lead.parent_id == first.questions[0].question.id
    assert first.progress < 0.9
    second = research.round()
    assert (second.emerged, second.progress) == ([], 1)


def test_a_name_on_a_web_page_may_go_to_a_search():
    pages = {"https://example.org/batteries.md": OFFICE["batteries.md"]}
    (lead,) = Research(CHAIN, pages, origin="web").round().emerged
    assert not lead.private
    assert lead.queries == ["Norvolt Kemi founded firm"]


def test_a_link_is_followed_to_a_page_that_shares_no_word_with_the_question():
    files = {
        "a.md": "# Outages\n\nOutages are handled by [the runbook](b.md) within an hour.",
        "b.md": "# Runbook\n\nPage the duty engineer first.",
    }
    draft = Research("How are outages handled and escalated?", files).digest()
    assert "Page the duty engineer first." in said(draft.sections)


def test_the_answer_holds_each_step_of_a_chain():
    answer = Research(CHAIN).digest().sections[0]
    assert answer.role == "answer"
    assert set(said([answer])) == {
        "Our battery cells are supplied by Norvolt Kemi.",
        "Ingrid Salo founded Norvolt Kemi in 2011.",
    }


def test_a_subject_that_no_source_mentions_stays_open_and_is_a_gap():
    research = Research("Compare the storage limits of Starter and Platinum")
    assert research.digest().gaps == ["No passage that was found mentions: Platinum"]
    assert [entry.status for entry in research.questions] == ["answered", "open"]


def test_tables_and_lists_keep_their_shape_and_nothing_is_said_twice():
    draft = Research(
        "What are the storage limits of the plans, and what are their drawbacks?"
    ).digest()
    blocks = [block for section in draft.sections for block in section.blocks]
    (table,) = [block for block in blocks if block.kind == "table"]
    assert table.header == ["Plan", "Storage"]
    assert [row.cells for row in table.statements] == [["Starter", "10 GB"], ["Team", "500 GB"]]
    texts = said(draft.sections)
    assert texts[texts.index("The plans have these drawbacks:") + 2] == "Uploads stop at night."
    assert len(texts) == len(set(texts))


def test_a_copy_is_shown_once_but_another_figure_is_kept():
    fee = "# Fees\n\nThe late fee for each unpaid invoice is {} euros."
    files = {"a.md": fee.format(40), "b.md": fee.format(40), "c.md": fee.format(55)}
    assert len(said(Research("What is the late fee?", files).digest().sections)) == 2


def test_the_digest_keeps_to_its_words_and_never_ends_on_a_lead_in():
    for words in (10, 20, 40):
        texts = said(Research("What are the drawbacks of the plans?").digest(words).sections)
        assert 0 < sum(map(count_words, texts)) <= words
        assert not texts[-1].endswith(":")


def test_a_chain_without_its_last_step_is_a_gap():
    assert Research(CHAIN).digest().gaps == []
    (gap,) = Research("Who audits the firm that supplies our battery cells?").digest().gaps
    assert "may be missing" in gap
    assert "audits" in gap


@pytest.mark.parametrize(
    "topic", ["Summarize these documents", "What are the key points?", "总结这些文件"]
)
def test_a_request_for_a_summary_opens_with_a_sentence_from_each_source(topic):
    research = Research(topic)
    assert len(said(research.digest().sections[:1])) == len(OFFICE)
    assert [entry.status for entry in research.questions] == ["answered"]


def test_a_summary_keeps_to_the_files_that_it_names():
    draft = Research("Summarize the canteen notes").digest()
    assert said(draft.sections) == [OFFICE["canteen.txt"]]
    assert Research("Summarize the French Revolution").digest().sections == []


def test_a_summary_that_leaves_sources_out_stays_open():
    research = Research(
        "Summarize these files", {f"{n}.md": f"Lot {n} is sold." for n in range(12)}
    )
    research.digest()
    assert [(q.status, q.reason) for q in research.questions] == [("open", "Read 9 of 12 sources")]


def test_a_question_in_another_language_is_searched_by_its_names_and_says_so():
    research = Research("Wann und von wem wurde eigentlich die Firma Norvolt Kemi gegründet?")
    draft = research.digest()
    assert "Ingrid Salo founded Norvolt Kemi in 2011." in said(draft.sections)
    assert research.questions[0].status == "open"
    assert "anderen Sprache" in draft.gaps[0]


def test_the_answer_to_a_facet_is_the_list_that_it_heads():
    answer = Research("What are the gotchas of the plans?").digest().sections[:1]
    assert {"The plans have these drawbacks:", "Uploads stop at night."} <= set(said(answer))


def test_the_answer_goes_on_to_the_sentence_that_settles_it():
    files = {"a.md": "# Pool\n\nThe pool size sets how many clients connect. A pool holds 40."}
    draft = Research("What is the pool size?", files).digest()
    assert "A pool holds 40." in said(draft.sections[:1])


def test_a_title_is_a_label_only_where_the_source_changes():
    page = """# Kiln manual

## Firing

Fire the kiln slowly. Never open the door while firing.

Firing takes nine hours.

Log every firing.

Firing needs two people.

## Cleaning

Clean the kiln weekly.

Cleaning needs a mask.

Cleaning takes an hour.

Cleaning is done cold.
"""
    draft = Research("How is the kiln fired, and how is the kiln cleaned?", {"a.md": page}).digest()
    labels = [block.label for section in draft.sections for block in section.blocks]
    assert len(draft.sections) > 1
    assert sum("Kiln manual" in label for label in labels) == 1


def test_a_product_name_alone_carries_no_question_into_another_language():
    files = {"acme/speed.md": "# Speed\n\nAcme is fast.", "zenith/a.md": "Zenith is slow."}
    research = Research("Wie sichere ich eine laufende Datenbank mit Acme?", files)
    research.round()
    assert research.evidence == []
    assert "another language" in research.questions[0].reason


def test_a_name_is_followed_to_the_source_that_its_first_words_are_the_title_of():
    files = {
        "a.md": "# Mara Quill\n\nMara Quill grew up beside Port Ellen Primary School.",
        "b.md": "# Port Ellen\n\nPort Ellen is a town on the island of Islay.",
    }
    research = Research("On which island did Mara Quill grow up?", OFFICE | files)
    assert "Port Ellen" in [question.subject for question in research.round().emerged]


def test_the_best_sentence_stays_the_answer_when_a_longer_quote_takes_it_in():
    page = "A block is 1024 bytes. This was fair once.\n\nA cache holds 2000 blocks."
    research = Research("How many bytes is a block?", {"a.md": page})
    research.round()
    asked = research.questions[0].question.id
    worth = {"bytes.": 1.0, "blocks.": 0.6, "once.": 0.3}
    research.evidence = [
        item.model_copy(update={"relevance": {asked: worth[item.quote.split()[-1]]}})
        for item in research.evidence
    ]
    assert said(research.digest().sections[:1]) == ["A block is 1024 bytes. This was fair once."]
