"""Sits with a run: the questions before it, progress during it, and the result after it."""

import sys
from collections.abc import Callable, Mapping
from contextlib import closing
from pathlib import Path

from research_module.api.configuration import Setup, load_setup
from research_module.api.inputs import ResearchModuleInput, parse_input
from research_module.api.outputs import ResearchModuleOutput, describe, refusal
from research_module.api.paths import portable
from research_module.api.runs import run_research
from research_module.api.starting import differing_settings, plan_run
from research_module.api.supervisor import Attendance
from research_module.api.workspace import list_runs, read_state
from research_module.cli import terminal
from research_module.cli.plain_progress import PlainProgress
from research_module.contracts.errors import InputError, ResearchError


def start(flags: Mapping[str, object], *, as_json: bool, one_phase: bool = False) -> int:
    try:
        request = parse_input(flags)
        setup = load_setup()
        notice = ""
        if request.resume_run_id and request.sets_lasting_options():
            notice = "Warning: A run keeps the options it started with; only its caps can change."
        if not (request.resume_run_id or request.dry_run):
            request, notice = _before_a_new_run(request, setup)
    except ResearchError as error:
        return _present(refusal(error), as_json)
    output = attend(
        lambda attendance: run_research(request, setup, attendance, one_phase=one_phase),
        setup,
        yes=request.yes,
        interrupted=lambda output: output,
        notice=notice,
    )
    if (
        output.run_path
        and output.status != "failed"
        and read_state(output.run_path).kind == "audit"
    ):
        from research_module.api.audits import audit_output
        from research_module.cli.audit_view import present_audit

        return present_audit(audit_output(output), as_json)
    return _present(output, as_json)


def attend[T](
    work: Callable[[Attendance], T],
    setup: Setup,
    *,
    yes: bool,
    interrupted: Callable[[ResearchModuleOutput], T],
    notice: str = "",
) -> T:
    """Show the progress of `work`. On Ctrl-C or SIGTERM, the result says how to resume."""
    if sys.stderr.isatty():
        from research_module.cli.live_progress import LiveProgress

        progress = LiveProgress(setup.config)
    else:
        progress = PlainProgress(setup.config)
    progress.notice = notice
    try:
        with closing(progress):
            return work(Attendance(watcher=progress, interactive=terminal.is_attended(yes)))
    except KeyboardInterrupt:
        if progress.root is None:
            raise
        return interrupted(describe(progress.root, read_state(progress.root)))


def _before_a_new_run(
    request: ResearchModuleInput, setup: Setup
) -> tuple[ResearchModuleInput, str]:
    """The request to act on, and what to tell someone who cannot be asked."""
    workspace = setup.config.workspace
    attended = terminal.is_attended(request.yes)
    if attended and not workspace.exists():
        plan_run(request, setup)  # a mistake in the command comes before any question
        if not terminal.confirm(f"Runs will be kept in {workspace}. Create that folder?"):
            raise InputError("No run was started", "Set RESEARCH_WORKSPACE to keep runs elsewhere.")
    unfinished = None if request.run_id else _unfinished_run(workspace, portable(request.topic))
    if unfinished and not attended:
        return (
            request,
            f"This topic has an unfinished run. To resume it: research resume {unfinished}",
        )
    if unfinished and _wants_to_resume(request, setup, unfinished):
        return request.model_copy(update={"resume_run_id": unfinished}), ""
    return request, ""


def _wants_to_resume(request: ResearchModuleInput, setup: Setup, run_id: str) -> bool:
    """Someone who retypes the topic with other options most likely wants those."""
    opening = f"This topic has an unfinished run, {run_id}"
    settings = plan_run(request, setup)[1] if request.sets_lasting_options() else None
    if settings and set(differing_settings(settings, setup.config.workspace / run_id)) - {"topic"}:
        question = f"{opening}, started with other options. Resume it and ignore the new ones?"
        return terminal.confirm(question, default=False)
    return terminal.confirm(f"{opening}. Resume it?")


def _unfinished_run(workspace: Path, topic: str) -> str | None:
    words = topic.casefold().split()
    for run in list_runs(workspace):
        if run.topic.casefold().split() == words:
            hopeless = run.failure_category == "F3"
            busy = run.state in ("running", "waiting")
            return None if run.status == "success" or hopeless or busy else run.run_id
    return None


def _present(output: ResearchModuleOutput, as_json: bool) -> int:
    delivered = output.plan_path if output.status != "failed" else None
    if as_json:
        terminal.out_json(output.model_dump(mode="json"))
    elif delivered:
        terminal.out_markdown(delivered.read_text(encoding="utf-8"))
    elif output.estimate:
        terminal.out(output.message)
    sys.stdout.flush()
    if output.failure_category:
        label = "Error" if output.status == "failed" else "Partial"
        terminal.say(f"{label} ({output.failure_category}): {output.message}")
    elif not (delivered or output.estimate):
        terminal.say(output.message)
    if delivered:
        spend = f"${output.total_cost_usd:.2f}, {output.duration_seconds:.0f} s"
        terminal.say(f"\nReport ({spend}): {_shortest(delivered)}")
    return output.exit_code


def _shortest(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
