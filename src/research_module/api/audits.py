"""Checks anyone's report against the sources it cites, as an ordinary journalled run."""

from collections import Counter
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict

from research_module.api.configuration import Setup, load_setup
from research_module.api.inputs import parse_options
from research_module.api.outputs import ResearchModuleOutput, refusal
from research_module.api.paths import relative_to_run, require_writable_workspace
from research_module.api.runs import create, sitting_of
from research_module.api.stored import StoredRun
from research_module.api.supervisor import Attendance, Sitting, supervise
from research_module.api.workspace import new_run_id
from research_module.contracts import layout
from research_module.contracts.audit import AuditedStatement
from research_module.contracts.config import ResearchModuleConfig
from research_module.contracts.errors import (
    EXIT_PARTIAL,
    FailureCategory,
    InputError,
    ResearchError,
)
from research_module.contracts.settings import DEPTH_BOUNDS, RunSettings
from research_module.contracts.sources import Source
from research_module.contracts.state import Status

OPTIONS = (
    *("model", "offline", "depth", "votes", "refutations"),
    *("budget_cap_usd", "time_cap_minutes", "workspace_parent", "yes"),
)
_WRONG = ("unsupported", "contradicted", "misattributed")
_UNSETTLED = ("unreachable", "unchecked", "disputed")


class AuditOutput(BaseModel):
    model_config = ConfigDict(defer_build=True)

    run_id: str | None
    status: Status
    failure_category: FailureCategory | None
    message: str
    exit_code: int
    statements: list[AuditedStatement] = []
    verdicts: dict[str, int] = {}
    sources: list[Source] = []
    total_cost_usd: float
    warnings: list[str]


def audit_report(
    path: str | Path, *, config: ResearchModuleConfig | None = None, **options: Any
) -> AuditOutput:
    """Blocks until done. The options are the flags of `research audit`."""
    try:
        return run_audit(Path(path), options, load_setup(config), Attendance())
    except ResearchError as error:
        return audit_output(refusal(error))


def run_audit(
    path: Path, options: dict[str, Any], setup: Setup, attendance: Attendance
) -> AuditOutput:
    try:
        root, setup, sitting = create_audit(path, options, setup)
    except ResearchError as error:
        return audit_output(refusal(error))
    return audit_output(supervise(root, setup, sitting, attendance))


def create_audit(path: Path, options: dict[str, Any], setup: Setup) -> tuple[Path, Setup, Sitting]:
    """A new run, and what to supervise it with."""
    from research_module.wiring.selection import select_models

    request = parse_options(options, OPTIONS, "audit")
    setup = setup.with_workspace(request.workspace_parent)
    if not path.is_file():
        raise InputError(f"{path} is not a file", "Name a Markdown, HTML, DOCX or PDF report.")
    require_writable_workspace(setup.config.workspace)
    root = setup.config.workspace / new_run_id(f"audit {path.stem}")
    depth = request.depth or setup.config.depth
    bounds = DEPTH_BOUNDS[depth]
    votes = request.votes or bounds.votes
    settings = RunSettings(
        topic=relative_to_run(path, root),
        web=not request.offline,
        offline=request.offline,
        depth=depth,
        votes=votes,
        refutations=min(request.refutations or bounds.refutations, votes),
        concurrency=bounds.concurrency,
        requested_model=request.model,
        local_models=setup.config.local_models,
        max_retries=setup.config.max_retries_per_call,
    )
    models = select_models(settings, setup.config, setup.env)
    sitting = sitting_of(request)
    create(root, "audit", settings.model_copy(update={"models": models}), setup, sitting)
    return root, setup, sitting


def audit_output(run: ResearchModuleOutput) -> AuditOutput:
    output = AuditOutput.model_validate(run, from_attributes=True)
    if run.state != "finished" or run.status == "failed" or run.run_path is None:
        return output
    result = StoredRun(run.run_path).read(layout.AUDIT, "audit")
    output.statements, output.sources = result.statements, result.sources
    verdicts = Counter[str](statement.verdict for statement in output.statements)
    output.verdicts = dict(verdicts)
    tally = ", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common())
    output.message = f"{tally or 'No statement'}. {run.message if run.failure_category else ''}"
    if any(verdicts[verdict] for verdict in _WRONG):
        output.status, output.exit_code = "failed", 1
    elif any(verdicts[verdict] for verdict in _UNSETTLED):
        output.status, output.exit_code = "partial", EXIT_PARTIAL
    elif not verdicts["supported"]:
        output.status, output.exit_code, output.failure_category = "partial", EXIT_PARTIAL, "F3"
        output.message += "Nothing cites a source, so nothing could be checked."
    output.message = output.message.strip()
    return output
