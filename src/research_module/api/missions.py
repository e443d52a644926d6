"""Runs missions. Their files are in `missions/` under the current folder."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict

from research_module.api.configuration import Setup, load_setup
from research_module.api.inputs import parse_options
from research_module.api.mission_sitting import MissionSitting
from research_module.api.mission_views import home_of
from research_module.api.outputs import ResearchModuleOutput, refusal
from research_module.api.paths import require_writable_workspace
from research_module.api.supervisor import Attendance
from research_module.contracts.config import ResearchModuleConfig
from research_module.contracts.errors import (
    EXIT_INTERRUPTED,
    EXIT_PARTIAL,
    BusyError,
    FailureCategory,
    InputError,
    ResearchError,
)
from research_module.contracts.mission import Signal, Suppressed, UnreadSource
from research_module.contracts.state import Status
from research_module.engine.ownership import OwnershipLost, own
from research_module.engine.store import Store, write_failure
from research_module.extras import install_command, lacks_extra
from research_module.missions.definition import Mission, load_mission, mission_path
from research_module.missions.home import Home
from research_module.missions.memory import unread_sources
from research_module.text.counting import counted

OPTIONS = ("model", "budget_cap_usd", "time_cap_minutes", "workspace_parent", "yes")


class MissionOutput(BaseModel):
    model_config = ConfigDict(defer_build=True)

    mission: str
    run_id: str | None = None
    run_path: Path | None = None
    status: Status
    failure_category: FailureCategory | None = None
    message: str = ""
    exit_code: int = 0
    baseline: bool = False
    signals: list[Signal] = []
    suppressed: list[Suppressed] = []
    unread: list[UnreadSource] = []
    digest_path: Path | None = None
    output_paths: list[Path] = []
    total_cost_usd: float = 0.0
    warnings: list[str] = []


def run_mission(
    name: str,
    *,
    research: bool = False,
    require_baseline: bool = False,
    config: ResearchModuleConfig | None = None,
    **options: Any,
) -> MissionOutput:
    """Blocks until done. The options are the other flags of `research mission run`."""
    try:
        request = parse_options(options, OPTIONS, "mission run")
        setup = load_setup(config).with_workspace(request.workspace_parent)
    except ResearchError as error:
        return mission_output(name, refusal(error))
    budget, time = request.explicit_caps()
    return run_mission_with(
        name,
        setup,
        Attendance(),
        research=research,
        require_baseline=require_baseline,
        budget=budget,
        time=time,
        model=request.model,
    )


def run_mission_with(
    name: str,
    setup: Setup,
    attendance: Attendance,
    *,
    research: bool = False,
    require_baseline: bool = False,
    budget: float | None = None,
    time: float | None = None,
    model: str | None = None,
) -> MissionOutput:
    """First finishes an interrupted run. F1 to F5 come back in the output."""
    try:
        mission, kind = load_mission(Path.cwd(), name)
        mission = _with_limits(mission, setup, budget, time, model)
        home = _ready_home(name, mission, setup, require_baseline)
        with own(home.root, take_over=attendance.take_over) as owner:
            sitting = MissionSitting(name, mission, kind, home, Store(owner), setup, attendance)
            return _sit(sitting, research)
    except (BusyError, OwnershipLost):
        cause = f"The mission {name} is running in another process"
        return mission_output(
            name, refusal(BusyError(cause, f"See: research mission status {name}"))
        )
    except ResearchError as error:
        return mission_output(name, refusal(error))


def mission_output(
    name: str, run: ResearchModuleOutput, *, interrupted: bool = False
) -> MissionOutput:
    """Without the findings. A mission can be interrupted after its run has finished."""
    shared = run.model_dump(include=set(MissionOutput.model_fields))
    if interrupted:
        shared |= {"status": "partial", "failure_category": None, "exit_code": EXIT_INTERRUPTED}
    again = f"research mission run {name}"
    message = run.message.replace(f"research resume {run.run_id}", again)
    message = f"Interrupted; nothing is lost. To go on: {again}" if interrupted else message
    return MissionOutput.model_validate({**shared, "mission": name, "message": message})


def _with_limits(
    mission: Mission, setup: Setup, budget: float | None, time: float | None, model: str | None
) -> Mission:
    """A flag wins. A mission's file can only lower the configured caps."""
    flags = {"budget": budget, "time": time}
    budget, time = parse_options(flags, OPTIONS, "mission run").explicit_caps()
    most_usd, most_minutes = setup.config.budget_cap_usd, setup.config.time_cap_minutes
    if budget is None:
        budget = (
            most_usd if mission.budget_cap_usd is None else min(mission.budget_cap_usd, most_usd)
        )
    time = time or min(mission.time_cap_minutes or most_minutes, most_minutes)
    update = {"budget_cap_usd": budget, "time_cap_minutes": time, "model": model or mission.model}
    return mission.model_copy(update=update)


def _ready_home(name: str, mission: Mission, setup: Setup, require_baseline: bool) -> Home:
    if not mission.watch:
        path = mission_path(Path(), name)
        raise InputError(f"The mission {name} watches nothing", f"Add a [[watch]] to {path}.")
    home = home_of(name, setup)
    if require_baseline:
        memory = home.memory()
        baselines = [found for watch in mission.watch if (found := memory.baseline_of(watch.id))]
        if not baselines or not all(home.has_copy(baseline.copy_id) for baseline in baselines):
            raise InputError(
                f"The baseline of {name} is missing from {home.root}",
                f"Restore that folder, or make a new baseline: research mission run {name}",
            )
    require_writable_workspace(setup.config.workspace)
    try:
        home.root.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise write_failure(home.root, error) from None
    return home


def _sit(sitting: MissionSitting, research: bool) -> MissionOutput:
    run = sitting.check_sources()
    output = mission_output(sitting.name, run)
    if not sitting.has_committed:
        return output
    if research and run.state == "finished":
        sitting.follow_up()
    if sitting.attendance.interrupt.is_set():
        return mission_output(sitting.name, run, interrupted=True)
    output.output_paths = sitting.publish()
    sitting.deliver()
    memory = sitting.memory
    output.digest_path = output.output_paths[0]
    output.baseline = memory.is_baseline
    output.signals, output.suppressed = memory.latest_signals, memory.suppressed
    output.unread = unread_sources(memory, sitting.mission)
    output.total_cost_usd = round(sitting.spent_usd, 6)
    output.warnings = list(dict.fromkeys([*run.warnings, *map(str, sitting.shortfalls)]))
    if run.state == "finished" and run.status != "failed":
        _conclude(output, sitting.shortfalls)
    sitting.home.end_telling()
    return output


def _conclude(output: MissionOutput, shortfalls: list[ResearchError]) -> None:
    news = "Baseline stored." if output.baseline else f"{counted(len(output.signals), 'signal')}."
    if shortfalls and not output.failure_category:
        output.failure_category = shortfalls[0].category
    if output.failure_category:
        output.status, output.exit_code = "partial", EXIT_PARTIAL
        others = f" (and {len(output.warnings) - 1} more)" if len(output.warnings) > 1 else ""
        news += f" {output.warnings[0].rstrip('.')}{others}."
        news += f" See: research mission status {output.mission}"
    output.message = news + _browser_advice(output.unread)


def _browser_advice(unread: list[UnreadSource]) -> str:
    """Added last, because it holds a path of this machine, which is never stored."""
    if not (unread and lacks_extra("browser")):
        return ""
    from research_module.missions.packs.remote import NEEDS_BROWSER

    needed = any(NEEDS_BROWSER in source.reason for source in unread)
    return f"\nFor the browser extra, run: {install_command('browser')}" if needed else ""
