import os
import sqlite3

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from research_module.api.vault import lint_vault, list_notes, search_vault, show_note, sync_vault
from research_module.contracts.errors import InputError
from research_module.vault import graph, indexing
from tests.support.vault import Shelf


def ids(shelf, query, **options):
    return [hit.id for hit in search_vault(shelf.setup, query, **options).results]


def test_an_absent_vault_is_empty_and_stays_absent(shelf):
    assert ids(shelf, "anything") == []
    assert sync_vault(shelf.setup).notes == 0
    assert not shelf.vault.folder.exists()


def test_a_search_sees_every_change_and_reads_only_what_changed(shelf, monkeypatch):
    shelf.write("steady.md", "Barnacles cling.")
    path = shelf.write("deep/er/tide.md", "# Tides\n\nThe harbours flood.")
    (hit,) = search_vault(shelf.setup, "flooding harbour").results
    assert (hit.id, hit.title, hit.snippet) == ("deep/er/tide", "Tides", "The harbours flood.")

    read, original = [], indexing.read_note
    monkeypatch.setattr(indexing, "read_note", lambda v, p: read.append(p) or original(v, p))
    path.write_text("The estuary drains.", encoding="utf-8")
    assert (ids(shelf, "harbour"), ids(shelf, "estuary")) == ([], ["deep/er/tide"])
    assert read == [path]
    path.unlink()
    assert ids(shelf, "estuary") == []


def test_all_words_come_before_any_and_quotes_keep_words_together(shelf):
    shelf.write("a.md", "A heat pump.")
    shelf.write("b.md", "Pump the heat out.")
    shelf.write("c.md", "The heat of noon.")
    assert sorted(ids(shelf, "heat pump")) == ["a", "b"]
    assert ids(shelf, '"heat pump"') == ["a"]
    assert ids(shelf, "noon zeppelin") == ["c"]
    assert sorted(ids(shelf, "the")) == ["b", "c"]


def test_the_snippet_shows_the_match_in_a_long_note(shelf):
    shelf.write("long.md", "Straße filler. " * 400 + "The Zürich tram is blue. " + "more " * 400)
    (hit,) = search_vault(shelf.setup, "zurich tram").results
    assert "The Zürich tram is blue." in hit.snippet
    assert len(hit.snippet) < 250


@pytest.mark.parametrize(
    ("query", "expected"),
    [("京都", "ja"), ("猫", "ja"), ("データベース", "ja"), ("电池寿命", "zh"), ("命", "zh")],
)
def test_chinese_and_japanese_need_no_spaces(shelf, query, expected):
    shelf.write("ja.md", "東京都の猫はデータベースが好きです。")
    shelf.write("zh.md", "低温会缩短电池寿命。")
    (hit,) = search_vault(shelf.setup, query).results
    assert hit.id == expected
    assert query in hit.snippet


@pytest.mark.parametrize(
    ("text", "encoding", "query"),
    [
        ("Die Wärmepumpe läuft.\r\n", "cp1252", "wärmepumpe"),
        ("---\r\ntitle: Wärme\r\n---\r\nText", "utf-16", "warme"),
        ("---\ntags: wärme, kälte\n---\nText", "utf-8-sig", "kälte"),
        ("これは日本語で書かれた会議の議事録です。来週の予定を確認します。", "cp932", "議事録"),
    ],
)
def test_a_note_may_be_in_any_common_encoding(shelf, text, encoding, query):
    shelf.write("mine.md", text.encode(encoding))
    found = search_vault(shelf.setup, query)
    assert ([hit.id for hit in found.results], found.warnings) == (["mine"], [])


def test_odd_files_do_no_harm(shelf):
    shelf.write(".trash/old.md", "kelp")
    shelf.write("kelp.png", b"\x89PNG")
    shelf.write("empty.md", "")
    shelf.write("binary.md", bytes(range(256)))
    shelf.write(os.fsdecode(b"caf\xe9.MD"), "kelp")
    (shelf.vault.notes / "loop.md").symlink_to("loop.md")
    assert ids(shelf, "kelp") == ["caf\ufffd"]


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    shelf = Shelf(tmp_path_factory.mktemp("small"))
    shelf.write("a.md", "Kelp grows.")
    return shelf


@given(st.lists(st.sampled_from([*"\"'*^:(){}-+%\\\0\ud800猫\u0903", " OR ", " NEAR"]) | st.text()))
def test_no_query_is_syntax(small, pieces):
    noise = "".join(pieces)
    assert search_vault(small.setup, f"{noise}?").total in (0, 1)
    assert ids(small, f'"kelp" {noise}') == ["a"]


@pytest.mark.parametrize(
    "header",
    [
        "title: [x\n---",
        "title: a: b\n---",
        "- a list\n---",
        "title: open",
        "a: " + "[" * 9000 + "\n---",
    ],
    ids=["bracket", "colon", "list", "unclosed", "deep"],
)
def test_broken_front_matter_is_one_warning(shelf, header):
    shelf.write("good.md", "---\ntitle: No\ndate: 2024-13-45\ntags: {a: b}\n---\nKelp.")
    path = shelf.write("bad.md", content := f"---\n{header}\nKelp too.")
    for _ in range(2):
        (warning,) = sync_vault(shelf.setup).warnings
        assert warning.startswith("bad.md: its front matter is broken")
    assert {hit.title for hit in search_vault(shelf.setup, "kelp").results} == {"No", "bad"}
    assert [p.id for p in lint_vault(shelf.setup).problems if p.kind == "malformed"] == ["bad"]
    assert path.read_text(encoding="utf-8") == content


def _from_the_future(path):
    with sqlite3.connect(path) as database:
        database.execute("PRAGMA user_version = 999")


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.unlink(),
        lambda path: path.write_bytes(b"not a database" * 99),
        lambda path: path.write_bytes(path.read_bytes()[:5000]),
        lambda path: path.write_bytes(path.read_bytes()[:4096].ljust(path.stat().st_size, b"\xff")),
        lambda path: path.unlink() or path.mkdir(),
        _from_the_future,
    ],
)
def test_a_lost_or_damaged_database_loses_nothing(shelf, damage):
    for name, text in {"c": "Kelp [[a]]", "b": "Kelp [[a]] [[c]]", "a": "Kelp [[c]]"}.items():
        shelf.write(f"{name}.md", text)
        before = search_vault(shelf.setup, "kelp"), list_notes(shelf.setup)
    damage(shelf.vault.database)
    assert (search_vault(shelf.setup, "kelp"), list_notes(shelf.setup)) == before


@pytest.mark.parametrize(
    "options", [{"slug": "../up"}, {"slug": ".."}, {"limit": 0}, {"kind": "x"}, {"status": "x"}]
)
def test_bad_options_are_refused(shelf, options):
    with pytest.raises(InputError):
        search_vault(shelf.setup, "kelp", **options)


def test_without_the_model_a_semantic_search_says_so_and_goes_by_words(shelf):
    shelf.write("a.md", "Kelp grows.")
    found = search_vault(shelf.setup, "kelp", semantic=True)
    assert found.total == 1
    assert "by words only" in found.warnings[0]


NAMES = st.sampled_from(["a", "b", "x/a", "x/b", "x/y/c"])
TARGETS = st.sampled_from(["a", "B", "x/a", "../b", "c.md", "notes/b", "Tides", "one/two"])
CONTENTS = st.builds(
    lambda header, links, words: f"---\n{header}\n---\n[[{']] [['.join(links)}]] {words}",
    st.sampled_from(
        ["title: Tides", "aliases: [one/two]", "doi: 10.1000/x", "retracted: true", "tags: [t]"]
    ),
    st.lists(TARGETS, max_size=3),
    st.sampled_from(["ebb", "flow", "See 10.1000/x"]),
)


@settings(max_examples=25)
@given(st.lists(st.tuples(NAMES, st.none() | CONTENTS), min_size=4, max_size=10))
def test_an_index_kept_through_any_edits_equals_one_built_afresh(tmp_path_factory, edits):
    shelf = Shelf(tmp_path_factory.mktemp("vault"))

    def everything():
        return [show_note(shelf.setup, hit.id) for hit in list_notes(shelf.setup).results]

    for name, content in edits:
        path = shelf.write(f"{name}.md", content or "")
        if content is None:
            path.unlink()
        list_notes(shelf.setup)
    kept = everything()
    sync_vault(shelf.setup, rebuild=True)
    assert kept == everything()


def test_an_edit_to_the_prose_alone_leaves_the_graph_as_it_is(shelf, monkeypatch):
    shelf.write("a.md", "Ebb. [[b]]")
    shelf.write("b.md", "Flow.")
    assert show_note(shelf.setup, "b").quality_parts["pagerank"] == round(1 - 1 / 1.85, 3)
    before = show_note(shelf.setup, "b")
    monkeypatch.delattr(graph, "refresh")
    shelf.write("a.md", "Slack water. [[b]]")
    assert (ids(shelf, "slack"), show_note(shelf.setup, "b")) == (["a"], before)


def test_a_snippet_holds_no_fences_or_bold_marks(shelf):
    shelf.write("a.md", "**Tides** turn.\n\n```c\nchar **a, **b;\n```\n\nAt \\*\\*six\\*\\*.")
    (hit,) = search_vault(shelf.setup, "tides").results
    assert hit.snippet == "Tides turn. char **a, **b; At **six**."
