"""The YAML or TOML block that may open a Markdown file."""

import re

from research_module.contracts.errors import UnreadableError
from research_module.sources.read.builder import About
from research_module.sources.read.metadata import parse_date, parse_doi

_BLOCK = re.compile(r"\s*(---|\+\+\+)[ \t]*\n(.*?)\n(?:\1|\.\.\.)[ \t]*(?:\n|$)", re.DOTALL)
# Line by line, because front matter is often not valid YAML, as in `title: Go: a tour`.
_FIELD = re.compile(r"^([\w-]+)[ \t]*[:=](.*(?:\n[ \t-].*)*)", re.MULTILINE)


def split_front_matter(text: str) -> tuple[About, str]:
    block = _BLOCK.match(text)
    if not block or not _FIELD.match(re.sub(r"(?m)^#.*", "", block[2]).lstrip()):
        return About(), text
    fields = {name.lower(): value.strip() for name, value in _FIELD.findall(block[2])}

    if _unquoted(fields.get("written_by", "")) == "research":
        raise UnreadableError("it is a vault's note of a report, and a report is no evidence")

    def first(*names: str) -> str:
        return next((fields[name] for name in names if fields.get(name)), "")

    about = About(
        title=_unquoted(first("title")),
        published=parse_date(_unquoted(first("date", "published", "pubdate"))),
        doi=parse_doi(_unquoted(first("doi"))),
        canonical_url=_unquoted(first("canonical_url", "canonical")) or None,
        authors=_items(first("authors", "author")),
    )
    return about, text[block.end() :]


def _unquoted(value: str) -> str:
    value = re.sub(r"^[>|][-+]?\s", "", value.strip())
    return value[1:-1] if value[:1] in ("'", '"') and value[0] == value[-1] else value


def _items(value: str) -> list[str]:
    if value.startswith("["):
        return [_unquoted(item) for item in value.strip("[]").split(",")]
    items = re.findall(r"(?m)^[ \t]*(?:- +(?:name:)?|name:)(.+)", value) or [value]
    return [_unquoted(item) for item in items]
