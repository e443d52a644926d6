"""Check anyone's report. An audit is a run, so it is watched and cancelled as one."""

from fastapi import APIRouter

from research_module.api.audits import AuditOutput, audit_output
from research_module.api.status import run_status
from research_module.contracts.errors import UnknownError
from research_module.contracts.state import Activity
from research_module.web import actions
from research_module.web.context import RunRoot, ServerLimits
from research_module.web.routes.bodies import Accepted, NewAudit

router = APIRouter(prefix="/audits", tags=["audits"])


class AuditStatus(AuditOutput):
    state: Activity


@router.post("", status_code=202)
def start_audit(body: NewAudit, limits: ServerLimits) -> Accepted:
    return Accepted(run_id=actions.start_audit(limits, body.file, body.options("file")).name)


@router.get("/{run_id}")
def get_audit(root: RunRoot) -> AuditStatus:
    """Once `state` is `finished`, the same as `research audit --json`."""
    status = run_status(root)
    if status.kind != "audit":
        raise UnknownError(f"The run {root.name} is not an audit")
    return AuditStatus(**dict(audit_output(status)), state=status.state)
