"""Reads the visible sheets of an Excel workbook."""

import io
import re
from datetime import datetime, time

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from research_module.contracts.document import Document
from research_module.sources.read.builder import DocumentBuilder
from research_module.sources.read.limits import check_cells
from research_module.sources.read.office.package import Package
from research_module.sources.read.sheet import Sheet

type _Place = tuple[int, int]

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c\b(?=[^>]*\br="([A-Z]+)(\d+)")([^>]*)(?<!/)>')
_STYLE = re.compile(rb'\bs="(\d+)"')
_BUILT_IN_PERCENTAGES = ("9", "10")


def read_xlsx(package: Package) -> Document:
    builder = DocumentBuilder()
    for sheet in read_sheets(package):
        sheet.write(builder)
    return builder.build(package.about(), titled_by_heading=False)


def read_sheets(package: Package) -> list[Sheet]:
    percentages = _survey(package)
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(package.data))
    sheets: list[Sheet] = []
    for entry in workbook.sheets_metadata:
        if entry.visible != SheetVisibleEnum.Visible or entry.typ != SheetTypeEnum.WorkSheet:
            continue
        sheet = workbook.get_sheet_by_name(entry.name)
        top, left = sheet.start or (0, 0)
        marked = percentages.get(entry.name, ())
        rows = (
            [_shown(value, percentage=(y, x) in marked) for x, value in enumerate(row, left)]
            for y, row in enumerate(sheet.to_python(), top)
        )
        sheets.append(Sheet.of(entry.name, rows))
    return sheets


def _survey(package: Package) -> dict[str, set[_Place]]:
    """Finds the percentages, which calamine gives as fractions, and refuses vast sheets."""
    styles = _percentage_styles(package)
    parts = package.related(package.main, "worksheet")
    found: dict[str, set[_Place]] = {}
    for sheet in package.xml(package.main).iter("{*}sheet"):
        part = next((parts.get(v) for key, v in sheet.items() if key.endswith("}id")), None)
        places = found[sheet.get("name", "")] = set()
        height = width = 0
        for cell in _FILLED_CELL.finditer(package.read(part) if part else b""):
            row, column = int(cell[2]), _column_number(cell[1])
            height, width = max(height, row), max(width, column)
            if styles and (style := _STYLE.search(cell[3])) and int(style[1]) in styles:
                places.add((row - 1, column - 1))
        # Calamine allocates the whole rectangle, however few cells are filled.
        check_cells(height * width)
    return found


def _percentage_styles(package: Package) -> set[int]:
    for styles in package.parts(package.main, "styles"):
        formats = {*_BUILT_IN_PERCENTAGES} | {
            custom.get("numFmtId", "")
            for custom in styles.iterfind("{*}numFmts/{*}numFmt")
            if "%" in re.sub(r'"[^"]*"|[\\_*].', "", custom.get("formatCode", ""))
        }
        cell_styles = styles.iterfind("{*}cellXfs/{*}xf")
        return {n for n, style in enumerate(cell_styles) if style.get("numFmtId") in formats}
    return set()


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = number * 26 + letter - ord("A") + 1
    return number


def _shown(value: object, *, percentage: bool) -> str:
    match value:
        case bool():
            return str(value).upper()
        case float() | int():
            # Excel itself keeps fifteen digits.
            return f"{value * 100:.13g}%" if percentage else f"{value:.15g}"
        case datetime() if value.time() == time():
            return value.date().isoformat()
        case _:
            return str(value)
