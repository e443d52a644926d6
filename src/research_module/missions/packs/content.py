"""What a pack has read, before it becomes a snapshot."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

from research_module.contracts.document import BLOCK_SEPARATOR, Document
from research_module.missions.packs.snapshot import Item, ItemKind
from research_module.sources.fetch.urls import resolve_link
from research_module.sources.read.builder import About, DocumentBuilder
from research_module.sources.read.cleaning import one_line
from research_module.sources.read.html.tree import parse_html
from research_module.sources.read.html.walk import write_blocks

_MOST_TEXT = 4000


@dataclass(frozen=True)
class Content:
    pack: str
    document: Document
    items: list[Item] | None = None
    rolling: bool = False
    banners: list[int] = field(default_factory=list[int])


@dataclass(frozen=True)
class Entry:
    key: str
    title: str
    url: str | None = None
    published: date | None = None
    fields: Mapping[str, str | None] = field(default_factory=dict[str, str | None])


def listing(pack: str, kind: ItemKind, entries: Iterable[Entry], *, rolling: bool) -> Content:
    """Writes each entry out as text, so that what is quoted from it is in the stored copy."""
    builder = DocumentBuilder()
    items: dict[str, Item] = {}
    start = 0
    for entry in entries:
        key = entry.key.encode("utf-8", "replace").decode()  # JSON may escape half a character
        if key in items:
            continue
        title = one_line(entry.title) or one_line(entry.key) or "Untitled"
        # An export's empty cell is kept, since filling it is a change.
        cleaned = {name: one_line((text or "")[:_MOST_TEXT]) for name, text in entry.fields.items()}
        fields = {name: text for name, text in cleaned.items() if text or kind == "row"}
        lines = [title, *_lines(fields, title, None if kind == "row" else entry.published)]
        for at, line in enumerate(lines):
            builder.add("paragraph" if at else "heading", line)
        end = start + len(BLOCK_SEPARATOR.join(lines))
        items[key] = Item(
            key=key,
            kind=kind,
            title=title,
            start=start,
            end=end,
            url=resolve_link(entry.url or "") or "",
            published=entry.published,
            fields=fields,
        )
        start = end + len(BLOCK_SEPARATOR)
    return Content(
        pack, builder.build(About(), titled_by_heading=False), [*items.values()], rolling
    )


def day_of(stamp: str | None) -> date | None:
    """The day of an ISO date or time."""
    try:
        return date.fromisoformat((stamp or "")[:10]) if re.match(r"\d{4}-", stamp or "") else None
    except ValueError:
        return None


def text_of_html(markup: str | None) -> str:
    builder = DocumentBuilder()
    write_blocks(parse_html(markup or ""), builder)
    return builder.build().text


def _lines(fields: Mapping[str, str], title: str, published: date | None) -> Sequence[str]:
    shown = {name: text for name, text in fields.items() if text and text != title}
    body = shown.pop("text", "")
    details = [f"{name.replace('_', ' ')}: {text}" for name, text in shown.items()]
    dated = [published.isoformat()] if published else []
    return list(filter(None, [one_line("; ".join([*dated, *details])), body]))
