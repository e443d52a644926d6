"""Reads a user's export as rows and columns, for callers that want data and not a Document."""

from research_module.sources.read import limits, sniff
from research_module.sources.read.delimited import parse_delimited
from research_module.sources.read.formats import checked_text, parser_failures_refused
from research_module.sources.read.office.package import Package
from research_module.sources.read.office.xlsx import read_sheets
from research_module.sources.read.sheet import Sheet


def read_tables(data: bytes, name: str) -> list[Sheet]:
    """One sheet for CSV or TSV, and each visible one for XLSX. Raises UnreadableError."""
    limits.check_size(len(data), limits.MAX_FILE_BYTES)
    with parser_failures_refused():
        if sniff.is_zip(data):
            return read_sheets(Package(data, name))
        return [parse_delimited(checked_text(data, name))]
