"""An empty Word document in the report's design, and the markup python-docx has no call for."""

from typing import Any, cast
from xml.sax.saxutils import quoteattr

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Cm, Pt, RGBColor
from docx.styles.style import ParagraphStyle

from research_module.contracts.evidence import Tier

INK, MUTED, ACCENT = "1C2127", "5C6570", "1F4E79"
TIER_COLOURS: dict[Tier, str] = {"green": "1A7546", "yellow": "946200", "blue": "2563C9"}
RULED_TABLE = "Ruled Table"

_RULES = "".join(
    f'<w:{side} w:val="single" w:sz="4" w:color="D9D6CF"/>' for side in ("bottom", "insideH")
)
_RULED_TABLE_STYLE = (
    f'<w:name w:val="{RULED_TABLE}"/><w:basedOn w:val="TableNormal"/>'
    f"<w:tblPr><w:tblBorders>{_RULES}</w:tblBorders></w:tblPr>"
)

# Size, colour, and the space before and after in points.
_STYLES = {
    "Normal": (11, INK, 0, 7),
    "Title": (22, INK, 0, 12),
    "Heading 1": (14, ACCENT, 18, 6),
    "Heading 2": (12, INK, 12, 4),
    "List Bullet": (11, INK, 0, 4),
    "Byline": (9, ACCENT, 0, 4),
    "Label": (10, MUTED, 8, 3),
    "Note": (9, MUTED, 4, 6),
    "Code": (9, INK, 2, 8),
    "Cell": (10, INK, 3, 3),
    "Reference": (10, INK, 0, 5),
}


def element(tag: str, content: str = "", **attributes: str) -> Any:
    """Untyped, because lxml's stubs let an element hold only children of its own class."""
    written = " ".join(f"w:{name}={quoteattr(value)}" for name, value in attributes.items())
    return parse_xml(f"<w:{tag} {nsdecls('w')} {written}>{content}</w:{tag}>")


def blank_document() -> Document:
    document = docx.Document()
    styles = {name: _style(document, name, *look) for name, look in _STYLES.items()}
    for name in ("Title", "Byline", "Label"):
        styles[name].font.bold = True
    styles["Byline"].font.all_caps = True
    styles["Label"].paragraph_format.keep_with_next = True
    styles["Code"].font.name = "Consolas"
    styles["Reference"].paragraph_format.left_indent = Cm(1)
    styles["Reference"].paragraph_format.first_line_indent = Cm(-1)
    document.styles.element.append(
        element("style", _RULED_TABLE_STYLE, type="table", styleId="RuledTable")
    )
    page = document.sections[0]
    page.page_width, page.page_height = Cm(21), Cm(29.7)
    page.left_margin = page.right_margin = Cm(2.5)
    footer = page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    footer.paragraph_format.element.append(
        element("fldSimple", "<w:r><w:t>1</w:t></w:r>", instr="PAGE")
    )
    return document


def _style(
    document: Document, name: str, size: int, colour: str, before: int, after: int
) -> ParagraphStyle:
    if name not in document.styles:
        document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)  # pyright: ignore[reportUnknownMemberType]
    style = cast("ParagraphStyle", document.styles[name])
    style.font.name, style.font.size = "Calibri", Pt(size)
    style.font.color.rgb = RGBColor.from_string(colour)
    spacing = style.paragraph_format
    spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(before), Pt(after), 1.1
    return style
