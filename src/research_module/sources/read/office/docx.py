"""Reads Word documents as they would look with every tracked change accepted."""

import re
from collections.abc import Iterator

from research_module.contracts.document import BlockKind, Document
from research_module.sources.read.builder import DocumentBuilder, Run, plain
from research_module.sources.read.grid import Cell, add_table, span_of
from research_module.sources.read.html.tree import Element
from research_module.sources.read.office.package import Package
from research_module.sources.read.xml_tree import attribute, local_name

_REMOVED = frozenset({"del", "moveFrom", "pPr", "rPr", "rt"})
_CHARACTERS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def read_docx(package: Package) -> Document:
    reader = _Reader(package)
    reader.write(package.xml(package.main))
    for kind in ("footnotes", "endnotes"):
        for part in package.related(package.main, kind).values():
            if part in package.names:
                reader.write_notes(package.xml(part), package.related(part, "hyperlink"))
    return reader.builder.build(package.about())


def _value(element: Element, path: str) -> str | None:
    """A property's value: "" if it is merely present, None if it is absent."""
    found = element.find("/".join(f"{{*}}{step}" for step in path.split("/")))
    return None if found is None else attribute(found, "val") or ""


def _is_on(element: Element, path: str) -> bool:
    return _value(element, path) not in (None, "0", "false")


def _nearest(element: Element, *names: str) -> Iterator[Element]:
    """Descendants with these names, through wrappers such as content controls."""
    for child in element:
        if (name := local_name(child)) in names:
            yield child
        elif name not in _REMOVED:
            yield from _nearest(child, *names)


class _Reader:
    def __init__(self, package: Package) -> None:
        self.builder = DocumentBuilder()
        self._links = package.related(package.main, "hyperlink")
        self._styles = {
            attribute(style, "styleId"): style
            for styles in package.parts(package.main, "styles")
            for style in styles.iter("{*}style")
        }

    def write(self, container: Element) -> None:
        for block in _nearest(container, "p", "tbl"):
            if local_name(block) == "tbl":
                self._write_table(block)
                continue
            if shape := self._shape(block):
                self.builder.add(shape[0], list(self._runs(block)), level=shape[1])
            for box in _nearest(block, "txbxContent"):
                self.write(box)

    def write_notes(self, notes: Element, links: dict[str, str]) -> None:
        """After the body: each part of the file numbers its own links."""
        self._links = links
        for note in notes:
            if plain(runs := self._flat(note)).strip():
                self.builder.add("paragraph", [(f"{_mark(note)} ", None), *runs])

    def _shape(self, paragraph: Element) -> tuple[BlockKind, int] | None:
        """None for a line of the table of contents."""
        chain = [paragraph]
        style = self._styles.get(_value(paragraph, "pPr/pStyle") or "")
        while style is not None and style not in chain:
            chain.append(style)
            style = self._styles.get(_value(style, "basedOn") or "")

        def inherited(path: str) -> str:
            return next(filter(None, (_value(link, path) for link in chain)), "")

        name, outline = inherited("name").lower(), inherited("pPr/outlineLvl")
        if name.startswith(("toc ", "table of ")):
            return None
        if heading := re.fullmatch(r"heading (\d)|title", name):
            return "heading", int(heading[1] or 1)
        if re.fullmatch("[0-8]", outline):
            return "heading", int(outline) + 1
        if inherited("pPr/numPr/numId") not in ("", "0"):
            styled = int(name[-1]) - 1 if re.fullmatch(r"list \w+ \d", name) else 0
            return "list_item", int(inherited("pPr/numPr/ilvl") or styled) + 1
        if re.search(r"\b(?:code|preformatted)\b", name):
            return "code", 0
        return "quote" if "quote" in name else "paragraph", 0

    def _runs(self, element: Element, link: str | None = None) -> Iterator[Run]:
        for child in element:
            name = local_name(child)
            if name == "t":
                text = child.text or ""
                raised = text.isdecimal() and _value(element, "rPr/vertAlign") == "superscript"
                yield "^" * raised + text, link
            elif name in _CHARACTERS:
                yield _CHARACTERS[name], link
            elif name in ("footnoteReference", "endnoteReference"):
                yield _mark(child), None
            elif name == "hyperlink":
                yield from self._runs(child, self._links.get(attribute(child, "id") or ""))
            elif name not in _REMOVED and name != "txbxContent" and not _is_unseen(child):
                yield from self._runs(child, link)

    def _flat(self, container: Element) -> list[Run]:
        return [run for p in _nearest(container, "p") for run in (*self._runs(p), (" ", None))]

    def _write_table(self, table: Element) -> None:
        rows = [row for row in _nearest(table, "tr") if _value(row, "trPr/del") is None]
        cells = [list(_nearest(row, "tc")) for row in rows]
        if len(rows) < 2 or max(map(len, cells)) < 2:
            for cell in (cell for row in cells for cell in row):
                self.write(cell)
            return
        above: dict[int, Cell] = {}
        grid = [self._row(row, above) for row in rows]
        marked = next((n for n, row in enumerate(rows) if not _is_on(row, "trPr/tblHeader")), 1)
        add_table(self.builder, grid, max(marked, 1))

    def _row(self, row: Element, above: dict[int, Cell]) -> list[Cell]:
        skipped = _value(row, "trPr/gridBefore")
        column = span_of(skipped) if skipped not in (None, "0") else 0
        cells = [Cell("")] * column
        for element in _nearest(row, "tc"):
            cell = Cell(self._flat(element), span_of(_value(element, "tcPr/gridSpan")))
            if _value(element, "tcPr/vMerge") in ("", "continue"):
                cell = above.get(column, cell)
            above[column] = cell
            cells.append(cell)
            column += cell.columns
        return cells


def _mark(note: Element) -> str:
    """Footnotes and endnotes are counted apart, so one number may name one of each."""
    return f"[{'e' * local_name(note).startswith('endnote')}{attribute(note, 'id')}]"


def _is_unseen(run: Element) -> bool:
    return _is_on(run, "rPr/vanish") or _is_on(run, "rPr/strike")
