"""Reads a local file, or every document in a folder as one copy."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from research_module.contracts.base import sha256_of
from research_module.contracts.document import BLOCK_SEPARATOR, Block, Document
from research_module.contracts.errors import UnreadableError
from research_module.contracts.web import Fetched
from research_module.missions.packs import exports
from research_module.missions.packs.content import Content
from research_module.missions.packs.pages import pack_of, read_body, read_page
from research_module.missions.packs.snapshot import Unchanged, Validators
from research_module.missions.packs.watch import Watch
from research_module.sources.library.extract import cause_of, read_bytes
from research_module.sources.library.walk import find_files
from research_module.sources.read.cleaning import one_line
from research_module.sources.read.sniff import NotADocumentError


def read_path(
    path: Path, watch: Watch, previous: Validators | None
) -> tuple[Content, Validators] | Unchanged:
    """Blocking."""
    try:
        is_folder = path.is_dir()
        files = _files_in(path) if is_folder else [_loaded(path, path.name)]
    except OSError as error:
        raise UnreadableError(f"The file cannot be read: {cause_of(error)}") from error
    digest = sha256_of("\n".join(f"{file.url} {sha256_of(file.body)}" for file in files))
    if previous and previous.body_sha256 == digest:
        return Unchanged(validators=previous)
    if is_folder:
        content = _read_folder(files, watch)
    else:
        content = read_body(files[0], pack_of(files[0], watch, previous), watch)
    pack = "file" if content.pack == "page" else content.pack
    return replace(content, pack=pack), Validators(body_sha256=digest)


def _loaded(path: Path, name: str) -> Fetched:
    return Fetched(url=name, status=200, content_type="", body=read_bytes(path))


def _files_in(folder: Path) -> list[Fetched]:
    findings = find_files([folder], excluded=[])
    for failed in findings.unreadable:
        raise UnreadableError(f"{failed.name} cannot be read: {failed.cause}")
    if not findings.files:
        raise UnreadableError("The folder holds no documents")
    return [_loaded(Path(f.path), f.name.partition("/")[2] or f.name) for f in findings.files]


def _read_folder(files: Sequence[Fetched], watch: Watch) -> Content:
    tables = [(file.url, file.body) for file in files if exports.is_export(file.url)]
    if watch.pack == "export" or len(tables) == len(files):
        return exports.read_exports(tables, watch)
    parts: list[tuple[str, Content]] = []
    for file in files:
        try:
            parts.append((one_line(file.url), read_page(file, watch)))
        except NotADocumentError:
            continue
        except UnreadableError as error:
            # Leaving the file out would report all that it says as removed.
            raise UnreadableError(f"{file.url}: {error.cause}", error.next_step) from error
    return _joined(parts)


def _joined(parts: Sequence[tuple[str, Content]]) -> Content:
    """Each file stands under a heading that is its name."""
    texts: list[str] = []
    blocks: list[Block] = []
    banners: list[int] = []
    at = 0
    for name, part in parts:
        blocks.append(Block(kind="heading", start=at, end=at + len(name), level=1))
        at += len(name) + len(BLOCK_SEPARATOR)
        for block in part.document.blocks:
            level = block.level + (block.kind == "heading")
            moved = {"start": block.start + at, "end": block.end + at, "level": level}
            blocks.append(block.model_copy(update=moved))
        banners += [start + at for start in part.banners]
        texts += [name, part.document.text]
        at += len(part.document.text) + len(BLOCK_SEPARATOR)
    document = Document(title="", text=BLOCK_SEPARATOR.join(texts), blocks=blocks)
    return Content("page", document, banners=banners)
