# pyright: reportMissingTypeStubs=false
"""The typed face of pypdfium2: a PDF's words, with where and how large they are."""

import ctypes
import math
import re
import threading
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby
from typing import Any

import pypdfium2

from research_module.sources.read.pdf.lines import Line, Page, Word
from research_module.sources.read.sniff import damaged, password_protected

_library: Any = pypdfium2
_raw: Any = _library.raw
_ONE_AT_A_TIME = threading.Lock()  # PDFium is not thread-safe.
_LEAD_IN = 12  # characters, enough to tell one "[1]" from the next
_WORDS_IN_A_STAMP = 5  # a scan may still carry a page number as text
_END_HYPHEN = "\x02"  # PDFium's mark for a hyphen that ends a line
_WORD_OR_BREAK = re.compile(f"[^\\s{_END_HYPHEN}]+{_END_HYPHEN}?|\n")
_BOLD = re.compile(rb"bold|black|heavy|-medi|cmbx|sfbx", re.IGNORECASE)


def read_pages(data: bytes) -> tuple[list[Page], dict[str, str]]:
    """The pages, and the file's information dictionary."""
    with _ONE_AT_A_TIME, closing(_open(data)) as pdf:
        keys = ("Title", "Author", "Subject", "doi")
        information = {key: pdf.get_metadata_value(key) for key in keys}
        return [_page(pdf, index) for index in range(len(pdf))], information


def read_links(data: bytes) -> list[tuple[str, str, str]]:
    """For each link, in reading order: the text just before it, its own text, and its target."""
    with _ONE_AT_A_TIME, closing(_open(data)) as pdf:
        return [link for index in range(len(pdf)) for link in _links(pdf, index)]


def _links(pdf: Any, index: int) -> Iterator[tuple[str, str, str]]:
    with closing(pdf[index]) as page, closing(page.get_textpage()) as text:
        characters = _characters(text.raw)
        start = 0
        targets = (_target_at(pdf, page, text, at) for at in range(len(characters)))
        for target, run in groupby(targets):
            end = start + len(list(run))
            if target:
                yield characters[max(0, start - _LEAD_IN) : start], characters[start:end], target
            start = end


def _target_at(pdf: Any, page: Any, text: Any, at: int) -> str:
    left, bottom, right, top = text.get_charbox(at)
    link = _raw.FPDFLink_GetLinkAtPoint(page.raw, (left + right) / 2, (bottom + top) / 2)
    action = link and _raw.FPDFLink_GetAction(link)
    if not action:
        return ""
    target = ctypes.create_string_buffer(_raw.FPDFAction_GetURIPath(pdf.raw, action, None, 0))
    _raw.FPDFAction_GetURIPath(pdf.raw, action, target, len(target))
    return target.value.decode("utf-8", "replace")


def _characters(text: Any) -> str:
    codes = (_raw.FPDFText_GetUnicode(text, n) for n in range(_raw.FPDFText_CountChars(text)))
    return "".join([chr(code) if 0 < code < 0x110000 else "\ufffd" for code in codes])


def _open(data: bytes) -> Any:
    try:
        return _library.PdfDocument(data)
    except _library.PdfiumError as error:
        if error.err_code in (_raw.FPDF_ERR_PASSWORD, _raw.FPDF_ERR_SECURITY):
            raise password_protected() from error
        raise damaged("the PDF is cut short or corrupt") from error


def _page(pdf: Any, index: int) -> Page:
    with closing(pdf[index]) as page, closing(page.get_textpage()) as text:
        _, bottom, _, top = page.get_bbox()
        lines = list(_lines(text.raw, index + 1))
        wordless = sum(len(line.words) for line in lines) <= _WORDS_IN_A_STAMP
        return Page(lines, bottom, top, scanned=wordless and _is_mostly_picture(page))


def _is_mostly_picture(page: Any) -> bool:
    width, height = page.get_size()
    boxes = (image.get_bounds() for image in page.get_objects([_raw.FPDF_PAGEOBJ_IMAGE]))
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return area > width * height / 2


def _lines(text: Any, page: int) -> Iterator[Line]:
    characters = _characters(text)
    words: list[Word] = []
    for found in _WORD_OR_BREAK.finditer(characters + "\n"):
        if found[0] != "\n":
            words.append(_word(text, found))
        if words and found[0].endswith(("\n", _END_HYPHEN)):
            yield Line.of(words, page)
            words = []


def _word(text: Any, found: re.Match[str]) -> Word:
    first, last, matrix = _raw.FS_RECTF(), _raw.FS_RECTF(), _raw.FS_MATRIX()
    x, y, font = ctypes.c_double(), ctypes.c_double(), ctypes.create_string_buffer(128)
    start, end = found.start(), found.end() - 1
    _raw.FPDFText_GetLooseCharBox(text, start, first)
    _raw.FPDFText_GetLooseCharBox(text, end, last)
    _raw.FPDFText_GetCharOrigin(text, start, x, y)
    _raw.FPDFText_GetMatrix(text, start, matrix)
    _raw.FPDFText_GetFontInfo(text, start, font, len(font), None)
    size: float = abs(_raw.FPDFText_GetFontSize(text, start)) * math.hypot(matrix.c, matrix.d)
    spelled = _with_exponent(text, found, y.value + size / 5).replace(_END_HYPHEN, "-")
    paired = spelled.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    return Word(paired, first.left, last.right, y.value, size, bool(_BOLD.search(font.value)))


def _with_exponent(text: Any, found: re.Match[str], raised_from: float) -> str:
    """Keeps a raised digit, a power or a footnote's mark, from joining the number before it."""
    x, y = ctypes.c_double(), ctypes.c_double()
    for digit in re.finditer(r"(?<=[\d.])[-−]?\d", found[0]):
        _raw.FPDFText_GetCharOrigin(text, found.start() + digit.start(), x, y)
        if raised_from < y.value < raised_from + 6 and digit.start() >= len(found[0]) - 4:
            return f"{found[0][: digit.start()]}^{found[0][digit.start() :]}"
    return found[0]
