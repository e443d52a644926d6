"""The report as one page that runs no script and loads nothing."""

import base64
import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined

from research_module.contracts.evidence import Evidence
from research_module.contracts.report import Report
from research_module.render.chart import chart_of
from research_module.render.citations import Citation, Citations, Reference
from research_module.render.plain import printable
from research_module.render.view import TIERS, View, view_of

_CONTEXT_CHARACTERS = 240


@dataclass(frozen=True)
class _Excerpt:
    before: str
    quote: str
    after: str


@dataclass(frozen=True)
class _Popover:
    id: str
    reference: Reference
    excerpts: list[_Excerpt]


def render_html(report: Report, texts: Mapping[str, str]) -> str:
    view, citations = view_of(report)
    folder = files("research_module.render") / "templates"
    style = "".join((folder / name).read_text("utf-8") for name in ("tokens.css", "report.css"))
    templates = Environment(
        loader=PackageLoader("research_module.render"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return templates.get_template("report.html").render(
        view=view,
        words=view.words,
        tiers=TIERS,
        chart=chart_of(citations, view.words),
        popovers=_popovers(view, citations, texts),
        style=style,
        style_hash=base64.b64encode(hashlib.sha256(style.encode()).digest()).decode(),
    )


def _popovers(
    view: View, citations: Citations, texts: Mapping[str, str]
) -> dict[Citation, _Popover]:
    parts = [view.answer, *view.parts] if view.answer else view.parts
    lines = [line for part in parts for block in part.blocks for line in block.lines]
    popovers: dict[Citation, _Popover] = {}
    for citation in dict.fromkeys(cited for line in lines for cited in line.citations):
        quoted = [citations.evidence[i] for i in citation.evidence_ids]
        excerpts = [_excerpt(item, texts.get(item.source_id, "")) for item in quoted]
        reference = citations.reference(quoted[0])
        popovers[citation] = _Popover(f"quote-{len(popovers) + 1}", reference, excerpts)
    return popovers


def _excerpt(evidence: Evidence, text: str) -> _Excerpt:
    if text[evidence.start : evidence.end] != evidence.quote:
        return _Excerpt("", printable(evidence.quote), "")  # never show it in another's context
    start, end = max(0, evidence.start - _CONTEXT_CHARACTERS), evidence.end + _CONTEXT_CHARACTERS
    before, after = text[start : evidence.start], text[evidence.end : end]
    if start > 0:
        before = "… " + re.sub(r"^\S{0,30}\s+", "", before)
    if end < len(text):
        after = re.sub(r"\s+\S{0,30}\Z", "", after) + " …"
    return _Excerpt(_tight(before), _tight(evidence.quote), _tight(after))


def _tight(text: str) -> str:
    return re.sub(r"\n+", "\n", printable(text))
