"""Searching, fetching and scholarly look-ups."""

from dataclasses import dataclass
from datetime import date
from typing import Protocol

from research_module.contracts.base import Record
from research_module.contracts.calls import Call, Caller
from research_module.contracts.models import Lead
from research_module.contracts.sources import Retraction


class SearchRequest(Record):
    query: str
    limit: int = 8
    language: str = "en"
    allow_domains: list[str] = []
    deny_domains: list[str] = []
    since: date | None = None


class Search(Protocol):
    @property
    def name(self) -> str: ...

    def search(self, request: SearchRequest) -> Call[list[Lead]]:
        """An empty list means that nothing was found. A failed search is a ServiceError."""
        ...


class FetchRequest(Record):
    url: str
    etag: str | None = None
    last_modified: str | None = None
    follow_redirects: bool = True  # if not, a redirect comes back as its status and its target


@dataclass(frozen=True)
class Fetched:
    url: str  # after redirects
    status: int  # 200 or 304; an error status is a ServiceError
    content_type: str
    body: bytes
    etag: str | None = None
    last_modified: str | None = None
    next_url: str | None = None  # from a Link header


class Fetcher(Protocol):
    def fetch(self, request: FetchRequest) -> Call[Fetched]: ...


class OpenCopy(Record):
    url: str
    version: str  # published, accepted or submitted
    found_through: str


class Scholar(Protocol):
    async def retraction(self, caller: Caller, doi: str, label: str = "") -> Retraction:
        """`not_checked` when the look-ups failed. `label` tells deliberate repeats apart."""
        ...

    async def open_copies(self, caller: Caller, doi: str) -> list[OpenCopy]: ...
