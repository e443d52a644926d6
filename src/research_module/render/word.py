"""The report as a Word document with real headings, lists, tables and links."""

import io
from datetime import datetime, time
from typing import Any

from docx.document import Document
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import qn
from docx.shared import Pt, RGBColor
from docx.text.paragraph import Paragraph
from docx.text.run import Run

from research_module.contracts.evidence import Tier
from research_module.contracts.report import Report
from research_module.render.citations import Reference
from research_module.render.view import TIERS, Block, Line, Part, View, view_of
from research_module.render.word_styles import (
    ACCENT,
    MUTED,
    RULED_TABLE,
    TIER_COLOURS,
    blank_document,
    element,
)
from research_module.render.wording import Wording

_SHAPES: dict[Tier, str] = {"green": "●", "yellow": "○", "blue": "◆"}
_MAX_TITLE = 255  # Word's limit for a document property


def render_docx(report: Report) -> bytes:
    view, _ = view_of(report)
    document = blank_document()
    properties = document.core_properties
    properties.title, properties.language = view.question[:_MAX_TITLE], view.language
    properties.author = properties.comments = ""
    properties.created = properties.modified = datetime.combine(report.written, time())
    _Writer(document, view.words).write(view)
    output = io.BytesIO()
    document.save(output)
    return output.getvalue()


class _Writer:
    def __init__(self, document: Document, words: Wording) -> None:
        self._document = document
        self._words = words

    def write(self, view: View) -> None:
        self._document.add_paragraph(view.byline, "Byline")
        self._document.add_paragraph(view.question, "Title")
        if view.answer:
            self._part(view.answer)
        confidence = self._document.add_paragraph()
        confidence.add_run(view.confidence).bold = True
        _run(confidence, f"  {view.confidence_reason}", MUTED)
        legend = self._document.add_paragraph(style="Note")
        for tier in TIERS:
            _mark(legend, tier, lead="")
            legend.add_run(f"\xa0{self._words[tier]} · ")
        legend.add_run(self._words["mark_scope"])
        for part in (*view.parts, *view.sources):
            self._part(part)

    def _part(self, part: Part) -> None:
        _mark(self._document.add_heading(part.heading, part.level), part.mark)
        for block in part.blocks:
            if block.label:
                self._document.add_paragraph(block.label, "Label")
            self._block(block)
        for reference in part.references:
            self._reference(reference)

    def _block(self, block: Block) -> None:
        if block.kind == "table":
            self._table(block)
        elif block.kind == "paragraph":
            paragraph = self._document.add_paragraph()
            for line in block.lines:
                self._sentence(paragraph, line)
                paragraph.add_run(" ")
        else:
            style = "Code" if block.kind == "code" else "List Bullet"
            for line in block.lines:
                self._sentence(self._document.add_paragraph(style=style), line)

    def _sentence(self, paragraph: Paragraph, line: Line) -> None:
        paragraph.add_run(line.text)
        if line.aside:
            _run(paragraph, f" — {line.aside}", MUTED).italic = True
        if line.citations:
            paragraph.add_run("\xa0")
            self._proof(paragraph, line)

    def _proof(self, paragraph: Paragraph, line: Line) -> None:
        colour = TIER_COLOURS[line.tier] if line.tier else MUTED
        if line.tier == "blue":
            _run(paragraph, f"{_SHAPES['blue']}\xa0{self._words['rests_on']}\xa0", colour, 9)
        for citation in line.citations:
            link = element("hyperlink", anchor=f"source_{citation.number}")
            _wrap(_run(paragraph, f"[{citation.number}]", colour, 9), link)
        if line.tier != "blue":
            _mark(paragraph, line.mark)

    def _table(self, block: Block) -> None:
        table = self._document.add_table(0, len(block.header) + 1, RULED_TABLE)
        header = table.add_row()
        header._tr.get_or_add_trPr().append(element("tblHeader"))  # pyright: ignore[reportPrivateUsage]
        for cell, text in zip(header.cells, [*block.header, self._words["sources"]], strict=True):
            cell._tc.get_or_add_tcPr().append(element("shd", val="clear", fill=ACCENT))  # pyright: ignore[reportPrivateUsage]
            cell.paragraphs[0].style = "Cell"
            cell.paragraphs[0].paragraph_format.keep_with_next = True
            _run(cell.paragraphs[0], text, "FFFFFF").bold = True
        for line in block.lines:
            paragraphs = [cell.paragraphs[0] for cell in table.add_row().cells]
            for paragraph, text in zip(paragraphs, [*line.cells, ""], strict=True):
                paragraph.style = "Cell"
                paragraph.add_run(text)
            self._proof(paragraphs[-1], line)
        self._document.add_paragraph(style="Cell")  # or a table that follows would join this one

    def _reference(self, reference: Reference) -> None:
        paragraph = self._document.add_paragraph(style="Reference")
        number = _run(paragraph, f"[{reference.number}]\t" if reference.number else "–\t", MUTED)
        if reference.number:
            key = str(reference.number)
            number.element.addprevious(element("bookmarkStart", id=key, name=f"source_{key}"))
            number.element.addnext(element("bookmarkEnd", id=key))
        if reference.url:
            link = element("hyperlink")
            target = self._document.part.relate_to(reference.url, RELATIONSHIP_TYPE.HYPERLINK, True)
            link.set(qn("r:id"), target)
            _wrap(_run(paragraph, reference.name, ACCENT), link)
        else:
            paragraph.add_run(reference.name)
        _run(paragraph, f"\n{reference.details}", MUTED, 9)


def _run(paragraph: Paragraph, text: str, colour: str, size: int | None = None) -> Run:
    run = paragraph.add_run(text)
    run.font.color.rgb = RGBColor.from_string(colour)
    run.font.size = Pt(size) if size else None
    return run


def _mark(paragraph: Paragraph, tier: Tier | None, lead: str = "\xa0") -> None:
    if tier:
        _run(paragraph, lead + _SHAPES[tier], TIER_COLOURS[tier], 9)


def _wrap(run: Run, link: Any) -> None:
    run.element.addprevious(link)
    link.append(run.element)
