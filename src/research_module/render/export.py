"""A finished report in the formats that leave the run's folder."""

from collections.abc import Callable, Mapping

from research_module.contracts.report import Report


def export_report(
    report: Report,
    format: str,
    texts: Mapping[str, str],
    warn: Callable[[str], None] = lambda _: None,
) -> bytes:
    """`texts` holds each read source's stored text by source id.

    `warn` is told of a flaw in a usable file, which the file also admits to its reader.
    """
    match format:
        case "html":
            from research_module.render.html import render_html

            return render_html(report, texts).encode("utf-8")
        case "pdf":
            from research_module.render.pdf import render_pdf

            return render_pdf(report, warn)
        case "docx":
            from research_module.render.word import render_docx

            return render_docx(report)
        case "bibtex":
            from research_module.render.bibtex import render_bibtex

            return render_bibtex(report).encode("utf-8")
        case "csv":
            from research_module.render.spreadsheet import render_csv

            # Without the byte order mark, Excel takes UTF-8 for a legacy encoding.
            return render_csv(report).encode("utf-8-sig")
        case _:
            raise ValueError(f"there is no export format {format!r}")
