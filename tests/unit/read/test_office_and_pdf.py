import io
import random
import zipfile
from datetime import datetime

import docx
import openpyxl
import pptx
import pytest
import typst

from research_module.contracts.errors import UnreadableError
from tests.support.outline import outline, read, texts


def saved(file):
    buffer = io.BytesIO()
    file.save(buffer)
    return buffer.getvalue()


def test_docx_whatever_its_name():
    file = docx.Document()
    file.add_heading("Plans", 2)
    file.add_paragraph("Nested", "List Bullet 2").add_run("secret").font.hidden = True
    table = file.add_table(3, 2)
    table.cell(1, 0).merge(table.cell(2, 0))
    for place, text in {(0, 0): "A", (0, 1): "B", (1, 0): "x", (1, 1): "1", (2, 1): "2"}.items():
        table.cell(*place).text = text
    assert outline(read(saved(file), "a.doc")) == [
        ("heading", 2, "Plans"),
        ("list_item", 2, "Nested"),
        ("table_header", 0, "A | B"),
        ("table_row", 0, "x | 1"),
        ("table_row", 0, "x | 2"),
    ]


def test_pptx_numbers_its_slides_and_keeps_notes():
    deck = pptx.Presentation()
    for title in ("First", "Second"):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text = title
    slide.placeholders[1].text = "A point"
    slide.notes_slide.notes_text_frame.text = "Say this."
    document = read(saved(deck), "a.pptx")
    assert texts(document) == ["First", "Second", "A point", "Say this."]
    assert [block.page for block in document.blocks] == [1, 2, 2, 2]


def test_xlsx_shows_values_as_the_sheet_does():
    book = openpyxl.Workbook()
    for row in ([], ["Sales"], [], ["Day", "Units", "Share"], [datetime(2024, 3, 5), 12.0, 0.07]):
        book.active.append(row)
    book.active["C5"].number_format = "0%"
    assert texts(read(saved(book), "a.xlsx")) == [
        "Sheet",
        "Sales",
        "Day | Units | Share",
        "2024-03-05 | 12 | 7%",
    ]


def test_a_vast_sparse_sheet_is_refused():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1000000"] = 1
    with pytest.raises(UnreadableError, match="too large"):
        read(saved(book), "a.xlsx")


def repacked(data, part, change):
    buffer = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(buffer, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == part else old.read(name))
    return buffer.getvalue()


def spoilt(data, chance):
    at = chance.randrange(len(data))
    flipped = data[:at] + bytes([data[at] ^ 1 << chance.randrange(8)]) + data[at + 1 :]
    return chance.choice([data[:at], flipped, flipped])


@pytest.mark.parametrize(
    ("name", "part"),
    [
        ("a.docx", "word/document.xml"),
        ("a.pptx", "ppt/slides/slide1.xml"),
        ("a.xlsx", "xl/worksheets/sheet1.xml"),
        ("a.pdf", ""),
    ],
)
def test_a_cut_or_flipped_file_is_read_or_refused_with_a_cause(name, part):
    text, deck, book = docx.Document(), pptx.Presentation(), openpyxl.Workbook()
    text.add_paragraph("Words")
    deck.slides.add_slide(deck.slide_layouts[1]).shapes.title.text = "Words"
    book.active.append(["Words", 1])
    files = {"a.docx": text, "a.pptx": deck, "a.xlsx": book}
    data = saved(files[name]) if part else typst.compile(b"#lorem(50)")
    chance, causes = random.Random(0), []
    for turn in range(30):
        inside = part and turn % 2
        bad = (
            repacked(data, part, lambda xml: spoilt(xml, chance))
            if inside
            else spoilt(data, chance)
        )
        try:
            assert read(bad, name).text
        except UnreadableError as error:
            causes.append(error.cause)
    assert causes
    known = ("cut short or corrupt", "not well formed", "could not be parsed", "no text")
    assert [cause for cause in causes if not any(words in cause for words in known)] == []


def test_pdf_paragraphs_survive_columns_pages_and_hyphens():
    paragraph = "International organisations characteristically underestimate difficulties. " * 60
    source = f"""#set page(paper: "a6", columns: 2, header: [Annual report], numbering: "1")
#set par(justify: true)
= Findings
{paragraph}

- A first point
#pagebreak()
= References
doi:10.1000/other"""
    document = read(typst.compile(source.encode()), "download")
    assert outline(document)[:4] == [
        ("heading", 1, "Findings"),
        ("paragraph", 0, paragraph.strip()),
        ("list_item", 1, "A first point"),
        ("heading", 1, "References"),
    ]
    assert document.blocks[3].page > 2
    assert document.doi is None


def test_pdf_table_power_and_own_doi():
    source = """DOI: 10.1000/own

There were 10#super(typographic: false)[6] cells in all of the samples.
#table(columns: 2, inset: 9pt, [*Plan*], [*Price*], [Basic], [5], [Pro], [20])"""
    document = read(typst.compile(source.encode()), "a.pdf")
    assert document.doi == "10.1000/own"
    assert "10^6 cells" in document.text
    assert texts(document)[-3:] == ["Plan | Price", "Basic | 5", "Pro | 20"]
