"""The one way in: bytes of any supported format become a Document, or a clear refusal.

Readers are imported when first needed, because most runs meet only one or two formats.
"""

import re
import zlib
from collections.abc import Generator, Sequence
from contextlib import contextmanager
from zipfile import BadZipFile

from research_module.contracts.document import Document
from research_module.contracts.errors import ResearchError, UnreadableError
from research_module.sources.read import limits, sniff
from research_module.sources.read.encoding import decode_text, is_binary

_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*[mK]")
# Data copied from a chat keeps its Markdown fence.
_FENCED_DATA = re.compile(r"\s*```(?:csv|tsv|jsonl?)\n((?:[^`]++|`(?!``))*+)```\s*")


def read_document(
    data: bytes,
    name: str,
    *,
    content_type: str = "",
    web: bool = False,
    select: str = "",
    drop: Sequence[str] = (),
) -> Document:
    """`name` is a path or URL. `select` and `drop` are CSS selectors, and apply only to HTML."""
    limits.check_size(len(data), limits.MAX_FILE_BYTES)
    with parser_failures_refused():
        if sniff.is_pdf(data, name):
            from research_module.sources.read.pdf.document import read_pdf

            return read_pdf(data)
        if sniff.is_zip(data):
            return _with_text(_read_package(data, name))
        text = checked_text(data, name, content_type)
        text_format = sniff.text_format(text, name, content_type)
        if text_format != "html":
            return _with_text(_read_text(text, text_format))
        from research_module.sources.read.html.page import read_html

        page = read_html(text, web=web, select=select, drop=drop)
        return _with_text(page, "the page has no text, or shows it only through scripts")


def checked_text(data: bytes, name: str, content_type: str = "") -> str:
    if is_binary(data):
        raise sniff.binary_refusal(data, name)
    limits.check_size(len(data), limits.MAX_TEXT_BYTES, "its text is")
    text = _TERMINAL_COLOUR.sub("", decode_text(data, content_type))
    if fenced := _FENCED_DATA.fullmatch(text):
        text = fenced[1]
    if not text or text.isspace():
        raise UnreadableError("it is empty")
    return text


@contextmanager
def parser_failures_refused() -> Generator[None]:
    try:
        yield
    except (ResearchError, ImportError, KeyboardInterrupt, SystemExit):
        raise
    except RecursionError as error:
        raise limits.too_deep() from error
    except MemoryError as error:
        raise UnreadableError("too large: reading it ran out of memory") from error
    except (BadZipFile, zlib.error) as error:
        raise sniff.damaged("its zip container is cut short or corrupt") from error
    except BaseException as error:  # A panic in a Rust parser is not an Exception.
        said = " ".join(str(error).split())[:200] or type(error).__name__
        raise sniff.damaged(f"it could not be parsed ({said})") from error


def _with_text(document: Document, otherwise: str = "it holds no text") -> Document:
    if not document.text:
        raise UnreadableError(f"it is empty: {otherwise}")
    return document


def _read_package(data: bytes, name: str) -> Document:
    from research_module.sources.read.office.package import Package

    package = Package(data, name)
    match package.format:
        case "docx":
            from research_module.sources.read.office.docx import read_docx as read
        case "pptx":
            from research_module.sources.read.office.pptx import read_pptx as read
        case "xlsx":
            from research_module.sources.read.office.xlsx import read_xlsx as read
    return read(package)


def _read_text(text: str, text_format: sniff.TextFormat) -> Document:
    match text_format:
        case "markdown":
            from research_module.sources.read.markdown import read_markdown as read
        case "rst":
            from research_module.sources.read.rst import read_rst as read
        case "csv":
            from research_module.sources.read.delimited import read_delimited as read
        case "json":
            from research_module.sources.read.json_data import read_json as read
        case "feed":
            from research_module.sources.read.feed import read_feed as read
        case "jats":
            from research_module.sources.read.jats import read_jats as read
        case "xml":
            from research_module.sources.read.xml_data import read_xml as read
        case _:
            from research_module.sources.read.plain_text import read_plain_text as read
    return read(text)
