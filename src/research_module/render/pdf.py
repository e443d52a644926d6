"""The report typeset by Typst. Its text travels as JSON, so none of it is ever Typst code."""

import json
from dataclasses import asdict
from datetime import UTC, datetime, time
from importlib.resources import files

from research_module.contracts.errors import InputError
from research_module.contracts.report import Report
from research_module.extras import require_extra
from research_module.render.chart import chart_of
from research_module.render.view import view_of


def render_pdf(report: Report) -> bytes:
    require_extra("typst", "pdf")
    import typst

    view, citations = view_of(report)
    content = asdict(view) | {"chart": [asdict(bar) for bar in chart_of(citations, view.words)]}
    try:
        return typst.compile(
            (files("research_module.render") / "templates" / "report.typ").read_bytes(),
            sys_inputs={"report": json.dumps(content)},
            timestamp=datetime.combine(report.written, time(), UTC),
            # The archival standard makes a missing glyph an error instead of an empty box.
            pdf_standards="a-2b",
        )
    except typst.TypstError as error:
        if "could not be displayed" not in error.message:
            raise
        raise InputError(
            f"A font is missing for the PDF: {error.message.splitlines()[0].split(' error: ')[-1]}",
            "Install a font with these characters (the Noto fonts cover every script and emoji), "
            "or export with --format html or --format docx.",
        ) from error
