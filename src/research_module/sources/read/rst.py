"""Reads reStructuredText, keeping the text of directives that only Sphinx would know."""

import csv
import re
import textwrap
from collections.abc import Sequence
from itertools import groupby, pairwise, zip_longest

from research_module.contracts.document import BlockKind, Document
from research_module.sources.read.builder import DocumentBuilder, plain
from research_module.sources.read.grid import Cell, add_table
from research_module.sources.read.limits import MAX_NESTING, too_deep
from research_module.sources.read.plain_text import BULLET, RULE, rank_of
from research_module.sources.read.rst_inline import InlineMarkup

type _Lines = Sequence[str]

_DIRECTIVE = re.compile(r"\.\. +([\w:-]+?) ?::(?: +(.*))?")
_FOOTNOTE = re.compile(r"\.\. (\[[^\]]+\].*)")
_FIELD = re.compile(r":([^:`]+):(?: +(.*))?")
_SIMPLE_BORDER = re.compile(r"=+(?: +=+)+")
_GRID_BORDER = re.compile(r"\+[-=][-=+]*\+")
_CODE = frozenset({"code", "code-block", "sourcecode", "doctest", "math", "parsed-literal"})
_UNSEEN = frozenset(
    {"toctree", "contents", "index", "image", "raw", "include", "literalinclude", "meta"}
    | {"highlight", "module", "currentmodule", "role", "default-role", "tabularcolumns"}
)
_WRAPPERS = frozenset({"only", "container", "figure", "glossary", "rst-class", "epigraph"})
_NOTES = {
    **{n: f"{n.title()}:" for n in ("note", "warning", "tip", "hint", "important", "caution")},
    **{n: f"{n.title()}:" for n in ("attention", "danger", "error")},
    "seealso": "See also:",
}
_VERSIONS = {"versionadded": "Added", "versionchanged": "Changed", "deprecated": "Deprecated"}


def read_rst(text: str) -> Document:
    # Text copied from a web page is indented with no-break spaces.
    text = re.sub(r"[^\S\n ]", " ", text.expandtabs())
    reader = _Reader(InlineMarkup(text))
    reader.write([line.rstrip() for line in text.split("\n")], 0)
    return reader.builder.build()


def _indented(lines: _Lines, start: int) -> tuple[list[str], int]:
    """The indented block that begins at `start`, dedented, and where it ends."""
    end = next((n for n in range(start, len(lines)) if lines[n][:1].strip()), len(lines))
    return textwrap.dedent("\n".join(lines[start:end])).split("\n"), end


def _paragraph_end(lines: _Lines, start: int) -> int:
    return next((n for n in range(start + 1, len(lines)) if not lines[n][:1].strip()), len(lines))


class _Reader:
    def __init__(self, inline: InlineMarkup) -> None:
        self.builder = DocumentBuilder()
        self._inline = inline
        self._styles: list[str] = []

    def write(self, lines: _Lines, level: int, first: BlockKind = "paragraph") -> None:
        if level > MAX_NESTING:
            raise too_deep()
        at = 0
        while at < len(lines):
            if lines[at]:
                at, first = self._block(lines, at, level, first), "paragraph"
            else:
                at += 1

    def _block(self, lines: _Lines, at: int, level: int, kind: BlockKind) -> int:
        line = lines[at]
        if end := self._heading(lines, at) or self._table(lines, at, level):
            return end
        if line.startswith(" "):
            body, end = _indented(lines, at)
            self.write(body, level + 1)
            return end
        body, end = _indented(lines, at + 1)
        if bullet := BULLET.match(line):
            self.write([line[bullet.end() :], *body], level + 1, "list_item")
        elif directive := _DIRECTIVE.fullmatch(line):
            self._directive(directive[1], directive[2] or "", body, level)
        elif footnote := _FOOTNOTE.fullmatch(line):
            self.write([footnote[1], *body], level)
        elif field := _FIELD.fullmatch(line):
            self.write([f"{field[1]}: {field[2] or ''}", *body], level)
        elif not (f"{line} ".startswith((".. ", "__ ")) or RULE.fullmatch(line)):
            return self._paragraph(lines, at, level, kind)
        return end

    def _heading(self, lines: _Lines, at: int) -> int:
        over = bool(RULE.fullmatch(lines[at]))
        title, under = [*lines[at + over : at + over + 2], "", ""][:2]
        rule = RULE.fullmatch(under)
        if not (rule and title) or under.startswith(" "):
            return 0
        runs = self._inline.runs(title)
        anchor = re.sub(r"[\W_]+", "-", plain(runs).lower()).strip("-")
        rank = rank_of(rule[1] * (1 + over), self._styles)
        self.builder.add("heading", runs, level=rank, anchor=anchor)
        return at + over + 2

    def _paragraph(self, lines: _Lines, at: int, level: int, kind: BlockKind) -> int:
        end = _paragraph_end(lines, at)
        text = "\n".join(line.removeprefix("| ") for line in lines[at:end])
        if text.startswith(">>>"):
            self.builder.add("code", text, level=level)
        elif text.endswith("::"):
            self.builder.add(
                kind, self._inline.runs(re.sub(r"(^|\s):$", "", text[:-1])), level=level
            )
            body, end = _indented(lines, end)
            self.builder.add("code", "\n".join(body), level=level)
        else:
            is_term = end == at + 1 and end < len(lines) and bool(lines[end])
            self.builder.add("term" if is_term else kind, self._inline.runs(text), level=level)
        return end

    def _directive(self, name: str, argument: str, body: _Lines, level: int) -> None:
        opening = body.index("") if "" in body else len(body)
        options = {f[1]: f[2] or "" for line in body[:opening] if (f := _FIELD.fullmatch(line))}
        content = body[opening:] if options else body
        if name in _CODE:
            self.builder.add("code", "\n".join(content), level=level)
        elif name in _NOTES:
            self.write([f"{_NOTES[name]} {argument}", *content], level)
        elif name in _VERSIONS:
            self.write([f"{_VERSIONS[name]} in version {argument}:", *content], level)
        elif name in _WRAPPERS:
            self.write(content, level)
        elif name in ("list-table", "csv-table"):
            self.builder.add("paragraph", self._inline.runs(argument), level=level)
            header = [options["header"]] if "header" in options else []
            listed = csv.reader([*header, *filter(None, content)], skipinitialspace=True)
            rows = _listed_rows(content) if name == "list-table" else list(listed)
            stated = re.match("[0-9]{1,3}", options.get("header-rows", ""))
            self._add_table(rows, int(stated[0]) if stated else len(header), level)
        elif name not in _UNSEEN and not name.endswith("author"):
            self.builder.add("term", self._inline.runs(argument), level=level)
            self.write(content, level + bool(argument))

    def _table(self, lines: _Lines, at: int, level: int) -> int:
        if _GRID_BORDER.fullmatch(lines[at]):
            end = _paragraph_end(lines, at)
            self._add_table(*_grid_rows(lines[at:end]), level)
        elif _SIMPLE_BORDER.fullmatch(lines[at]):
            closing = (
                n + 1
                for n in range(at + 1, len(lines))
                if lines[n] == lines[at] and not any(lines[n + 1 : n + 2])
            )
            if end := next(closing, 0):
                self._add_table(*_simple_rows(lines[at:end]), level)
        else:
            end = 0
        return end

    def _add_table(self, rows: Sequence[_Lines], header_rows: int, level: int) -> None:
        cells = [[Cell(self._inline.runs(text)) for text in row] for row in rows]
        add_table(self.builder, cells, header_rows, level)


def _merged(lines: Sequence[_Lines]) -> list[str]:
    return [" ".join(column) for column in zip_longest(*lines, fillvalue="")]


def _grid_rows(lines: _Lines) -> tuple[list[list[str]], int]:
    rows: list[list[str]] = []
    header_rows = 0
    for is_border, group in groupby(lines, key=lambda line: "+-" in line or "+=" in line):
        if not is_border:
            rows.append(_merged([line.strip("|").split("|") for line in group]))
        elif "=" in next(group):
            header_rows = len(rows)
    return rows, header_rows


def _simple_rows(lines: _Lines) -> tuple[list[list[str]], int]:
    edges = [*(column.start() for column in re.finditer("=+", lines[0])), None]
    rows: list[list[str]] = []
    header_rows = 0
    for line in lines[1:-1]:
        cells = [line[start:end] for start, end in pairwise(edges)]
        if line == lines[0]:
            header_rows = len(rows)
        elif rows and not cells[0].strip():
            rows[-1] = _merged([rows[-1], cells])
        elif line.strip("- "):
            rows.append(cells)
    return rows, header_rows


def _listed_rows(lines: _Lines) -> list[list[str]]:
    rows = re.split(r"(?m)^[*-] ", "\n".join(lines))[1:]
    return [re.split(r"(?m)^ {0,3}[*-](?: |$)", row)[1:] for row in rows]
