"""Starts or resumes a research run, and delivers its report."""

from dataclasses import replace
from pathlib import Path

from research_module.api.configuration import Setup
from research_module.api.exports import check_destination, deliver_report
from research_module.api.inputs import ResearchModuleInput
from research_module.api.outputs import ResearchModuleOutput, refusal
from research_module.api.research_skills import read_skills
from research_module.api.starting import plan_run, require_same_settings
from research_module.api.supervisor import Attendance, Sitting, supervise
from research_module.api.workspace import find_run, is_run
from research_module.contracts.base import Slot
from research_module.contracts.errors import ResearchError
from research_module.contracts.layout import SETTINGS, SKILLS
from research_module.contracts.settings import RunSettings
from research_module.contracts.skills import Skills
from research_module.contracts.state import RunKind
from research_module.engine.lifecycle import create_run
from research_module.wiring.pipelines import PIPELINES

_PHASE_OF_UNTIL = {"scope": "scoper", "plan": "planner", "fanout": "fanout"}


def run_research(
    request: ResearchModuleInput, setup: Setup, attendance: Attendance, *, one_phase: bool = False
) -> ResearchModuleOutput:
    """Blocks until the run ends. F1 to F5 come back in the output."""
    setup = setup.with_workspace(request.workspace_parent)
    try:
        if request.dry_run:
            from research_module.api.dry_run import dry_run

            return dry_run(request, setup)
        root = open_run(request, setup)
    except ResearchError as error:
        return refusal(error)
    output = supervise(root, setup, replace(sitting_of(request), one_phase=one_phase), attendance)
    if request.output and output.plan_path:
        try:
            flaws = deliver_report(root, request.output)
        except ResearchError as error:
            return output.failing_with(error)
        for flaw in flaws:
            attendance.watcher.event({"event": "warning", "message": flaw})
        return output.model_copy(update={"warnings": [*output.warnings, *flaws]})
    return output


def open_run(request: ResearchModuleInput, setup: Setup) -> Path:
    """The folder of the run that the request means, created if it is new."""
    if request.output:
        check_destination(request.output)
    if request.resume_run_id:
        return find_run(setup.config.workspace, request.resume_run_id)
    root, settings = plan_run(request, setup)
    if is_run(root):
        require_same_settings(settings, root)
    else:
        create(root, "research", settings, setup, sitting_of(request))
    return root


def create(root: Path, kind: RunKind, settings: RunSettings, setup: Setup, caps: Sitting) -> None:
    budget, minutes = caps.budget_cap_usd, caps.time_cap_minutes
    create_run(
        root,
        kind=kind,
        topic=settings.topic,
        phases=PIPELINES[kind],
        inputs=[(SETTINGS, settings), *(_skills_to_pin(setup) if kind == "research" else [])],
        budget_cap_usd=setup.config.budget_cap_usd if budget is None else budget,
        time_cap_minutes=setup.config.time_cap_minutes if minutes is None else minutes,
    )


def _skills_to_pin(setup: Setup) -> list[tuple[Slot[Skills], Skills]]:
    found = read_skills(setup.config)
    return [(SKILLS, found)] if found.skills or found.warnings else []


def sitting_of(request: ResearchModuleInput) -> Sitting:
    budget, minutes = request.explicit_caps()
    return Sitting(
        budget_cap_usd=budget,
        time_cap_minutes=minutes,
        accept_edits=request.accept_edits,
        repair=request.repair,
        until_phase=_PHASE_OF_UNTIL.get(request.until or ""),
    )
