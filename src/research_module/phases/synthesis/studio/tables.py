"""Turns a model's table into a block of the report."""

from research_module.contracts.report import ReportBlock
from research_module.phases.synthesis.sections import table_row
from research_module.phases.synthesis.studio.briefing import ClaimSheet, plain
from research_module.prompting.replies import Reply


class CitedRow(Reply):
    cells: list[str]
    claims: list[int]


class CitedTable(Reply):
    header: list[str]
    rows: list[CitedRow]


def table_blocks(table: CitedTable, sheet: ClaimSheet) -> list[ReportBlock]:
    """None or one. A row of the wrong width would put its cells under the wrong headers."""
    header = [plain(cell) for cell in table.header]
    rows = [
        table_row(header, cells, sheet.ids(row.claims))
        for row in table.rows
        if len(cells := [plain(cell) for cell in row.cells]) == len(header) and any(cells[1:])
    ]
    return [ReportBlock(kind="table", header=header, statements=rows)] if rows else []
