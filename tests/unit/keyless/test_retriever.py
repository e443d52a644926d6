import pytest
from hypothesis import given
from hypothesis import strategies as st

from research_module.contracts.plan import SubQuestion
from tests.support.keyless import OFFICE, corpus_of, find


@pytest.fixture(scope="module")
def office():
    return corpus_of(OFFICE)


def quotes(evidence):
    return [item.quote for item in evidence]


def test_the_answering_sentence_comes_first_and_is_a_span_of_its_source(office):
    evidence = find(office, "How much does the Team plan cost?")
    assert evidence[0].quote == "The Team plan costs $49 a month."
    for item in evidence:
        assert office.text(item.source_id).document.text[item.start : item.end] == item.quote
        assert 0 < item.relevance["q"] <= 1


def test_a_row_comes_with_its_header(office):
    row = next(item for item in find(office, "What are the storage limits?") if item.cells)
    assert (row.table_header, row.headings[-1]) == (["Plan", "Storage"], "Storage limits")


def test_a_list_is_found_by_a_synonym_and_comes_with_its_lead_in(office):
    found = quotes(find(office, "What are the gotchas of the plans?"))
    assert {"The plans have these drawbacks:", "Uploads stop at night."} <= set(found)


def test_excerpts_make_sense_alone():
    page = """<h1>Kilns</h1><p>Kilns fire clay at high heat. This takes ten hours.
    See the next page for more on kilns. The kiln types are as follows.</p>
    <dl><dt>Kiln sitter</dt><dd>Turns the power off when a cone bends.</dd></dl>"""
    found = quotes(find(corpus_of({"kilns.html": page}), "Explain kilns"))
    assert "Kilns fire clay at high heat. This takes ten hours." in found
    assert "Kiln sitter\n\nTurns the power off when a cone bends." in found
    assert not any(quote.startswith(("This", "See")) or "follows" in quote for quote in found)


def test_a_list_of_links_loses_to_the_page_it_points_at():
    links = "".join(f"<li><a href='glaze.html'>Glaze recipes {n}</a></li>" for n in range(9))
    corpus = corpus_of(
        {
            "index.html": f"<h1>Contents</h1><ul>{links}</ul>",
            "glaze.html": "<h1>Glaze</h1><p>Most glaze recipes begin with feldspar.</p>",
        }
    )
    assert quotes(find(corpus, "glaze recipes")) == ["Most glaze recipes begin with feldspar."]


def test_a_folder_name_stands_for_the_product_that_its_pages_never_name():
    corpus = corpus_of(
        {
            "larkspur-docs/a.md": "# Backups\n\nBackups are kept for 35 days.",
            "foxglove-docs/a.md": "# Backups\n\nBackups are kept for 7 days.",
        }
    )
    assert "35 days" in find(corpus, "How long does Larkspur keep backups?")[0].quote
    assert "7 days" in find(corpus, "How long does Foxglove keep backups?")[0].quote


@pytest.mark.parametrize(
    "question",
    [
        "What is the boiling point of water on Mars?",
        "How many days does it take to sail around the world?",
        "What does a mortgage in London cost?",
    ],
)
def test_a_question_that_only_shares_a_word_finds_nothing(office, question):
    assert find(office, question) == []


def test_a_facet_that_the_sources_lack_finds_nothing(office):
    question = SubQuestion(id="q", text="Team plan encryption", facet="encryption")
    assert find(office, question) == []


@pytest.mark.parametrize(
    ("text", "question", "answer"),
    [
        ("Der Urlaubsanspruch liegt bei 30 Tagen im Jahr.", "Wie viel Urlaub habe ich?", "30"),
        ("系统每天备份数据库。备份文件保留三十天。", "备份文件保留多久？", "三十天"),
        ("バックアップの保存期間は30日です。", "保存期間はどのくらいですか？", "30日"),
    ],
)
def test_a_short_file_in_another_language_answers(text, question, answer):
    assert answer in find(corpus_of({"a.txt": text, **OFFICE}), question)[0].quote


def test_words_and_sources_are_bounded(office):
    question = "Norvolt Kemi battery cells founded"
    assert len({item.source_id for item in find(office, question)}) == 2
    assert len({item.source_id for item in find(office, question, max_sources=1)}) == 1
    assert len(find(office, question, words=1)) == 1


class Prefers:
    def __init__(self, word):
        self.word, self.calls = word, 0

    def score(self, query, passages):
        self.calls += 1
        return [8.0 if self.word in passage else -4.0 for passage in passages]


@pytest.mark.parametrize("word", ["copper", "silver"])
def test_the_reranker_decides_between_equals(word):
    corpus = corpus_of({f"{m}.txt": f"The wire is made of {m}." for m in ("copper", "silver")})
    assert word in find(corpus, "Explain the wire", reranker=Prefers(word))[0].quote


def test_the_reranker_is_not_asked_in_other_languages():
    reranker = Prefers("Draht")
    corpus = corpus_of({"a.txt": "Der Draht ist aus Kupfer und wird mit Lack isoliert."})
    assert find(corpus, "Aus was ist der Draht?", reranker=reranker)
    assert reranker.calls == 0


@given(st.text(max_size=60) | st.text('"*^:()-+ANDOR NEAR{}\x00plan', max_size=30))
def test_any_query_is_safe(office, text):
    assert all(item.quote for item in find(office, text))


def test_an_empty_corpus_finds_nothing():
    assert find(corpus_of({}), "Who founded Norvolt Kemi?") == []


def test_cognates_carry_a_question_into_another_language():
    corpus = corpus_of({"a.md": "The replication of the project is done at night.", **OFFICE})
    assert "at night" in find(corpus, "Wann ist die Replikation für das Projekt?")[0].quote
    assert find(corpus, "Wie hoch ist der Mount Everest?") == []


def test_a_rival_figure_is_kept_whatever_its_page_is_called():
    files = {
        "a.md": "# Harlow bridge\n\nThe Harlow bridge is 410 metres long.",
        "b.md": "# Guide\n\nThe Harlow bridge is 530 metres long.",
    }
    assert len(find(corpus_of(files), "How long is the Harlow bridge?")) == 2


def test_everyday_words_are_not_enough_where_the_reranker_sees_no_answer():
    files = {f"{n}.md": f"Shelf {n} can store and sort boxes." for n in range(60)}
    files |= {"z.md": "# Store and sort\n\nCrates store and sort well.", "a.md": "Saffron is red."}
    corpus, question = corpus_of(files), "How do we store and sort saffron?"
    found = quotes(find(corpus, question, reranker=Prefers("nothing")))
    assert found == ["Saffron is red."]


def test_a_definition_is_quoted_with_all_its_terms():
    page = "<dl><dt>--color</dt><dt>--no-color</dt><dd>Paints the output in colours.</dd></dl>"
    [found] = find(corpus_of({"a.html": page}), "What paints the output?")
    assert found.quote.split()[:2] == ["--color", "--no-color"]


def test_a_compared_product_is_not_answered_from_the_other_manual():
    files = {"acme/a.md": "Times are stored with their zone.", "zenith/a.md": "Rows are compact."}
    question = SubQuestion(id="q", text="Zenith stored times zone", subject="Zenith")
    assert find(corpus_of(files), question) == []


def test_the_word_that_asks_for_a_size_need_not_stand_in_the_source():
    corpus = corpus_of({**OFFICE, "a.md": "Sales rose. The warehouse covers 800 square metres."})
    assert "800" in find(corpus, "How large is the warehouse?")[0].quote
