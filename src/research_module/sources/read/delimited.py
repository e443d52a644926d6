"""Reads CSV and TSV, whichever separator they use."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from research_module.contracts.document import Document
from research_module.sources.read.builder import DocumentBuilder
from research_module.sources.read.limits import MAX_TEXT_BYTES, check_cells
from research_module.sources.read.sheet import Sheet
from research_module.sources.read.sniff import damaged

# In a tie the comma loses, because it may be a decimal mark.
_SEPARATORS = "\t;|,"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\W*?\n', re.IGNORECASE)


def read_delimited(text: str) -> Document:
    builder = DocumentBuilder()
    parse_delimited(text).write(builder)
    return builder.build()


def parse_delimited(text: str) -> Sheet:
    csv.field_size_limit(MAX_TEXT_BYTES)
    if hint := _EXCEL_HINT.match(text):
        text, separator = text[hint.end() :], hint[1]
    else:
        separator = max(_SEPARATORS, key=lambda candidate: _fit(text[:100_000], candidate))
    check_cells(text.count(separator) + text.count("\n"))
    _check_quotes(text, separator)
    return replace(Sheet.of("", _rows(text, separator)), separator=separator)


def _rows(text: str, separator: str, *, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)


def _fit(sample: str, separator: str) -> int:
    """How many rows agree on a width above one."""
    widths = Counter(len(row) for row in islice(_rows(sample, separator), 200) if len(row) > 1)
    return max(widths.values(), default=0)


def _check_quotes(text: str, separator: str) -> None:
    """A quote that never closes would silently swallow every row after it."""
    row = 1
    try:
        for _ in _rows(text, separator, strict=True):
            row += 1
    except csv.Error as error:
        if "end of data" in str(error):
            raise damaged(f"a quotation mark in row {row} is never closed") from error
