"""Turns a model's table into rows that the gate can read as statements."""

from collections.abc import Sequence

from research_module.contracts.report import ReportBlock, Statement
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
        Statement(text=_as_sentence(header, cells), claim_ids=sheet.ids(row.claims), cells=cells)
        for row in table.rows
        if len(cells := [plain(cell) for cell in row.cells]) == len(header) and any(cells[1:])
    ]
    return [ReportBlock(kind="table", header=header, statements=rows)] if rows else []


def _as_sentence(header: Sequence[str], cells: Sequence[str]) -> str:
    # Headers are checked apart; in lower case here, the gate does not take them for names.
    pairs = zip(header[1:], cells[1:], strict=True)
    return f"{cells[0]}: " + "; ".join(f"{name.lower()}: {cell}" for name, cell in pairs if cell)
