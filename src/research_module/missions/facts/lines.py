"""Cuts a page into lines: its headings, sentences, list items and table cells."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from research_module.contracts.document import Block, Document
from research_module.missions.facts.figures import PRICE_NAME, prices_in
from research_module.missions.facts.wording import normal
from research_module.text.sentences import sentence_spans

type Form = Literal["heading", "prose", "item", "column", "cell", "code"]

_BILLING = re.compile(r"(?i)^\W*(?:monthly|yearly|annual(?:ly)?|billed|per)\b")
_PRICE_WORDS = re.compile(
    r"(?i)\b(?:from|starting|starts|at|only|just|billed|paid|monthly|annually|yearly|usd|eur|plus"
    r"|tax|vat|or|now|free|forever)\b|[\W\d]"
)
_BETWEEN_OFFERS = re.compile(
    r"(?:[,;] (?:and |while )?| and | [·•|] )(?=(?:[Tt]he )?[A-Z])"
    r"|(?<=[a-z\d€]) (?=[A-Z]\w*(?: \w+)?(?::| [–—-]) [$€£\d])"
)
_MOST_NAME_WORDS = 5


@dataclass(frozen=True)
class Line:
    form: Form
    text: str
    start: int  # for a cell, of its row
    end: int
    block: int  # where its paragraph, item or row starts
    section: tuple[str, ...]  # a heading's does not include itself
    lead: str = ""  # the words that introduce its list or table
    label: str = ""
    column: str = ""
    opening: str = ""  # the few words that title its paragraph, as in "Refunds. We give none."

    @property
    def path(self) -> tuple[str, ...]:
        return (*self.section, self.text) if self.form == "heading" else self.section


def lines_of(document: Document) -> list[Line]:
    lines: list[Line] = []
    headings: list[Block] = []
    lead = ""
    for blocks in _passages(document):
        first = blocks[0]
        text = document.text[first.start : blocks[-1].end]
        is_heading = first.kind == "heading" and not is_bare_price(text)
        if is_heading:
            headings = [heading for heading in headings if heading.level < first.level]
        section = tuple(map(document.text_of, headings))
        whole = Line("prose", text, first.start, blocks[-1].end, first.start, section)
        if is_heading:
            lines.append(replace(whole, form="heading"))
            headings.append(first)
            lead = ""
        elif first.cell_starts:
            lines += _cells(document, blocks, replace(whole, lead=lead))
        elif first.kind == "code":
            lines.append(replace(whole, form="code"))
        elif first.kind == "list_item":
            lines += _sentences(replace(whole, form="item", lead=lead))
        else:
            lines += _sentences(replace(whole, lead=lead if first.level else ""))
            if first.kind == "term" or not first.level:
                lead = lines[-1].text if first.kind == "term" or text.endswith((":", "：")) else ""
    return lines


def is_bare_price(text: str) -> bool:
    """A price that does not say what it buys, as on a plan's card."""
    if len(text) > 80 or not (prices := prices_in(text)):
        return False
    for price in reversed(prices):
        text = f"{text[: price.start]} {text[price.end :]}"
    return not _PRICE_WORDS.sub("", text)


def is_name(text: str) -> bool:
    return 0 < len(text.split()) <= _MOST_NAME_WORDS and len(text) < 60


def _passages(document: Document) -> list[list[Block]]:
    """Blocks that are read together: a table, or a sentence that the layout broke."""
    passages: list[list[Block]] = []
    for block in document.blocks:
        if passages and _continues(document, passages[-1][-1], block):
            passages[-1].append(block)
        else:
            passages.append([block])
    return passages


def _continues(document: Document, last: Block, block: Block) -> bool:
    if last.cell_starts or block.cell_starts:
        return block.kind == "table_row" and len(last.cell_starts) == len(block.cell_starts)
    if block.kind != "paragraph" or last.kind != "paragraph":
        return False
    before, text = document.text_of(last), document.text_of(block)
    if before[-1] in "$€£" and text[0].isdigit():
        return True
    goes_on = text[0] == "/" or (text.split()[0].rstrip(".,").isalpha() and text[0].islower())
    return goes_on and (before[-1].isalnum() or before[-1] in ",€")


def _sentences(whole: Line) -> Iterator[Line]:
    flat = whole.text.replace("\n", " ")
    spans = sentence_spans(flat) or [(0, len(flat))]
    if len(spans) > 1 and not normal(flat[: spans[0][1]]).strip("0123456789 "):
        spans[:2] = [(0, spans[1][1])]  # a clause's number is no sentence
    opening = flat[: spans[0][1]]
    opening = opening.rstrip(".:") if len(spans) > 1 and len(opening.split()) <= 3 else ""
    opening = "" if normal(opening) in ("yes", "no") else opening
    for start, end in (offer for span in spans for offer in _offers(flat, *span)):
        text = " ".join(flat[start:end].split())
        yield replace(
            whole, text=text, start=whole.start + start, end=whole.start + end, opening=opening
        )


def _offers(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """Each part of "Basic is $5, and Pro is $9". Any other sentence stays whole."""
    joints = [j for j in _BETWEEN_OFFERS.finditer(text, start, end) if _ends_offer(text, start, j)]
    starts, ends = [start, *(j.end() for j in joints)], [*(j.start() for j in joints), end]
    parts = list(zip(starts, ends, strict=True))
    return parts if joints and all(prices_in(text[a:b]) for a, b in parts) else [(start, end)]


def _ends_offer(text: str, start: int, joint: re.Match[str]) -> bool:
    """The space in "$5 Team Plus: $9" that comes before the whole name."""
    last_word = text[start : joint.start()].rpartition(" ")[2]
    return joint[0] != " " or not last_word.istitle()


def _cells(document: Document, blocks: Sequence[Block], table: Line) -> Iterator[Line]:
    def at(block: Block, form: Form, text: str, label: str = "", column: str = "") -> Line:
        span = (block.start, block.end, block.start)
        return Line(form, text, *span, table.section, table.lead, label, column)

    header = [""] * len(blocks[0].cell_starts)
    if blocks[0].kind == "table_header":
        header = document.cells(blocks[0])
        yield from (at(blocks[0], "column", name) for name in header if name)
        blocks = blocks[1:]
    columns = [_without_price(name) for name in header]
    rows = [document.cells(block) for block in blocks]
    width = _label_width(rows)
    for block, row in zip(blocks, rows, strict=True):
        label = " ".join(filter(None, row[:width]))
        if not any(row[width:]):
            yield at(block, "item", label)
        for column, cell in zip(columns[width:], row[width:], strict=True):
            if cell:
                yield at(block, "cell", cell, *_plan_first(label, column))


def _without_price(name: str) -> str:
    prices = prices_in(name)
    return (name[: prices[0].start].strip(" (:–—-") if prices else "") or name


def _label_width(rows: Sequence[Sequence[str]]) -> int:
    """How many cells it takes to tell the rows apart. A price is never part of a name."""
    width = 1
    while rows and width < min(len(rows[0]) - 1, 3):
        repeats = max(Counter(tuple(row[:width]) for row in rows).values()) > 1
        if not repeats or any(prices_in(row[width]) for row in rows):
            break
        width += 1
    return width


def _plan_first(label: str, column: str) -> tuple[str, str]:
    """Where the plans are the columns, the row only says that the cell is their price."""
    is_price_row = is_name(label) and bool(PRICE_NAME.search(label) or _BILLING.match(label))
    names_plan = column and not PRICE_NAME.search(column) and not _BILLING.match(column)
    return (column, label) if is_price_row and names_plan else (label, column)
