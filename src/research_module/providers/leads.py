"""Collects the pages that a vendor's answer cites or consulted."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import date, datetime

from research_module.contracts.models import Lead
from research_module.sources.fetch.urls import resolve_link
from research_module.text.sentences import sentence_spans

_LINK = re.compile(r"\(?\[[^\]\n]*\]\((?:[^()\s]|\([^()\s]*\))+\)\)?")
_NUMBERS = r"\[(?:web:|cite: ?)?\d+(?:, ?(?:web:)?\d+)*\]"
_MARKERS = re.compile(rf"(?: ?{_NUMBERS}(?!\())+")
_OMISSION = re.compile(r"^\s*\.\.\.|\.\.\.\s*$|\n\.\.\.\n| · ")


class Leads:
    def __init__(self) -> None:
        self._by_url: dict[str, Lead] = {}
        self._cited: dict[str, None] = {}

    def add(
        self,
        url: str,
        title: str = "",
        *,
        excerpt: str = "",
        published: str = "",
        statement: str | None = None,
    ) -> None:
        """With a statement, even an empty one, the page counts as cited."""
        if (address := resolve_link(url)) is None:
            return
        known = self._by_url.get(address) or Lead(url=address)
        self._by_url[address] = Lead(
            url=address,
            title=known.title or " ".join(title.split()),
            excerpts=_distinct([*known.excerpts, *_OMISSION.split(excerpt)]),
            statements=_distinct([*known.statements, statement or ""]),
            published=known.published or _date(published),
        )
        if statement is not None:
            self._cited[address] = None

    def add_marked(self, text: str, urls: Mapping[int, str]) -> None:
        """Cites the pages that markers such as `[2]` in the text refer to."""
        for number, statement in _marked_statements(text):
            self.add(urls.get(number, ""), statement=statement)

    def in_order(self) -> list[Lead]:
        return [self._by_url[url] for url in dict.fromkeys([*self._cited, *self._by_url])]


def statement_before(text: str, position: int) -> str:
    """The sentence that a citation at `position` follows or is part of."""
    line = text[:position].rstrip().rpartition("\n")[2]
    line = _MARKERS.sub("", _LINK.sub("", line)).strip(" \t-*#(")
    spans = sentence_spans(line)
    return line[spans[-1][0] :] if spans else ""


def _marked_statements(text: str) -> Iterator[tuple[int, str]]:
    for markers in _MARKERS.finditer(text):
        statement = statement_before(text, markers.start())
        for number in re.findall(r"\d{1,9}", markers[0]):
            yield int(number), statement


def _distinct(texts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, texts))))


def _date(text: str) -> date | None:
    with suppress(ValueError):
        return date.fromisoformat(text[:10])
    with suppress(ValueError):
        return datetime.strptime(text, "%B %d, %Y").date()
    return None
