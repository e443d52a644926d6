"""Start an audit. Its verdicts appear on its run's page."""

from typing import Annotated

from fastapi import APIRouter, Form
from starlette.responses import Response

from research_module.api.limits import Limits
from research_module.api.workspace import list_runs
from research_module.contracts.errors import ResearchError
from research_module.web import actions
from research_module.web.context import ServerLimits
from research_module.web.failures import status_code_of
from research_module.web.pages.paging import PAGE_SIZE
from research_module.web.templating import page, see

router = APIRouter(prefix="/audits")


@router.get("")
def audits_page(limits: ServerLimits) -> Response:
    return _audits_page(limits)


@router.post("")
def start_audit(
    limits: ServerLimits,
    file: Annotated[str, Form()] = "",
    offline: Annotated[bool, Form()] = False,
) -> Response:
    try:
        return see("runs", actions.start_audit(limits, file.strip(), {"offline": offline}).name)
    except ResearchError as error:
        return _audits_page(limits, file, error)


def _audits_page(limits: Limits, file: str = "", error: ResearchError | None = None) -> Response:
    audits = [run for run in list_runs(limits.setup.config.workspace) if run.kind == "audit"]
    return page(
        "audits.html",
        status_code_of(error) if error else 200,
        audits=audits[:PAGE_SIZE],
        limits=limits,
        file=file,
        error=str(error or ""),
    )
