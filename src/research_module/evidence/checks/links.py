"""A URL, DOI or email address must be the source's own, or stand in its text."""

from collections.abc import Iterator, Sequence

from research_module.evidence.checks.objection import Objection
from research_module.evidence.passages import SourceReader
from research_module.evidence.reading.sentence import LINK


def check_links(text: str, readers: Sequence[SourceReader]) -> Iterator[Objection]:
    for link in LINK.findall(text):
        if not any(bare_link(link) in _links_of(reader) for reader in readers):
            yield Objection("unsupported", f"The address {link} is not in the source.")


def bare_link(link: str) -> str:
    return link.casefold().rpartition("://")[2].removeprefix("www.").rstrip("/")


def _links_of(reader: SourceReader) -> set[str]:
    own = [reader.source.url, reader.source.doi or ""]
    return set(map(bare_link, [*own, *LINK.findall(reader.document.text)]))
