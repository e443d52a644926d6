import pytest

from research_module.text.asking import key_words
from research_module.text.cohesion import leans_back
from research_module.text.intent import asks_for_a_fact
from research_module.text.language import detect_language
from research_module.text.names import names_in
from research_module.text.sentences import sentence_spans
from research_module.text.terms import terms


def test_terms_are_folded_and_stemmed_and_keep_versions_whole():
    assert terms("The Cafés were RUNNING Python 3.11") == ["cafe", "run", "python", "3.11"]
    assert terms("Fristen", "de") == terms("Frist", "de")
    assert terms("数据库SQLite") == ["数据", "据库", "sqlite"]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Who wrote Die Hard?", "en"),
        ("pg_dump", "en"),
        ("Wie lang ist die Kündigungsfrist?", "de"),
        ("Quelle est la durée du préavis ?", "fr"),
        ("SQLite 的备份保留多久？", "zh"),
        ("バックアップの方法", "ja"),
    ],
)
def test_languages(text, language):
    assert detect_language(text) == language


def test_key_words_leave_out_the_framing_but_not_acronyms():
    assert key_words("Please explain how long IT keeps backups") == ["it", "keeps", "backups"]


def test_names_are_runs_of_capitals_that_do_not_merely_open_a_sentence():
    text = "Yesterday, did James K. Polk's aide visit the Bank of England in June?"
    assert names_in(text) == ["James K. Polk", "Bank of England"]


def test_a_fact_is_told_from_advice():
    assert asks_for_a_fact("Who founded the firm?")
    assert not asks_for_a_fact("Which database should we use?")


def test_only_sentences_that_point_back_lean_back():
    assert all(map(leans_back, ["This is slow.", "It stops.", "However, it works."]))
    assert not any(map(leans_back, ["It is possible to stop.", "Thistles grow."]))


def test_a_dot_inside_a_word_ends_no_sentence():
    assert len(sentence_spans("Values in 1..N are allowed. Others fail.")) == 2
