"""What a run has written: its report, its other parts, exports, and drafts made from it."""

from typing import Literal

from fastapi import APIRouter
from pydantic import JsonValue
from starlette.responses import JSONResponse, PlainTextResponse, Response

from research_module.api.exports import SUFFIXES
from research_module.api.proofs import stored_text
from research_module.api.showing import show
from research_module.api.stored import StoredRun
from research_module.api.workbench import CheckedDraft, check_draft, compose_draft
from research_module.contracts.report import Report
from research_module.render.export import export_report
from research_module.web.context import ReportedRunRoot, RunRoot, ServerLimits
from research_module.web.routes.bodies import Body
from research_module.web.templating import download

router = APIRouter(prefix="/runs/{run_id}", tags=["reports"])

type Format = Literal["markdown", "html", "pdf", "docx", "bibtex", "csv"]
type Part = Literal["brief", "aar", "dossier", "sources", "claims", "cost", "trace"]


class ChosenClaims(Body):
    claim_ids: list[str]


class DraftText(Body):
    draft: str


@router.get("/report", response_model=Report)
def get_report(root: ReportedRunRoot) -> Response:
    """The same as `research show report --json`."""
    return JSONResponse(show(root, "report").data)


@router.get("/parts/{part}")
def get_part(root: RunRoot, part: Part) -> JsonValue:
    """The same as `research show PART --json`."""
    return show(root, part).data


@router.get("/sources/{source_id}", response_class=PlainTextResponse)
def get_stored_text(root: RunRoot, source_id: str) -> str:
    """The text that an evidence's `start` and `end` count characters of."""
    return stored_text(root, source_id).document.text


@router.get("/export", response_class=Response)
def export(root: ReportedRunRoot, format: Format = "html") -> Response:
    """The report as a file to download."""
    if format == "markdown":
        return download(show(root, "report").text.encode(), f"{root.name}.md")
    run = StoredRun(root)
    report = run.report()
    data = export_report(report, format, run.texts(report.sources))
    return download(data, root.name + SUFFIXES[format])


@router.post("/draft")
def make_draft(root: ReportedRunRoot, body: ChosenClaims) -> DraftText:
    """A draft of the chosen claims, in which `[^3]` cites the report's third claim."""
    return DraftText(draft=compose_draft(root, body.claim_ids))


@router.post("/draft/check")
def check_edited_draft(
    root: ReportedRunRoot, body: DraftText, limits: ServerLimits
) -> CheckedDraft:
    """The gate's ruling on each sentence. It makes no paid call."""
    return check_draft(root, body.draft, limits.setup)
