from datetime import date

import pytest

from research_module.sources.read.encoding import decode_text
from research_module.sources.read.tabular import read_tables
from tests.support.outline import links, outline, read, texts


def test_markdown():
    page = read(
        "---\ntitle: 'Go: a tour'\ndate: 2024-03-05\n---\n# Set-up & use\nRun <command>\n"
        "<b>now</b>, see [this](b.md).\n\n# Set-up & use\n\n| A | B |\n|---|---|\n| 1 | `2` |\n",
        "a.md",
    )
    assert (page.title, page.published) == ("Go: a tour", date(2024, 3, 5))
    assert texts(page)[1:] == ["Run <command> now, see this.", "Set-up & use", "A | B", "1 | 2"]
    assert [b.anchor for b in page.blocks if b.anchor] == ["set-up--use", "set-up--use-1"]
    assert links(page) == [("this", "b.md")]


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("See {ref}`the guide <set-up>` or {py:func}`run`.", "See the guide or run."),
        ("Put {name} in `run <command>`.", "Put {name} in run <command>."),
        ("See [[set-up|the guide]].", "See the guide."),
        ("!!! warning\n    It is slow.\n", "Warning: It is slow."),
        (":::{note}\nIt is slow.\n:::\n", "Note: It is slow."),
        ("> [!TIP]\n> It is slow.\n", "Tip: It is slow."),
    ],
)
def test_markup_of_documentation_tools_leaves_only_its_words(written, plain):
    assert texts(read(written, "a.md")) == [plain]


def test_restructured_text():
    page = read(
        "Title\n=====\n\n.. a comment\n\nCall :func:`~run`, as `here <b.html>`_::\n\n   run()\n\n"
        ".. note:: It is *slow*.\n\n* One\n  item\n\n.. function:: run()\n\n   Starts.\n\n"
        "=== ===\nA   B\n=== ===\n1   2\n=== ===\n\n+---+---+\n| x | y |\n+---+---+\n\n"
        ".. list-table::\n   :header-rows: 1\n\n   * - C\n     - D\n   * - 3\n     - 4\n",
        "a.rst",
    )
    assert outline(page) == [
        ("heading", 1, "Title"),
        ("paragraph", 0, "Call run, as here:"),
        ("code", 0, "run()"),
        ("paragraph", 0, "Note: It is slow."),
        ("list_item", 1, "One item"),
        ("term", 0, "run()"),
        ("paragraph", 1, "Starts."),
        ("table_header", 0, "A | B"),
        ("table_row", 0, "1 | 2"),
        ("table_row", 0, "x | y"),
        ("table_header", 0, "C | D"),
        ("table_row", 0, "3 | 4"),
    ]


def test_plain_text_joins_wrapped_lines_only():
    text = (
        "Notes\n-----\nThe committee met to discuss the adminis-\ntration of it.\n\nAda\nBob\n- x"
    )
    assert texts(read(text, "a.txt")) == [
        "Notes",
        "The committee met to discuss the administration of it.",
        "Ada",
        "Bob",
        "x",
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("separator", [";", "\t"])
def test_an_export_as_a_spreadsheet_saves_it(encoding, separator):
    text = "Prices, 2024;\r\n;\r\nPlan ; Price\r\n\r\nCafé;1,50\r\nPro;2,00\r\n"
    [sheet] = read_tables(text.replace(";", separator).encode(encoding), "a.csv")
    assert (sheet.titles, sheet.header) == (["Prices, 2024"], ["Plan", "Price"])
    assert sheet.rows == [["Café", "1,50"], ["Pro", "2,00"]]


def test_json_records_become_a_table_with_numbers_as_written():
    assert texts(read('{"a": 1.50, "b": "x"}\n{"a": 2}\n', "a.jsonl"))[:2] == ["a | b", "1.50 | x"]
    nested = read('{"limits": {"rows": 5}, "open": true}', "a.json")
    assert texts(nested) == ["open: true", "limits", "rows: 5"]


def test_a_feed_is_recognised_whatever_its_name():
    feed = read(
        """<rss version="2.0"><channel><title>News</title><item><title>R & D</title>
        <link>https://example.org/1</link><pubDate>Tue, 05 Mar 2024 10:00:00 GMT</pubDate>
        <description>&lt;p&gt;It shipped.&lt;/p&gt;</description></item></channel></rss>""",
        "a.html",
    )
    assert texts(feed) == ["News", "R & D", "2024-03-05", "It shipped."]
    assert links(feed) == [("R & D", "https://example.org/1")]


def test_jats_gives_the_article_without_its_bibliography():
    paper = read(
        """<article><front><article-meta><article-id pub-id-type="doi">10.1000/own</article-id>
        <title-group><article-title>Sleep</article-title></title-group>
        <pub-date><day>5</day><month>3</month><year>2024</year></pub-date>
        <abstract><p>It helps.</p></abstract></article-meta></front>
        <body><sec><title>Results</title><p>Up&nbsp;5%.</p></sec></body>
        <back><ref-list><ref>10.1000/other</ref></ref-list></back></article>""",
        "fullTextXML",
    )
    assert texts(paper) == ["Sleep", "Abstract", "It helps.", "Results", "Up 5%."]
    assert (paper.doi, paper.published) == ("10.1000/own", date(2024, 3, 5))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Où est le café près de l’hôtel ?", "cp1252"),
        ("Le café de la société a été fermé.", "mac_roman"),
        ("Это обычный русский текст, который нужно прочитать без ошибок.", "cp1251"),
        ("これは日本語の文章です。正しく読めますか。", "iso2022_jp"),
        ("これは日本語の文章です。正しく読めますか。", "cp932"),
    ],
)
def test_undeclared_encodings(text, encoding):
    assert decode_text(text.encode(encoding)) == text


def test_a_declared_encoding_is_used_unless_it_is_plainly_wrong():
    assert decode_text("мир".encode("koi8_r"), "text/html; charset=KOI8-R") == "мир"
    assert decode_text("café".encode(), "text/html; charset=iso-8859-1") == "café"


def test_data_pasted_from_a_chat_or_a_terminal():
    assert texts(read("```csv\na,b\n\x1b[32mx\x1b[0m,1\n```\n", "a.csv")) == ["a | b", "x | 1"]
