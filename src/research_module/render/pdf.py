"""The report typeset by Typst. Its text travels as JSON, so none of it is ever Typst code."""

import json
from collections.abc import Callable
from dataclasses import asdict
from datetime import UTC, datetime, time
from importlib.resources import files

from research_module.contracts.errors import InputError
from research_module.contracts.report import Report
from research_module.extras import require_extra
from research_module.render.chart import chart_of
from research_module.render.view import view_of

_ADVICE = (
    "Install a font with these characters (the Noto fonts cover every script and emoji), "
    "or export with --format html or --format docx."
)


def render_pdf(report: Report, warn: Callable[[str], None]) -> bytes:
    """Characters without a font become boxes, unless the question's own letters are among them."""
    require_extra("pdf")
    view, citations = view_of(report)
    content = asdict(view) | {"chart": [asdict(bar) for bar in chart_of(citations, view.words)]}
    template = (files("research_module.render") / "templates" / "report.typ").read_bytes()
    written = datetime.combine(report.written, time(), UTC)
    try:
        return _typeset(template, content | {"boxes": False}, written, archival=True)
    except InputError as missing:
        letters = "".join(filter(str.isalpha, view.question))
        _typeset(b"#json(bytes(sys.inputs.report))", letters, written, archival=True)
        warn(f"{missing.cause}. The PDF shows a box for each such character. {_ADVICE}")
    return _typeset(template, content | {"boxes": True}, written, archival=False)


def _typeset(template: bytes, content: object, written: datetime, *, archival: bool) -> bytes:
    """The archival standard makes a missing glyph an error instead of an empty box."""
    import typst

    try:
        return typst.compile(
            template,
            sys_inputs={"report": json.dumps(content)},
            timestamp=written,
            pdf_standards="a-2b" if archival else "1.7",
        )
    except typst.TypstError as error:
        if "could not be displayed" not in error.message:
            raise
        cause = error.message.splitlines()[0].split(" error: ")[-1]
        raise InputError(f"A font is missing for the PDF: {cause}", _ADVICE) from error
