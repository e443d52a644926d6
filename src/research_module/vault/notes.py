"""A note, as read from its file."""

import hashlib
import json
import re
from dataclasses import dataclass
from datetime import date

from research_module.vault import front_matter, markup
from research_module.vault.front_matter import BrokenFrontMatter, Fields
from research_module.vault.views import STATUSES

LAYOUT_OPENING = "<!-- layout "
# What a run vouches for. The status, the tags and any other field belong to the reader.
_SEALED = (
    *("title", "type", "origin", "url", "name", "access", "access_note", "fetched", "published"),
    *("doi", "authors", "named", "source_type", "run", "date", "cites", "found_retracted"),
)
_TITLE = re.compile(r"^# +(.+)", re.MULTILINE)


@dataclass(frozen=True)
class Note:
    fields: Fields
    body: str
    fault: str = ""

    def one(self, name: str) -> str:
        return next(iter(self.many(name)), "")

    def many(self, name: str) -> list[str]:
        return self.fields.get(name, [])

    def flag(self, name: str) -> bool:
        return self.one(name).lower() in ("true", "yes")

    def day(self, name: str) -> date | None:
        try:
            return date.fromisoformat(self.one(name)[:10])
        except ValueError:
            return None

    @property
    def kind(self) -> str:
        """Only a run writes sources and reports, whatever `type` a person's note gives."""
        kind = self.one("type")
        return kind if kind in ("source", "report") and self.one("checksum") else "note"

    @property
    def status(self) -> str:
        status = self.one("status").lower()
        return status if status in STATUSES else "draft"

    @property
    def title(self) -> str:
        if title := self.one("title"):
            return " ".join(title.split())
        heading = _TITLE.search(markup.without_code(self.body))
        return markup.plain_text(heading[1]) if heading else ""

    @property
    def tags(self) -> list[str]:
        tags = (tag.strip(" #") for value in self.many("tags") for tag in value.split(","))
        return list(dict.fromkeys(filter(None, tags)))

    @property
    def visible_body(self) -> str:
        if self.kind != "source" or LAYOUT_OPENING not in self.body:
            return self.body.strip()
        text, _, layout = self.body.rpartition(LAYOUT_OPENING)
        return (text + layout.partition("-->")[2].lstrip()).strip()

    @property
    def checksum(self) -> str:
        content = json.dumps([[self.many(name) for name in _SEALED], self.body.strip()])
        return hashlib.sha256(content.encode()).hexdigest()[:32]

    @property
    def intact(self) -> bool:
        """A run wrote it, and nobody has changed what the run wrote."""
        return self.kind != "note" and self.one("checksum") == self.checksum


def parse_note(text: str) -> Note:
    """Never fails: with broken front matter, all of the file is the body."""
    try:
        fields = front_matter.read_fields(text)
    except BrokenFrontMatter as error:
        return Note({}, text, f"its front matter is broken ({error}), so only its text is indexed")
    return Note(fields, front_matter.split(text)[1])
