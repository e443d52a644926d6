"""Where text came from, and how it was read."""

from dataclasses import dataclass
from datetime import date
from typing import Literal, Self

from pydantic import model_validator

from research_module.contracts.base import Artifact, Record, content_id, sha256_of
from research_module.contracts.document import Document

type Access = Literal["full", "excerpt", "substitute", "unread"]
type Origin = Literal["file", "web"]
type Retraction = Literal["clear", "retracted", "not_checked"]


class Source(Record):
    id: str
    url: str  # for a file, its path relative to the run
    name: str  # what a person calls it: `docs/limits.md`, or the URL
    title: str
    origin: Origin
    access: Access
    text_path: str | None = None
    sha256: str | None = None
    published: date | None = None
    fetched: date | None = None
    doi: str | None = None
    authors: list[str] = []
    supplied: bool = False  # the user named it, or the folder or site it is in
    found_by: list[str] = []
    access_note: str = ""  # why it is unread or an excerpt, or which version a substitute is
    transient: bool = False  # the page failed in a way that may pass, unlike a dead link
    exists: bool = True  # False when no site had a page at its address, which may be invented
    retraction: Retraction | None = None  # None when there is no DOI to look up

    @model_validator(mode="after")
    def _read_sources_have_text(self) -> Self:
        if (self.access == "unread") != (self.text_path is None or self.sha256 is None):
            raise ValueError("a source has stored text exactly when it was read")
        return self


def source_id(name: str, text_sha256: str) -> str:
    return content_id("s", name, text_sha256)


def unread_part(scanned_pages: list[int]) -> str:
    match scanned_pages:
        case []:
            return ""
        case [page]:
            return f"but for page {page}, a picture with no text layer"
        case _:
            count, first = len(scanned_pages), scanned_pages[0]
            return f"but for {count} pages from page {first} on, pictures with no text layer"


@dataclass(frozen=True)
class SourceText:
    """A source that was read, with its text at hand."""

    source: Source
    document: Document

    @classmethod
    def of(
        cls,
        document: Document,
        *,
        url: str,
        origin: Origin,
        name: str | None = None,
        access: Access = "full",
        supplied: bool = False,
        fetched: date | None = None,
        access_note: str = "",
    ) -> Self:
        digest = sha256_of(document.text)
        identifier = source_id(name or url, digest)
        source = Source(
            id=identifier,
            url=url,
            name=name or url,
            title=document.title or name or url,
            origin=origin,
            access=access,
            text_path=f"sources/{identifier}.txt",
            sha256=digest,
            published=document.published,
            fetched=fetched,
            doi=document.doi,
            authors=document.authors,
            supplied=supplied,
            access_note=access_note or unread_part(document.scanned_pages),
        )
        return cls(source, document)


class SourceRegistry(Artifact):
    artifact_kind = "source_registry"

    sources: list[Source]

    @model_validator(mode="after")
    def _ids_are_unique(self) -> Self:
        if len({source.id for source in self.sources}) != len(self.sources):
            raise ValueError("two sources share an id")
        return self
