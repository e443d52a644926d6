import base64
import csv
import hashlib
import io

import docx
import lxml.html
import pypdfium2
import pytest

from research_module.contracts.errors import InputError
from research_module.contracts.report import ReportBlock, Section, Statement
from research_module.render.export import export_report
from tests.support.reports import FACTS, sample_report

FORMATS = ["html", "pdf", "docx", "bibtex", "csv"]


def export(format, **changes):
    report, texts = sample_report(**changes)
    return export_report(report, format, texts)


def test_each_html_citation_opens_its_quote_in_context():
    page = lxml.html.fromstring(export("html"))
    buttons = page.find_class("cite")
    opened = [page.get_element_by_id(button.get("popovertarget")) for button in buttons]
    assert {popover.findtext(".//mark") for popover in opened} == {q for _, q in FACTS.values()}
    assert opened[0].findtext(".//mark") == FACTS["fast"][1]
    assert opened[0].find(".//mark").tail.startswith(" Operators should rehearse")
    assert [b.text for b in buttons] == [p.find_class("number")[0].text for p in opened]


def test_a_quote_is_shown_alone_when_its_source_text_differs():
    report, texts = sample_report()
    changed = {source: "Other words. " + text for source, text in texts.items()}
    quote = lxml.html.fromstring(export_report(report, "html", changed)).find(".//blockquote")
    assert quote.text_content() == FACTS["fast"][1]


def test_the_html_policy_allows_its_own_style_and_nothing_else():
    page = lxml.html.fromstring(export("html"))
    (policy,) = page.xpath("//meta[@http-equiv='Content-Security-Policy']/@content")
    digest = base64.b64encode(hashlib.sha256(page.findtext(".//style").encode()).digest()).decode()
    assert policy.startswith(f"default-src 'none'; style-src 'sha256-{digest}';")
    assert not page.xpath("//script | //link | //*[@src] | //*[@style]")


def test_the_chart_counts_claims_by_source_and_tier():
    (chart,) = lxml.html.fromstring(export("html")).find_class("chart")
    counts = [row.text_content().split() for row in chart.find_class("counts")]
    assert counts == [["3", "1"], ["2", "1"], ["1"]]
    assert [bar.get("class") for bar in chart.iter("rect")] == ["green", "blue"] * 2 + ["yellow"]


def test_pdf_word_and_csv_share_the_citation_numbers():
    pdf = pypdfium2.PdfDocument(export("pdf"))
    word = docx.Document(io.BytesIO(export("docx")))
    rows = list(csv.DictReader(io.StringIO(export("csv").decode("utf-8-sig"))))
    assert "same machine. [1]" in " ".join(pdf[0].get_textpage().get_text_range().split())
    assert [cell.text for cell in word.tables[0].rows[3].cells][::3] == ["Base backup", "[1]"]
    assert [row["citation"] for row in rows if row["claim_id"] == "fast"] == ["1"]
    assert [row["citation"] for row in rows if row["tier"] == "blue"] == ["2", "1"]


def test_a_symbol_without_a_font_gives_a_warning_and_a_pdf_that_admits_it():
    report, texts = sample_report(question="What does \U000ffffd mean?")
    warnings = []
    pdf = pypdfium2.PdfDocument(export_report(report, "pdf", texts, warnings.append))
    text = pdf[0].get_textpage().get_text_range()
    assert ["font is missing" in warning for warning in warnings] == [True]
    assert "same machine" in " ".join(text.split())
    assert "no installed font" in text


def test_a_question_whose_letters_have_no_font_is_an_error_rather_than_boxes():
    with pytest.raises(InputError, match="font is missing"):
        export("pdf", question="\U00012f90\U00012f91?")  # Cypro-Minoan


def test_bibtex_lists_the_sources_that_were_read():
    text = export("bibtex").decode()
    assert text.count("@misc{") == 3
    assert "author = {Ada Müller and {Research and Storage Group}}," in text
    assert "doi = {10.1234/restore_times}," in text


@pytest.mark.parametrize("format", FORMATS)
def test_a_bare_report_exports_with_a_headless_table(format):
    table = ReportBlock(kind="table", statements=[Statement(text="Row", claim_ids=["dump"])])
    sections = [Section(role="answer", blocks=[]), Section(blocks=[table])]
    assert export(format, sections=sections, rejected=[], gaps=[], language="not a code")
