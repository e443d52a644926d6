"""Which sources speak with one voice: one owner, one work, or one text reprinted."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, cast

from research_module.contracts.sources import SourceText
from research_module.sources.fetch.urls import host_of
from research_module.text.terms import words

_SHINGLE = 6  # words
_OPENING = 20_000  # characters; a reprint shows itself at the top
_REPRINT_SHARE = 0.5  # of the shorter text
_LONG_BORROWING = 60  # shingles
# These hosts carry the work of many unrelated authors, told apart by the start of the path.
_PLATFORMS = {"github.com": 1, "gitlab.com": 1, "medium.com": 1, "arxiv.org": 2}


class Voices:
    def __init__(self, texts: Mapping[str, SourceText]) -> None:
        self._joined_to: dict[str, str] = {}
        self.reprinted: set[str] = set()  # most of their text is also in another source
        ordered = [texts[source_id] for source_id in sorted(texts)]
        for text in ordered:
            for identity in _identities(text):
                self._join(text.source.id, identity)
        for one, other, shared, shorter in _shared_text(ordered):
            if shared >= shorter * _REPRINT_SHARE:
                self.reprinted |= {one, other}
            if shared >= min(shorter * _REPRINT_SHARE, _LONG_BORROWING):
                self._join(one, other)

    def of(self, source_id: str) -> str:
        """The same name for all sources that count as one."""
        while source_id in self._joined_to:
            source_id = self._joined_to[source_id]
        return source_id

    def _join(self, one: str, other: str) -> None:
        first, second = sorted((self.of(one), self.of(other)))
        if first != second:
            self._joined_to[second] = first


def _identities(text: SourceText) -> Iterator[str]:
    source = text.source
    yield f"text {source.sha256}"
    if text.document.canonical_url:
        yield f"page {text.document.canonical_url}"
    if source.doi:
        yield f"doi {source.doi.lower()}"  # a journal does not own its authors' findings
        return
    for url in (source.url, text.document.canonical_url or ""):
        if owner := _owner(url):
            yield f"owner {owner}"


def _owner(url: str) -> str:
    host = host_of(url)
    if not host or not host[-1].isalpha():
        return host
    domain: str = _suffixes().privatesuffix(host) or host
    return "/".join([domain, *url.split("/")[3 : 3 + _PLATFORMS.get(domain, 0)]])


@cache
def _suffixes() -> Any:
    import publicsuffixlist  # pyright: ignore[reportMissingTypeStubs]

    return cast(Any, publicsuffixlist).PublicSuffixList()


def _shared_text(texts: list[SourceText]) -> Iterator[tuple[str, str, int, int]]:
    """Each text is compared with the first holder of each shingle, so the work stays linear."""
    first_holder: dict[int, str] = {}
    sizes: dict[str, int] = {}
    for text in texts:
        own = text.source.id
        found = words(text.document.text[:_OPENING])
        shingles = set(map(hash, zip(*(found[at:] for at in range(_SHINGLE)), strict=False)))
        sizes[own] = len(shingles)
        holders = Counter(first_holder.setdefault(shingle, own) for shingle in shingles)
        for other, shared in sorted(holders.items()):
            if other != own:
                yield own, other, shared, min(sizes[own], sizes[other])
