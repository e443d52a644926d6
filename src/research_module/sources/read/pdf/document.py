"""Groups a PDF's lines into headings, paragraphs, list items and tables."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from research_module.contracts.document import Document
from research_module.contracts.errors import UnreadableError
from research_module.sources.read.builder import About, DocumentBuilder
from research_module.sources.read.cleaning import LineJoiner
from research_module.sources.read.metadata import parse_doi, stated_title
from research_module.sources.read.pdf.lines import (
    Line,
    Page,
    Table,
    body_size,
    reading_order,
    running_lines,
)
from research_module.sources.read.pdf.pdfium import read_pages

_BULLET = re.compile(r"[•◦▪■●○‣∙·\ue000-\uf8ff]\s*|[-–*] ")
_NUMBER = re.compile(r"\(?(?:\d{1,2}|[a-z])[.)] ")
_SENTENCE_END = re.compile(r"[.!?:。！？][\"”’)\]]*$")
_BIBLIOGRAPHY = re.compile(r"\W*+\d*\W*(?:references|bibliography|works cited)\W*", re.IGNORECASE)
_OWN_DOI = re.compile(r"(?i)(?:doi\W{0,3}|(?:https?://)?(?:dx\.)?doi\.org/)+10\.")


def read_pdf(data: bytes) -> Document:
    pages, information = read_pages(data)
    text = "\n".join(line.text for page in pages for line in page.lines)
    if sum(map(str.isalpha, text)) < len(pages) or text.count("\ufffd") * 2 > len(text):
        raise UnreadableError(
            "it has no text layer, so it is probably a scanned image",
            "Run it through OCR first, for example with ocrmypdf.",
        )
    body = body_size(pages)
    running = running_lines(pages, body)
    writer = _Writer(pages, body, LineJoiner(text, hyphenated=True))
    for page in pages:
        for item in reading_order([line for line in page.lines if line not in running]):
            writer.take(item)
    about = About(
        title=stated_title(information["Title"]),
        doi=parse_doi(f"{information['doi']} {information['Subject']}") or _own_doi(pages[0]),
        authors=information["Author"].split(";"),
    )
    scanned = [number for number, page in enumerate(pages, 1) if page.scanned]
    return writer.finish().build(about).model_copy(update={"scanned_pages": scanned})


def _own_doi(first: Page) -> str | None:
    """A DOI that stands apart on the first page. One that ends a citation is another work's."""
    dois: set[str | None] = set()
    for before, line in zip([None, *first.lines], first.lines, strict=False):
        if _BIBLIOGRAPHY.fullmatch(line.text):
            break
        ends_citation = (
            before is not None
            and 0 < before.baseline - line.baseline < line.size * 1.6
            and re.search(r"(?:19|20)\d\d.*\.$", before.text)
        )
        if not ends_citation:
            dois.update(parse_doi(p.text) for p in line.segments() if _OWN_DOI.match(p.text))
    return dois.pop() if len(dois) == 1 else None


class _Writer:
    def __init__(self, pages: Sequence[Page], body: float, joiner: LineJoiner) -> None:
        self._builder = DocumentBuilder()
        self._body = body
        self._joiner = joiner
        self._open: list[Line] = []
        sizes = {line.size for page in pages for line in page.lines if line.size > body * 1.12}
        self._heading_sizes = sorted(sizes, reverse=True)
        leadings = Counter(_leadings(pages, body)).most_common(1)
        self._leading = leadings[0][0] if leadings else 1.2

    def take(self, item: Line | Table) -> None:
        if isinstance(item, Line):
            if self._open and not self._continues(item):
                self._close()
            self._open.append(item)
            return
        self._close()
        self._builder.page = item[0][0].page
        for number, row in enumerate(item):
            worded = not any(re.fullmatch(r"[\d\W]+", cell.text) for cell in row)
            is_header = not number and (row[-1].bold or (worded and len(row) > 2))
            self._builder.add_row([cell.text for cell in row], header=is_header)

    def finish(self) -> DocumentBuilder:
        self._close()
        return self._builder

    def _continues(self, line: Line) -> bool:
        last = self._open[-1]
        ended = bool(_SENTENCE_END.search(last.text))
        runs_on = not ended and line.text[0].islower()
        if _BULLET.match(line.text) or (_NUMBER.match(line.text) and (ended or self._is_item())):
            return False
        if abs(line.size - last.size) > 0.6 or (line.bold != last.bold and not runs_on):
            return False
        drop = (last.baseline - line.baseline) / line.size
        if line.page != last.page or drop < -0.5:
            return runs_on or (not ended and len(self._open) > 1 and not self._stops_short(line))
        if drop > max(self._leading, 1.2) * 1.25:
            return False
        if runs_on or line.size in self._heading_sizes:
            return True
        indented = line.left - last.left > line.size * 0.8 and not self._is_item()
        return not (ended and indented) and not self._stops_short(line)

    def _is_item(self) -> bool:
        return bool(_BULLET.match(self._open[0].text) or _NUMBER.match(self._open[0].text))

    def _stops_short(self, following: Line) -> bool:
        """Whether the next word would have fitted on the last line."""
        last, word = self._open[-1], following.words[0]
        width = max(line.right - line.left for line in (*self._open[-3:], following))
        needed = min(word.right - word.left, last.size * 8) + last.size * 3
        return width - (last.right - last.left) > needed

    def _close(self) -> None:
        lines, self._open = self._open, []
        if not lines:
            return
        first, text = lines[0], self._joiner.join([line.text for line in lines])
        self._builder.page = first.page
        if bullet := _BULLET.match(text):
            self._builder.add("list_item", text[bullet.end() :], level=1)
        elif rank := self._rank(lines, text):
            self._builder.add("heading", text, level=rank)
        elif number := _NUMBER.match(text):
            self._builder.add("list_item", text[number.end() :], level=1)
        else:
            self._builder.add("paragraph", text)

    def _rank(self, lines: Sequence[Line], text: str) -> int:
        first = lines[0]
        if len(text) > 200 or text.endswith((".", ",", "。")) or not any(map(str.isalpha, text)):
            return 0
        if first.size in self._heading_sizes:
            return min(self._heading_sizes.index(first.size) + 1, 5)
        is_bold_line = first.bold and len(lines) == 1 and first.size >= self._body - 0.5
        return min(len(self._heading_sizes) + 1, 6) if is_bold_line else 0


def _leadings(pages: Sequence[Page], body: float) -> Iterator[float]:
    """Distances between lines within a sentence, in units of the body's size."""
    for page in pages:
        for above, below in pairwise(page.lines):
            drop = (above.baseline - below.baseline) / body
            if above.size == below.size == body and 0.8 < drop < 3 and below.text[0].islower():
                yield round(drop, 1)
