import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from research_module.contracts.report import ReportBlock, Section, Statement
from research_module.render.markdown import render_markdown
from research_module.render.markdown_text import escape
from research_module.render.plain import one_line
from research_module.render.wording import all_wording
from tests.support.reports import sample_report

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def markdown(**changes):
    return render_markdown(sample_report(**changes)[0])


def test_opens_with_the_answer_and_ends_with_the_sources():
    text = markdown()
    assert re.findall(r"(?m)^## (.+?)(?: [🟢🟡])?$", text) == [
        *("Answer", "Methods", "Where the sources disagree", "Recommended plan", "Gaps"),
        *("Open questions", "Limitations", "Left out: claims that failed the check"),
        *("Left out: claims that could not be checked", "Sources"),
        "Sources that could not be read",
    ]
    assert text.startswith("# How should")
    assert text.index("## Answer") < text.index("Confidence: moderate") < text.index("## Methods")


def test_citations_lead_to_the_page_or_section():
    text = markdown()
    assert "same machine. [[1]]" in text
    shown = PARSER.render(text)
    assert 'machine. [<a href="https://journal.example/restore.pdf#page=7">1</a>]' in shown
    assert '1</a>][<a href="../../../my%20docs/backup.html#archiving">2</a>])' in shown
    assert "[1]:" not in shown
    assert re.search(r"(?m)^1\. \[.*p\. 7\]\(https://journal.example/restore.pdf#page=7\)", text)
    assert re.search(r"(?m)^2\. \[.*\]\(\.\./\.\./\.\./my%20docs/backup.html#archiving\)", text)


@pytest.mark.parametrize(
    "expected",
    [
        "### Two ways to copy a database 🟢",
        "under 2 hours. [[4]] 🟡",
        "🔵 (rests on [[1]][[2]])",
        "| Parallel dump | Under 2 hours |  | [[4]] 🟡 |",
        "*Faster restores, undated*",
        "a substitute copy was read (accepted manuscript)",
        "retraction status not checked",
        "not read (it needs a login)",
        "*unchecked: the budget ran out*",
    ],
)
def test_says_how_far_each_statement_can_be_trusted(expected):
    assert expected in markdown()


def test_only_an_extractive_report_calls_itself_a_digest():
    assert "extractive digest" in markdown(extractive=True)
    assert "extractive" not in markdown()


def test_a_quote_that_spans_blocks_shows_the_seam_and_lists_stay_apart():
    spanning = Statement(text="jobs\n\nFor example:\n\n8", claim_ids=["dump"])
    block = ReportBlock(kind="list", statements=[spanning])
    text = markdown(sections=[Section(blocks=[block, block])])
    assert "- jobs — For example: 8 [[1]]\n\n* jobs" in text


def test_wording_follows_the_language_and_falls_back_to_english():
    assert "## Quellen" in markdown(language="de")
    assert "## 来源" in markdown(language="zh-CN")
    assert "## Sources" in markdown(language="fi")


def test_every_language_has_every_phrase_with_its_placeholder():
    shapes = [{k: v.count("{}") for k, v in words.items()} for words in all_wording().values()]
    assert len(shapes) >= 8
    assert all(shape == shapes[0] for shape in shapes)


@pytest.mark.parametrize(
    "text", ["pg_dump --depth 2", "--depth", "a < b & 2 * 3", r"C:\Users", "C# [sic] ~5 #1", "-1.5"]
)
def test_ordinary_text_is_not_escaped(text):
    assert escape(text) == text


def test_a_source_cannot_write_a_citation():
    assert escape("as shown [2]") == r"as shown \[2\]"
    assert escape("as shown [ 2]") == r"as shown \[ 2\]"


@settings(max_examples=1000)
@given(
    st.lists(
        st.sampled_from([*"\\`*_~[]()<>!#&;-+=|.:@/ \na1", "&lt;", "<b>", "](x)", "1. ", "http:"]),
        max_size=12,
    ).map("".join)
)
def test_escaped_text_shows_exactly_as_written(text):
    for before, after in [("", ""), ("# ", ""), ("- ", ""), ("**", "**")]:
        if not one_line(text):
            continue
        tokens = PARSER.parse(before + escape(text) + after)
        (inline,) = [token for token in tokens if token.type == "inline"]
        assert len(tokens) == (7 if before == "- " else 3)
        assert "".join(child.content for child in inline.children) == one_line(text)
