"""Dates and DOIs, however a document spells them."""

import re
from contextlib import suppress
from datetime import date, datetime
from urllib.parse import unquote

_DOI = re.compile(r"\b10\.\d{4,9}/[^\s\"?#]+")
_YEAR_FIRST = re.compile(r"(?:D:)?(\d{4})[-/.]?(\d\d?)[-/.]?(\d\d?)")
_SPELLED = ("%B %d %Y", "%b %d %Y", "%d %B %Y", "%d %b %Y", "%Y %b %d", "%Y-%m", "%Y/%m", "%Y")


def parse_date(written: str | None) -> date | None:
    """None for anything ambiguous, such as 01/02/2024."""
    text = " ".join(re.sub(r"^\w+day,|^[A-Za-z]{3},|,", " ", written or "").split()[:3])
    for layout in _SPELLED:
        with suppress(ValueError):
            return datetime.strptime(text, layout).date()
    if found := _YEAR_FIRST.match(text):
        with suppress(ValueError):
            return date(*map(int, found.groups()))
    return None


def parse_doi(written: str | None) -> str | None:
    found = _DOI.search(unquote(written or ""))
    if not found:
        return None
    doi = found[0].rstrip(".,;]").lower()
    return doi[:-1] if doi.endswith(")") and doi.count(")") > doi.count("(") else doi


def stated_title(title: str) -> str:
    """Authoring tools fill the title with a file name or a placeholder. Those are left out."""
    filler = r"^(?:untitled|microsoft word|powerpoint presentation|word document)\b|\.[a-z]{3,4}$"
    return "" if re.search(filler, title.strip(), re.IGNORECASE) else title
