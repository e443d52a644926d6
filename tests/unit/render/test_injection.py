"""Hostile text in every field at once must leave each format's structure as it was."""

import csv
import io
import re
import zipfile

import lxml.etree
import lxml.html
import pypdfium2
import pytest
from markdown_it import MarkdownIt

from research_module.render.export import export_report
from research_module.render.markdown import render_markdown
from tests.support.reports import sample_report

HARMLESS = "x"
HOSTILE = (
    "x\"'></title></style><script>alert(1)</script><img src=x onerror=y> ![i](http://a.test/i)"
    " [l](javascript:x) **b** _i_ `c` | \\| \n\n# heading\n```\n[1]: http://a.test\r- item"
    ' \x1b]8;;x\x07\x9b\x00\u202e {{ 7*7 }} #panic("run") $x$ }}, @misc{k, \\input{f} ^^5c \\'
)
CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]")


def exported(format, taint):
    report, texts = sample_report(taint)
    return export_report(report, format, texts)


def test_markdown():
    def structure(text):
        tokens = MarkdownIt("commonmark").enable("table").parse(text)
        nested = [part for token in tokens for part in (token, *(token.children or []))]
        return [token.type for token in nested if token.type != "text"]

    harmless, hostile = (render_markdown(sample_report(t)[0]) for t in (HARMLESS, HOSTILE))
    assert structure(hostile) == structure(harmless)
    assert not CONTROLS.search(hostile)
    assert "INVENTED" not in hostile


def test_html():
    def structure(page):
        return [(node.tag, sorted(node.attrib)) for node in lxml.html.fromstring(page).iter()]

    hostile = exported("html", HOSTILE).decode()
    assert structure(hostile) == structure(exported("html", HARMLESS))
    assert not CONTROLS.search(hostile)
    assert "INVENTED" not in hostile


@pytest.mark.parametrize(
    "url", ["javascript:alert(1)", "data:text/html,x", "file:///x", "//a.test"]
)
def test_only_web_addresses_become_links(url):
    report, texts = sample_report()
    sources = [s.model_copy(update={"url": url, "origin": "web"}) for s in report.sources]
    report = report.model_copy(update={"sources": sources})
    links = lxml.html.fromstring(export_report(report, "html", texts)).xpath("//@href")
    assert all(link.startswith("#") for link in links)
    assert "](" not in render_markdown(report)


def test_pdf():
    pages = pypdfium2.PdfDocument(exported("pdf", HOSTILE))
    text = "".join(page.get_textpage().get_text_range() for page in pages)
    assert '#panic("run")' in text
    assert "INVENTED" not in text


def test_docx():
    def body(taint):
        archive = zipfile.ZipFile(io.BytesIO(exported("docx", taint)))
        return lxml.etree.fromstring(archive.read("word/document.xml"))

    def structure(tree):
        return [node.tag for node in tree.iter() if not node.tag.endswith(("}t", "}br"))]

    hostile = body(HOSTILE)
    assert structure(hostile) == structure(body(HARMLESS))
    assert "INVENTED" not in "".join(hostile.itertext())


def test_bibtex():
    hostile = exported("bibtex", HOSTILE).decode()
    assert len(hostile.splitlines()) == len(exported("bibtex", HARMLESS).splitlines())
    assert all(line.count("{") == line.count("}") for line in re.findall("(?m)^  .*", hostile))
    assert all(command.startswith("text") for command in re.findall(r"\\([a-z]+)", hostile))
    assert len(re.findall(r"@\w+\s*[{(]", hostile)) == 3
    assert "^^" not in hostile


@pytest.mark.parametrize("formula", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r\n =1", "＝1"])
def test_csv(formula):
    report, texts = sample_report(HOSTILE)

    def changed(records, *fields):
        return [record.model_copy(update=dict.fromkeys(fields, formula)) for record in records]

    changes = {
        "claims": changed(report.claims, "text"),
        "evidence": changed(report.evidence, "quote"),
        "sources": changed(report.sources, "title", "name", "url"),
    }
    table = export_report(report.model_copy(update=changes), "csv", texts).decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(table)))
    assert len(rows) == 8
    for column in ("claim", "quote", "source", "location"):
        assert all(row[column].startswith("'" + formula.strip()) for row in rows)
