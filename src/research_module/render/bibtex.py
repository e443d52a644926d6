"""The sources that were read, as BibTeX entries."""

import re
from urllib.parse import quote

from research_module.contracts.report import Report
from research_module.contracts.sources import Source
from research_module.render.citations import Citations, title_of, web_address
from research_module.render.plain import one_line
from research_module.render.wording import Wording, wording_for

# BibTeX counts even escaped braces, so they are spelled out.
_TEX = str.maketrans(
    {
        "\\": r"\textbackslash{}",
        "{": r"\textbraceleft{}",
        "}": r"\textbraceright{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "@": "{@}",
    }
    | {character: f"\\{character}" for character in "#$%&_"}
)


def render_bibtex(report: Report) -> str:
    words = wording_for(report.language)
    citations = Citations(report, words)
    cited = dict.fromkeys(item.source_id for item in citations.evidence_for(citations.claims))
    return "\n".join(_entry(citations.sources[source_id], words) for source_id in cited)


def _entry(source: Source, words: Wording) -> str:
    notes = [
        words[source.access],
        source.access_note,
        words[f"retraction_{source.retraction}"] if source.retraction else "",
    ]
    fields = {
        "title": f"{{{_tex(title_of(source))}}}",  # the second braces keep its capitals
        "author": " and ".join(filter(None, map(_author, source.authors))),
        "year": source.published.year if source.published else "",
        "date": source.published,
        "doi": quote(one_line(source.doi or ""), safe="/:;()"),
        "url": web_address(source),
        "urldate": source.fetched,
        "howpublished": _tex(source.name) if source.origin == "file" else "",
        "note": _tex("; ".join(filter(None, notes))),
    }
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    return f"@misc{{{_key(source)},\n{lines}}}\n"


def _key(source: Source) -> str:
    """Readable, and the same for the same source in every report."""
    first_words = re.findall("[a-z0-9]+", source.title.lower())[:2]
    return "-".join([*first_words, re.sub("[^A-Za-z0-9]", "", source.id)[-10:]])


def _author(name: str) -> str:
    """Braces keep one name from being read as several, or as too many parts."""
    whole = re.search(r"\band\b|,.*,", name, re.IGNORECASE | re.DOTALL)
    return f"{{{_tex(name)}}}" if whole else _tex(name)


def _tex(text: str) -> str:
    return one_line(text).translate(_TEX)
