"""What a citation can point to: a URL, a DOI or a file."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from research_module.sources.fetch.urls import bare_doi, canonical_url, doi_path
from research_module.text.sentences import UNSPACED

_BODY = rf"(?:[^\s<>\"“”()\[\]，。；（）{UNSPACED}]|\([^\s()]*\))+(?<![.,;:!?'’])"
_WRITTEN = re.compile(
    rf"https?://{_BODY}|\bwww\.{_BODY}|(?:\bdoi: ?)?\b10\.[0-9]{{4,9}}/{_BODY}", re.IGNORECASE
)
FILE_NAME = re.compile(
    r"(?<![\w./-])[\w./-]+\.(?:md|markdown|txt|pdf|html?|docx|pptx|xlsx|csv|json|rst|xml)\b"
)


def written_targets(text: str) -> Iterator[tuple[int, int, str]]:
    """Start, end and target of each bare URL and DOI."""
    for found in _WRITTEN.finditer(text):
        if target := target_of(found[0]):
            yield found.start(), found.end(), target


def target_of(link: str) -> str | None:
    """None for a link within the report, or to something that cannot be a source."""
    link = link.strip()
    if doi := bare_doi(re.sub(r"(?i)^doi: ?", "", link)):
        return f"https://doi.org/{doi_path(doi)}"
    if link.lower().startswith("www."):
        link = f"https://{link}"
    if is_web(link):
        return canonical_url(link)
    if re.match(r"(?i)mailto:|tel:", link):
        return None
    return unquote(re.split("[#?]", link)[0]) or None


def is_web(target: str) -> bool:
    return target.lower().startswith(("http://", "https://"))
