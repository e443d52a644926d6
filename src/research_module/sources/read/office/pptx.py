"""Reads PowerPoint slides, with their tables, charts, diagrams and speaker's notes."""

from research_module.contracts.document import Document
from research_module.sources.read.builder import DocumentBuilder, Run
from research_module.sources.read.grid import Cell, add_table, span_of
from research_module.sources.read.html.tree import Element
from research_module.sources.read.office.package import Package
from research_module.sources.read.xml_tree import attribute, local_name

_TITLES = ("title", "ctrTitle")
_FURNITURE = ("sldNum", "ftr", "hdr", "dt", "sldImg")


def read_pptx(package: Package) -> Document:
    builder = DocumentBuilder()
    parts = package.related(package.main, "slide")
    for number, entry in enumerate(package.xml(package.main).iterfind("{*}sldIdLst/{*}sldId"), 1):
        builder.page = number
        part = next(parts[value] for key, value in entry.items() if key.endswith("}id"))
        _write_slide(package, part, builder)
    return builder.build(package.about())


def _write_slide(package: Package, part: str, builder: DocumentBuilder) -> None:
    slide = package.xml(part)
    if slide.get("show") in ("0", "false"):
        return
    links = package.related(part, "hyperlink")
    shapes = sorted(slide.iter("{*}sp", "{*}tbl"), key=lambda shape: _role(shape) not in _TITLES)
    for shape in shapes:
        if local_name(shape) == "tbl":
            rows = [_row(row, links) for row in shape.iter("{*}tr")]
            add_table(builder, rows, header_rows=int(len(rows) > 1))
        elif _role(shape) in _TITLES:
            builder.add("heading", _runs(shape, links), level=1)
        elif _role(shape) not in _FURNITURE:
            _write_paragraphs(shape, links, builder, bulleted=_role(shape) in ("body", "obj"))
    for chart in package.parts(part, "chart"):
        _write_chart(chart, builder)
    for diagram in package.parts(part, "diagramData"):
        _write_paragraphs(diagram, {}, builder, bulleted=True)
    for notes in package.parts(part, "notesSlide"):
        for shape in (shape for shape in notes.iter("{*}sp") if _role(shape) == "body"):
            _write_paragraphs(shape, {}, builder, bulleted=False)


def _role(shape: Element) -> str:
    placeholder = shape.find("{*}nvSpPr/{*}nvPr/{*}ph")
    return "" if placeholder is None else placeholder.get("type", "obj")


def _write_paragraphs(
    shape: Element, links: dict[str, str], builder: DocumentBuilder, *, bulleted: bool
) -> None:
    for paragraph in shape.iter("{*}p"):
        marks = {local_name(mark) for mark in paragraph.iterfind("{*}pPr/*")}
        if marks & {"buChar", "buAutoNum"} or (bulleted and "buNone" not in marks):
            depth = int(attribute(paragraph.find("{*}pPr"), "lvl") or 0) + 1
            builder.add("list_item", _runs(paragraph, links), level=depth)
        else:
            builder.add("paragraph", _runs(paragraph, links))


def _runs(element: Element, links: dict[str, str]) -> list[Run]:
    runs: list[Run] = []
    for run in element.iter("{*}r", "{*}fld", "{*}br", "{*}p"):
        link = attribute(run.find("{*}rPr/{*}hlinkClick"), "id")
        runs.append((run.findtext("{*}t", " "), links.get(link or "")))
    return runs


def _row(row: Element, links: dict[str, str]) -> list[Cell]:
    return [
        Cell(_runs(cell, links), span_of(cell.get("gridSpan")), span_of(cell.get("rowSpan")))
        for cell in row.iter("{*}tc")
        if not {cell.get("hMerge"), cell.get("vMerge")} & {"1", "true"}
    ]


def _write_chart(chart: Element, builder: DocumentBuilder) -> None:
    def points(series: Element, name: str) -> dict[str | None, str]:
        found = series.iterfind(f"{{*}}{name}//{{*}}pt")
        return {point.get("idx"): point.findtext("{*}v", "") for point in found}

    for title in chart.iterfind("{*}chart/{*}title"):
        builder.add("paragraph", _runs(title, {}))
    series = list(chart.iter("{*}ser"))
    if series and (categories := points(series[0], "cat")):
        builder.add_row(["", *(one.findtext("{*}tx//{*}v", "") for one in series)], header=True)
        values = [points(one, "val") for one in series]
        for index, category in categories.items():
            builder.add_row([category, *(column.get(index, "") for column in values)])
