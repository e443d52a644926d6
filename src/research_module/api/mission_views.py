"""Reads what missions have stored, without owning them."""

from datetime import datetime
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict

from research_module.api.configuration import Setup
from research_module.api.workspace import RunSummary, list_runs
from research_module.contracts.base import Slot
from research_module.contracts.errors import InputError, ResearchError
from research_module.contracts.mission import (
    FactHistory,
    Opportunity,
    Output,
    Outputs,
    Review,
    Signal,
    SourceHealth,
    Suppressed,
)
from research_module.engine import envelopes
from research_module.engine.ownership import is_owned
from research_module.missions import definition
from research_module.missions.history import FIGURES
from research_module.missions.home import Home
from research_module.missions.kind import SectionPlan, kind_files, load_kind
from research_module.missions.outputs import files
from research_module.missions.outputs.composing import outputs_of
from research_module.missions.outputs.markdown import markdown_of
from research_module.missions.outputs.material import Material, Scope
from research_module.missions.outputs.moves import rank_opportunities
from research_module.missions.remembering import unknown_health

FORMATS = ("markdown", "html", "atom", "json")


class KindSummary(BaseModel):
    model_config = ConfigDict(defer_build=True)

    name: str
    description: str


class MissionStatus(BaseModel):
    model_config = ConfigDict(defer_build=True)

    name: str
    kind: str = ""
    us: str = ""
    subjects: list[str] = []
    state: Literal["new", "idle", "running", "interrupted", "invalid"]
    problem: str = ""  # why it is invalid
    runs: int = 0
    last_run: datetime | None = None
    new_signals: int = 0  # neither kept nor dismissed
    pending_deliveries: int = 0
    sources: list[SourceHealth] = []


def home_of(name: str, setup: Setup) -> Home:
    definition.mission_path(Path(), name)  # refuses a name that could leave the folder
    return Home(setup.config.workspace / definition.FOLDER / name)


def list_kinds() -> list[KindSummary]:
    kinds: list[KindSummary] = []
    for name, path in kind_files(Path.cwd() / definition.FOLDER).items():
        try:
            description = load_kind(path).description
        except InputError as error:
            description = str(error)
        kinds.append(KindSummary(name=name, description=description))
    return kinds


def list_missions(setup: Setup) -> list[MissionStatus]:
    return [mission_status(name, setup) for name in definition.mission_names(Path.cwd())]


def mission_status(name: str, setup: Setup) -> MissionStatus:
    """A mission whose file or memory is wrong is `invalid`; one that does not exist is an error."""
    definition.existing_mission_path(Path.cwd(), name)
    try:
        material = _material(name, setup)
        signals = material.signals
    except ResearchError as error:
        return MissionStatus(name=name, state="invalid", problem=str(error))
    mission, memory, home = material.mission, material.memory, material.home
    resting = "interrupted" if home.has_untold else "idle" if memory.sequence else "new"
    return MissionStatus(
        name=name,
        kind=mission.kind,
        us=mission.us,
        subjects=mission.subjects,
        state="running" if is_owned(home.root) else resting,
        runs=memory.sequence,
        last_run=memory.last_run,
        new_signals=sum(signal.review == "new" for signal in signals),
        pending_deliveries=len(memory.deliveries),
        sources=[
            memory.sources[w.id].health if w.id in memory.sources else unknown_health(w)
            for w in mission.watch
        ],
    )


def newest_run(name: str, setup: Setup) -> RunSummary | None:
    """One that failed left the mission as it was, which would look like no news."""
    return next(iter(list_runs(home_of(name, setup).runs)), None)


def list_signals(name: str, setup: Setup) -> list[Signal]:
    return _material(name, setup).signals


def list_suppressed(name: str, setup: Setup) -> list[Suppressed]:
    return _material(name, setup).memory.suppressed


def review_signal(name: str, setup: Setup, signal_id: str, review: Review) -> Signal:
    material = _material(name, setup)
    signal = next((s for s in material.memory.signals if s.id == signal_id), None)
    if signal is None:
        raise InputError(f"The mission {name} has no signal {signal_id!r}")
    material.home.review(signal_id, review)
    return signal.model_copy(update={"review": review})


def fact_histories(name: str, setup: Setup) -> list[FactHistory]:
    """Of every figure that is known now, and of anything else that has changed."""
    material = _material(name, setup)
    known = (k for facts in material.known.values() for k in facts if k.fact.nature in FIGURES)
    present = {history.id: history for history in map(material.history, known)}
    return list((present | material.memory.histories).values())


def list_opportunities(name: str, setup: Setup) -> list[Opportunity]:
    plan = SectionPlan(builder="opportunities", heading="")
    return rank_opportunities(Scope(_material(name, setup), plan).signals())


def battlecards(name: str, setup: Setup) -> list[Output]:
    """Built afresh, so that a signal leaves its card as soon as it is dismissed."""
    material = _material(name, setup)
    plans = [plan for plan in material.kind.outputs if plan.per_subject]
    cards = (card for plan in plans for card in outputs_of(material, plan))
    return list(cards) if material.memory.sequence else []


def latest_outputs(name: str, setup: Setup) -> list[Output]:
    definition.existing_mission_path(Path.cwd(), name)
    folder = home_of(name, setup).outputs
    if not (folder / files.JSON_FILE).is_file():
        return []
    return envelopes.load(folder, Slot(files.JSON_FILE, Outputs)).outputs


def show_output(
    name: str, setup: Setup, *, part: str | None = None, format: str = "markdown"
) -> str:
    """`part` is an output's name or role, or `all`. By default Markdown shows only the digest."""
    if format not in FORMATS:
        raise InputError(f"There is no format {format!r}", f"Use {', '.join(FORMATS)}.")
    outputs = latest_outputs(name, setup)
    if not outputs:
        raise InputError(f"The mission {name} has no output yet", f"research mission run {name}")
    part = part or ("digest" if format == "markdown" else "all")
    chosen = [output for output in outputs if part in (output.name, output.role, "all")]
    if not chosen:
        names = ", ".join(dict.fromkeys(output.role for output in outputs))
        raise InputError(f"The mission {name} has no output {part!r}", f"It has: {names}.")
    if format == "atom":
        return files.atom_of(_material(name, setup))
    if format == "json":
        return _Shown(mission=name, outputs=chosen).model_dump_json(indent=2)
    return files.html_of(chosen) if format == "html" else "\n".join(map(markdown_of, chosen))


class _Shown(BaseModel):
    model_config = ConfigDict(defer_build=True)

    mission: str
    outputs: list[Output]


def _material(name: str, setup: Setup) -> Material:
    mission, kind = definition.load_mission(Path.cwd(), name)
    home = home_of(name, setup)
    return Material(name, mission, kind, home.memory(), home)
