"""Decides a file's format from its bytes first, and its name and media type second."""

import re
from pathlib import PurePosixPath
from typing import Literal
from urllib.parse import urlsplit

from research_module.contracts.errors import UnreadableError

type TextFormat = Literal["html", "markdown", "rst", "text", "csv", "json", "feed", "jats", "xml"]

_SUFFIXES: dict[str, TextFormat] = {
    **dict.fromkeys((".html", ".htm", ".xhtml", ".shtml"), "html"),
    **dict.fromkeys((".md", ".markdown", ".mdx", ".mdown", ".qmd", ".rmd"), "markdown"),
    **dict.fromkeys((".rst", ".rest", ".rst.txt"), "rst"),
    **dict.fromkeys((".csv", ".tsv", ".tab"), "csv"),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), "json"),
    **dict.fromkeys((".rss", ".atom"), "feed"),
}
_MEDIA_TYPES: dict[str, TextFormat] = {
    **dict.fromkeys(("text/html", "application/xhtml+xml"), "html"),
    **dict.fromkeys(("text/markdown", "text/x-markdown"), "markdown"),
    **dict.fromkeys(("text/csv", "text/tab-separated-values"), "csv"),
    **dict.fromkeys(("application/json", "application/x-ndjson"), "json"),
    "text/x-rst": "rst",
}
_FIRST_TAG = re.compile(
    r"(?:\s|<\?.*?\?>|<!--.*?-->|<!doctype(?!\s+html)[^>\[]*(?:\[.*?\]\s*)?>)*+"
    r"<(!doctype\s+html|[\w:-]+)(?=[\s/>])",
    re.IGNORECASE | re.DOTALL,
)
_HTML_FRAGMENTS = frozenset({"head", "body", "meta", "title", "div", "p", "h1", "table", "main"})
_OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_PACKED_SUFFIXES = (".pdf", ".docx", ".pptx", ".xlsx")
SAVE_AS = "Save it as PDF, DOCX, PPTX, XLSX or text."


class NotADocumentError(UnreadableError):
    """An image, an archive, a program: nobody expects it to be read with its folder."""

    def __init__(self) -> None:
        super().__init__("unsupported format: it is not a text document", SAVE_AS)


def suffix_of(name: str) -> str:
    path = (urlsplit(name).path if re.match(r"https?://", name) else name).lower()
    return ".rst.txt" if path.endswith(".rst.txt") else PurePosixPath(path).suffix


def is_pdf(data: bytes, name: str) -> bool:
    return data[:1024].lstrip().startswith(b"%PDF-") or (
        suffix_of(name) == ".pdf" and b"%PDF-" in data[:1024]
    )


def is_zip(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def binary_refusal(data: bytes, name: str) -> UnreadableError:
    if data.startswith(_OLE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            return password_protected()
        return UnreadableError("unsupported format: it is a legacy binary Office file", SAVE_AS)
    if suffix_of(name) in (*_PACKED_SUFFIXES, *_SUFFIXES, ".txt"):
        return damaged(f"its content is not what {suffix_of(name)} stands for")
    return NotADocumentError()


def password_protected() -> UnreadableError:
    return UnreadableError("it is password-protected", "Save a copy without the password.")


def damaged(detail: str) -> UnreadableError:
    return UnreadableError(f"it is damaged: {detail}", "Export or download it again.")


def text_format(text: str, name: str, content_type: str) -> TextFormat:
    suffix = suffix_of(name)
    claimed = _MEDIA_TYPES.get(content_type.split(";")[0].strip().lower()) or _SUFFIXES.get(suffix)
    if text.startswith("{\\rtf"):
        raise UnreadableError("unsupported format: it is Rich Text (RTF)", SAVE_AS)
    if evident := _markup_format(text[:20_000], claimed, suffix):
        return evident
    if suffix in _PACKED_SUFFIXES and not content_type:
        raise damaged(f"its content is not what {suffix} stands for")
    if claimed:
        return claimed
    if re.match(r'\s*(?:\[\s*)?\{\s*"', text):
        return "json"
    return "markdown" if _looks_like_markdown(text[:20_000]) else "text"


def _markup_format(head: str, claimed: TextFormat | None, suffix: str) -> TextFormat | None:
    found = _FIRST_TAG.match(head)
    if not found:
        return None
    tag = found[1].lower().rpartition(":")[2]
    if tag == "html" or tag.startswith("!doctype"):
        return "html"
    if tag in ("rss", "feed") or (tag == "rdf" and "purl.org/rss" in head):
        return "feed"
    if tag in ("article", "pmc-articleset") and re.search(r"<front[\s>]", head):
        return "jats"
    if claimed in ("html", "markdown", "rst"):
        return claimed
    if suffix == ".xml" or head.lstrip().startswith("<?xml"):
        return "xml"
    return "html" if tag in _HTML_FRAGMENTS else None


def _looks_like_markdown(head: str) -> bool:
    headed = re.search(r"(?m)(?:\A|\n\n)#{1,3} \S.*\n\n", head)
    return bool(headed and re.search(r"(?m)^(?:## |```|\|.*\|$)|\]\(", head))
