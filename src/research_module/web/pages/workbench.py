"""The Content Workbench: choose claims, edit the draft, and have each sentence checked."""

from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Form
from starlette.responses import Response

from research_module.api.proofs import EvidenceBoard
from research_module.api.workbench import CheckedDraft, check_draft, compose_draft
from research_module.api.workspace import list_runs
from research_module.contracts.errors import InputError
from research_module.web.context import ReportedRunRoot, ServerLimits
from research_module.web.pages.paging import Offset, paged
from research_module.web.templating import download, page

router = APIRouter()


@router.get("/workbench")
def choose_report(limits: ServerLimits, offset: Offset = 0) -> Response:
    reported = [
        run
        for run in list_runs(limits.setup.config.workspace)
        if run.kind == "research" and run.state == "finished" and run.status != "failed"
    ]
    return page("workbench_reports.html", runs=paged(reported, offset))


@router.get("/runs/{run_id}/workbench")
def choose_claims(root: ReportedRunRoot) -> Response:
    return _workbench(root)


@router.post("/runs/{run_id}/workbench/draft")
def start_draft(
    root: ReportedRunRoot, claim: Annotated[list[str], Form(default_factory=list)]
) -> Response:
    try:
        return _workbench(root, draft=compose_draft(root, claim))
    except InputError as error:
        return _workbench(root, error=error)


@router.post("/runs/{run_id}/workbench/check")
def check(
    root: ReportedRunRoot,
    limits: ServerLimits,
    draft: Annotated[str, Form()] = "",
    save: Annotated[bool, Form()] = False,
) -> Response:
    try:
        checked = check_draft(root, draft, limits.setup)
    except InputError as error:
        return _workbench(root, draft=draft, error=error)
    if save:
        return download(checked.markdown.encode(), f"{root.name}-draft.md")
    return _workbench(root, draft=draft, checked=checked)


def _workbench(
    root: Path,
    *,
    draft: str = "",
    checked: CheckedDraft | None = None,
    error: InputError | None = None,
) -> Response:
    return page(
        "workbench.html",
        400 if error else 200,
        run_id=root.name,
        board=EvidenceBoard(root),
        draft=draft,
        checked=checked,
        error=str(error or ""),
    )
