"""Reads the report that is to be audited."""

from pathlib import Path

from research_module.audit.html_report import read_html_report
from research_module.audit.lines import Lines
from research_module.audit.parsed import ParsedReport
from research_module.audit.statements import find_statements
from research_module.contracts.document import Document
from research_module.contracts.errors import InputError, UnreadableError
from research_module.sources.library.names import storable
from research_module.sources.read import limits, sniff
from research_module.sources.read.formats import (
    checked_text,
    parser_failures_refused,
    read_document,
)


def parse_report(path: Path) -> ParsedReport:
    name = storable(path.name)
    try:
        document, markup = _read(read_file(path), name)
    except UnreadableError as error:
        raise InputError(
            f"{name} cannot be audited: {error.cause}", "Name a Markdown, HTML, DOCX or PDF report."
        ) from error
    return ParsedReport(name=name, statements=find_statements(document, Lines(document, markup)))


def read_file(path: Path) -> bytes:
    try:
        if not path.is_file():
            raise UnreadableError("there is no such file")
        limits.check_size(path.stat().st_size, limits.MAX_FILE_BYTES)
        return path.read_bytes()
    except OSError as error:
        raise UnreadableError(error.strerror or "it cannot be opened") from error


def _read(data: bytes, name: str) -> tuple[Document, str | None]:
    if sniff.is_pdf(data, name):
        from research_module.audit.pdf_links import with_links

        with parser_failures_refused():
            return with_links(read_document(data, name), data), None
    if sniff.is_zip(data):
        return read_document(data, name), None
    markup = checked_text(data, name)
    if sniff.text_format(markup, name, "") != "html":
        return read_document(markup.encode("utf-8", "replace"), "report.md"), markup
    with parser_failures_refused():
        return read_html_report(markup), markup
