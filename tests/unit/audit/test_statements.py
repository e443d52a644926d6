import random

import docx
import pytest
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from research_module.audit.report import parse_report
from research_module.contracts.errors import InputError


@pytest.fixture
def parse(tmp_path):
    def parse(text, name="report.md"):
        (tmp_path / name).write_bytes(text.encode())
        return [(s.line, s.text, s.citations) for s in parse_report(tmp_path / name).statements]

    return parse


@pytest.mark.parametrize(
    "written",
    [
        "Arvo grew 5% in 2024 [source](a.md).",
        "Arvo grew 5% in 2024. [source](a.md)",
        "Arvo grew 5% in 2024 ([Annual review](a.md)).",
        "Arvo grew 5% in 2024 (see [the review](a.md#top), p. 4).",
        "Arvo grew 5% in 2024 [Annual review](a.md).",
        "Arvo grew 5% in 2024. [Annual review](a.md)",
        "Arvo grew 5% in 2024 [a.md](a.md).",
        "Arvo grew 5% in 2024 [[1]](a.md).",
        "Arvo grew 5% in 2024. Source: [the review](a.md)",
        "According to [the review](a.md), Arvo grew 5% in 2024.",
        "Arvo [grew 5%](a.md) in 2024.",
        "[Arvo grew 5% in 2024.](a.md)",
        "**Arvo** grew 5% in 2024 [1].\n\n[1]: a.md",
        "Arvo grew 5% in 2024.[^n]\n\n[^n]: [Review](a.md)",
        "Arvo grew 5% in 2024[^1].\n\n[^1]: a.md",
        "Arvo grew 5% in 2024 [2].\n\n## References\n\n1. b.md\n2. [Review](a.md), 2024.",
        "Arvo grew 5% in 2024 [7].\n\n## Sources\n\n3. b.md\n7. a.md",
        "Arvo grew 5% in 2024.²\n\nSources:\n\n[1] b.md\n[2] Review, a.md",
        "Arvo grew 5% in 2024.1\n\n## Works cited\n\n1. Review, a.md",
        "[cite_start]Arvo grew 5% in 2024 [cite: 1].\n\n## Works cited\n\n1. a.md",
        "Arvo grew 5% in 2024【3†L10-L14】 [source](a.md).",
        "Arvo grew 5% in 2024 (Berg et al., 2025, p. 4).\n\n## Sources\n\nBerg, T. (2025). a.md",
        "Arvo grew 5% in 2024.[^2]\n\n[^1]: a.md\n\n[^2]: Ibid., p. 4.",
        "- Arvo grew 5% in 2024.\n\nSource: [review](a.md)",
    ],
)
def test_forms_of_citation(parse, written):
    assert parse(written) == [(1, "Arvo grew 5% in 2024.", ["a.md"])]


def test_urls_dois_ranges_and_dangling_marks(parse):
    found = parse(
        "Arvo grew fast (https://a.example/x_(y)). Belmek did not (doi:10.1234/AB.5).\n"
        "Both make pumps [1-2]. Both make valves [9].\n\n[1] www.b.example/p\n[2] 10.1234/c"
    )
    assert found == [
        (1, "Arvo grew fast.", ["https://a.example/x_(y)"]),
        (1, "Belmek did not.", ["https://doi.org/10.1234/ab.5"]),
        (2, "Both make pumps.", ["https://www.b.example/p", "https://doi.org/10.1234/c"]),
        (2, "Both make valves.", ["[9]"]),
    ]


def test_marks_that_were_exported_as_plain_digits(parse):
    report = (
        "Arvo makes pumps.1 It sells valves 2, and has type 2, or so.1 It makes hoses.2\n\n"
        "| Part | Length | Source |\n|---|---|---|\n| Hose | 8 km 1 | |\n| Pipe | 2 | 2 |\n\n"
        "#### Works cited\n\n1. a.md\n2. b.md"
    )
    assert [(text, cited) for _, text, cited in parse(report)] == [
        ("Arvo makes pumps.", ["a.md"]),
        ("It sells valves, and has type 2, or so.", ["b.md", "a.md"]),
        ("It makes hoses.", ["b.md"]),
        ("Hose: Length: 8 km", ["a.md"]),
        ("Pipe: Length: 2", ["b.md"]),
    ]


def test_a_domain_that_touches_the_last_word_is_a_mark(parse):
    assert parse("Arvo grew fast[a.example](https://a.example/x).")[0][1] == "Arvo grew fast."


def test_an_author_named_in_the_sentence_stays(parse):
    report = "Berg (2025) found a leak.\n\n## References\n\nBerg, T. (2025). Pumps. a.md"
    assert parse(report) == [(1, "Berg found a leak.", ["a.md"])]


def test_a_name_that_is_a_link_stays(parse):
    assert parse("Arvo acquired [Belmek](belmek.md).")[0][1] == "Arvo acquired Belmek."


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_lines_paragraphs_quotes_and_tables(parse, newline):
    report = """---
title: Arvo makes pumps
---
# Arvo makes pumps

Arvo makes pumps. It is
based in Lyon.
It has 9 sites [source](a.md).

Nobody cites this sentence.

```
code is no statement
```

> We will not move.
> — Ilse Brandt, [source](b.md)

| Plan | Price | Source |
|---|---|---|
| Team | $49 | [source](c.md) |
"""
    assert parse(report.replace("\n", newline)) == [
        (6, "Arvo makes pumps.", ["a.md"]),
        (6, "It is based in Lyon.", ["a.md"]),
        (8, "It has 9 sites.", ["a.md"]),
        (10, "Nobody cites this sentence.", []),
        (16, "“We will not move.”", ["b.md"]),
        (21, "Team: Price: $49", ["c.md"]),
    ]


def test_html_footnotes(parse):
    page = """<html><head><title>Arvo grew</title></head><body>
<p>Arvo grew 5%.<sup><a href="#note-x">1</a></sup>
Belmek &amp; Co shrank (<a href="b.md">source</a>).</p>
<footer><ol><li id="note-x"><a href="a.md">The yearly review</a></li></ol></footer>"""
    assert parse(page, "report.html") == [
        (2, "Arvo grew 5%.", ["a.md"]),
        (3, "Belmek & Co shrank.", ["b.md"]),
    ]


def test_docx(tmp_path):
    report = docx.Document()
    report.add_paragraph("Arvo grew 5% [1].")
    report.add_heading("References")
    report.add_paragraph("Review. https://a.example/r", style="List Number")
    report.save(tmp_path / "r.docx")
    (statement,) = parse_report(tmp_path / "r.docx").statements
    assert (statement.text, statement.citations) == ("Arvo grew 5%.", ["https://a.example/r"])


def test_word_footnotes_and_endnotes_with_links(tmp_path):
    report = docx.Document()
    for kind, claim in (("footnote", "Arvo grew 5%."), ("endnote", "Belmek shrank.")):
        mark = parse_xml(f'<w:{kind}Reference {nsdecls("w")} w:id="1"/>')
        report.add_paragraph().add_run(claim).element.append(mark)
        link = '<w:hyperlink r:id="rId1"><w:r><w:t>The review</w:t></w:r></w:hyperlink>'
        note = f'<w:{kind} w:id="1"><w:p>{link}</w:p></w:{kind}>'
        notes = f"<w:{kind}s {nsdecls('w', 'r')}>{note}</w:{kind}s>".encode()
        part = Part(PackURI(f"/word/{kind}s.xml"), "application/xml", notes)
        part.relate_to(f"https://a.example/{kind}", RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
        report.part.relate_to(part, getattr(RELATIONSHIP_TYPE, f"{kind.upper()}S"))
    report.save(tmp_path / "r.docx")
    assert [(s.text, s.citations) for s in parse_report(tmp_path / "r.docx").statements] == [
        ("Arvo grew 5%.", ["https://a.example/footnote"]),
        ("Belmek shrank.", ["https://a.example/endnote"]),
    ]


def test_pdf_links_and_footnotes(tmp_path):
    typst = pytest.importorskip("typst")
    markup = """Arvo grew 5% (#link("https://a.example/r")[source]).
    Belmek shrank.#footnote[https://b.example/n]
    Corvin has #link("https://c.example/")[nine large plants] in Peru."""
    (tmp_path / "r.pdf").write_bytes(typst.compile(markup.encode()))
    assert [(s.text, s.citations) for s in parse_report(tmp_path / "r.pdf").statements] == [
        ("Arvo grew 5%.", ["https://a.example/r"]),
        ("Belmek shrank.", ["https://b.example/n"]),
        ("Corvin has nine large plants in Peru.", ["https://c.example/"]),
    ]


def test_an_empty_report_is_refused(parse):
    with pytest.raises(InputError, match=r"report\.md cannot be audited: it is empty"):
        parse("")


def test_no_markup_breaks_the_parser(parse):
    marks = "[~]~(~)~[1]~[^a]~: ~a.md~http://~x.example~10.1234/~%00~#~^2~²~[s](a.md)~According to "
    blocks = "> ~- ~1. ~\n~\n\n~## Sources\n~|~\n|---|---|\n~<sup>~</sup>~<a href='#a' id='a'>~</a>"
    pieces = f'{marks}~{blocks}~ ~. ~Word~中。~—~"'.split("~")
    generator = random.Random(0)
    for number in range(500):
        text = "Start " + "".join(generator.choices(pieces, k=25))
        for line, statement, _ in parse(text, "r.html" if number % 4 == 0 else "r.md"):
            assert statement.strip()
            assert 1 <= line <= text.count("\n") + 1


def test_an_abbreviated_scale_ends_no_sentence(parse):
    assert parse("Sales: 4,2 Mio. Euro [source](a.md).") == [(1, "Sales: 4,2 Mio. Euro.", ["a.md"])]
