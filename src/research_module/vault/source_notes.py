"""A source as a note that people can read, and back into exactly the source it was."""

import json
import re
from collections.abc import Iterator
from datetime import date
from typing import Any

from research_module.contracts.base import sha256_of
from research_module.contracts.document import BLOCK_SEPARATOR, Block, Document, Link
from research_module.contracts.sources import Source, SourceText
from research_module.vault import markup
from research_module.vault.front_matter import Value
from research_module.vault.notes import LAYOUT_OPENING, Note
from research_module.vault.writing import Draft

_FOUND_BY = "vault"
_ROWS = ("table_header", "table_row")
_TABLE_RULE = re.compile(r"(?:\|---)+\|")


def note_name(source: Source) -> str:
    return markup.file_name(source.title, source.id)


def source_draft(text: SourceText, *, run_id: str, primary: bool) -> Draft:
    source = text.source
    on_the_web = source.origin == "web"
    read_as = "primary" if primary else "secondary"
    fields: dict[str, Value] = {
        "title": source.title,
        "type": "source",
        "origin": source.origin,
        "url": source.url if on_the_web else None,
        "name": source.name if source.name != source.url or not on_the_web else None,
        "source_type": "excerpt" if source.access == "excerpt" else read_as,
        "access": source.access,
        "access_note": source.access_note if source.access != "full" else None,
        "authors": source.authors,
        "published": source.published,
        "fetched": source.fetched,
        "doi": source.doi,
        "retracted": source.retraction == "retracted",
        "named": on_the_web and source.supplied,
        "run": run_id,
    }

    def kept_from(note: Note) -> dict[str, Value]:
        days: list[date] = [day for day in (note.day("fetched"), source.fetched) if day]
        return {
            "run": note.one("run"),
            "access_note": note.one("access_note"),
            "fetched": max(days, default=None),
            "retracted": note.flag("retracted") or fields["retracted"],
            # A page that a search found is public, whoever names it later.
            "named": note.flag("named") and set(source.found_by) <= {_FOUND_BY},
        }

    body = f"{_markdown(text.document)}\n\n{LAYOUT_OPENING}{_layout(text.document)} -->"
    return Draft(f"sources/{note_name(source)}", fields, body, "draft", kept_from)


def page_of(note: Note) -> SourceText | None:
    """The web page that a note holds, or None unless it is exactly what was read."""
    access = note.one("access")
    if not note.intact or note.one("origin") != "web" or access not in ("full", "substitute"):
        return None
    try:
        document = _document(note.body)
    except (ValueError, LookupError, TypeError, StopIteration):
        return None
    source = SourceText.of(
        document,
        url=note.one("url"),
        name=note.one("name"),
        origin="web",
        access=access,
        fetched=note.day("fetched"),
        access_note=note.one("access_note"),
    ).source
    learnt = {
        "title": note.one("title"),
        "published": note.day("published"),
        "doi": note.one("doi") or None,
        "found_by": [_FOUND_BY],
    }
    return SourceText(source.model_copy(update=learnt), document)


def _markdown(document: Document) -> str:
    lines: list[str] = []
    in_table = False
    for block in document.blocks:
        goes_on = in_table and block.kind == "table_row"
        lines += [_written(document, block)] if goes_on else ["", _written(document, block)]
        in_table = block.kind in _ROWS
        if in_table and not goes_on:
            lines.append("|---" * len(block.cell_starts) + "|")
    return "\n".join(lines[1:])


def _written(document: Document, block: Block) -> str:
    text = document.text_of(block)
    if block.kind == "code":
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
        return f"{fence}\n{text}\n{fence}"
    cells = document.cells(block) if block.kind in _ROWS else [text]
    before, after = _marks(block)
    return before + " | ".join(map(markup.escape, cells)) + after


def _marks(block: Block) -> tuple[str, str]:
    if block.kind == "heading":
        return "#" * min(block.level, 6) + " ", ""
    if block.kind in _ROWS:
        return "| ", " |"
    if block.kind == "list_item":
        return "  - " if block.level > 1 else "- ", ""
    return {"quote": ("> ", ""), "term": ("**", "**")}.get(block.kind, ("", ""))


def _layout(document: Document) -> str:
    """What Markdown cannot say, in a comment that no source's text can close."""
    about = document.model_dump(mode="json", exclude={"text", "blocks", "links"})
    layout = {
        "sha256": sha256_of(document.text),
        "about": about,
        "blocks": [list(block.model_dump().values()) for block in document.blocks],
        "links": [list(link.model_dump().values()) for link in document.links],
    }
    text = json.dumps(layout, separators=(",", ":"))
    return text.replace("<", "\\u003c").replace(">", "\\u003e").replace("--", "-\\u002d")


def _document(body: str) -> Document:
    markdown, _, comment = body.rpartition(LAYOUT_OPENING)
    layout: dict[str, Any] = json.loads(comment.partition("-->")[0])
    fields = {
        "blocks": [dict(zip(Block.model_fields, row, strict=True)) for row in layout["blocks"]],
        "links": [dict(zip(Link.model_fields, row, strict=True)) for row in layout["links"]],
    }
    document = Document.model_validate_json(json.dumps({**layout["about"], **fields, "text": ""}))
    lines = iter(markdown.split("\n"))
    text = BLOCK_SEPARATOR.join([_read(block, lines) for block in document.blocks])
    if sha256_of(text) != layout["sha256"]:
        raise ValueError("the text is not the one that was read")
    return document.model_copy(update={"text": text})


def _read(block: Block, lines: Iterator[str]) -> str:
    line = next(line for line in lines if line and not _TABLE_RULE.fullmatch(line))
    if block.kind == "code":
        return "\n".join(iter(lines.__next__, line))
    before, after = _marks(block)
    return markup.unescape(line.removeprefix(before).removesuffix(after))
