"""Reads what a report cites: pages on the web, and files in or below its own folder."""

import asyncio
import os
from pathlib import Path

from research_module.audit.report import read_file
from research_module.audit.targets import is_web
from research_module.contracts.calls import Caller
from research_module.contracts.errors import LimitError, ServiceError, UnreadableError
from research_module.contracts.models import Lead
from research_module.contracts.sources import Source, SourceText, source_id
from research_module.gather.web.reader import WebReader
from research_module.sources.fetch.urls import bare_doi
from research_module.sources.library.names import storable
from research_module.sources.read.formats import read_document


class CitedReader:
    def __init__(self, report: Path, run_root: Path, web: WebReader | None) -> None:
        self._report = report
        self._run_root = run_root
        self._web = web

    async def read(self, caller: Caller, citation: str) -> SourceText | Source:
        """A Source is unread, with the reason."""
        if is_web(citation):
            return await self._page(caller, citation)
        if citation.startswith("[") and citation.endswith("]"):
            return _unread(citation, "the report gives no URL, DOI or file for this reference")
        try:
            return await asyncio.to_thread(self._file, citation)
        except UnreadableError as error:
            return _unread(citation, error.cause)

    async def _page(self, caller: Caller, url: str) -> SourceText | Source:
        if self._web is None:
            return _unread(url, "--offline forbids fetching it")
        try:
            page = await self._web.read(caller, Lead(url=url), supplied=True)
        except (LimitError, ServiceError) as error:
            caller.degrade(error)
            return _unread(url, error.cause)
        if isinstance(page, Source) and page.transient:
            caller.degrade(ServiceError("unavailable", f"{url} could not be read for now"))
        return page or _unread(url, "it is not a page that may be fetched")

    def _file(self, citation: str) -> SourceText:
        folder = Path(os.path.realpath(self._report.parent))
        if "\0" in citation:
            raise UnreadableError("there is no such file")
        path = Path(os.path.realpath(folder / citation))
        if not path.is_relative_to(folder):
            raise UnreadableError("it lies outside the report's folder")
        if any(part.startswith(".") for part in path.relative_to(folder).parts):
            raise UnreadableError("it is a hidden file, which may hold keys")
        if path == Path(os.path.realpath(self._report)):
            raise UnreadableError("a report cannot be its own source")
        name = storable(path.relative_to(folder).as_posix())
        url = storable(Path(os.path.relpath(path, self._run_root.resolve())).as_posix())
        document = read_document(read_file(path), name)
        return SourceText.of(document, url=url, origin="file", name=name, supplied=True)


def _unread(citation: str, cause: str) -> Source:
    return Source(
        id=source_id(citation, ""),
        url=citation,
        name=citation,
        title=citation,
        origin="web" if is_web(citation) else "file",
        access="unread",
        doi=bare_doi(citation),
        access_note=f"{cause.rstrip('.')}.",
    )
