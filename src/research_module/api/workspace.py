"""Finds and lists the runs in a workspace."""

import re
import secrets
import unicodedata
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, computed_field

from research_module.contracts.costs import COST_REPORT
from research_module.contracts.errors import (
    FailureCategory,
    InputError,
    IntegrityError,
    NewerFormatError,
)
from research_module.contracts.state import STATE, Activity, Failure, RunKind, RunState, Status
from research_module.engine import envelopes
from research_module.engine.failures import error_of, failure_of
from research_module.engine.ownership import is_owned

LATEST = "latest"
EXAMPLE = "example"
_SLUG_LENGTH = 32
_MALFORMED = (OSError, ValueError, KeyError, TypeError)


class RunSummary(BaseModel):
    model_config = ConfigDict(defer_build=True)

    run_id: str
    run_path: Path
    kind: RunKind = "research"
    topic: str
    created: datetime
    state: Activity
    status: Status | None = None
    failure: Failure | None = Field(default=None, exclude=True)
    total_cost_usd: float = 0.0

    @computed_field
    @property
    def failure_category(self) -> FailureCategory | None:
        return self.failure.category if self.failure else None

    @computed_field
    @property
    def message(self) -> str:
        return str(error_of(self.failure)) if self.failure else ""


def new_run_id(topic: str) -> str:
    """Short, safe on any file system, and in date order."""
    parts = [f"{datetime.now():%Y%m%d}", slug_of(topic), secrets.token_hex(3)]
    return "-".join(filter(None, parts))


def slug_of(topic: str) -> str:
    """Its first words in ASCII, which may be none."""
    plain = unicodedata.normalize("NFKD", topic).encode("ascii", "ignore").decode().lower()
    slug = ""
    for word in re.findall("[a-z0-9]+", plain):
        if len(slug) + len(word) > _SLUG_LENGTH:
            break
        slug += f"{word}-"
    return slug.removesuffix("-")


def read_state(root: Path) -> RunState:
    try:
        return envelopes.load(root, STATE)
    except IntegrityError as error:
        raise IntegrityError(error.cause, "Restore it from a copy, or start a new run.") from None


def activity_of(root: Path, stored: Activity) -> Activity:
    return "interrupted" if stored in ("running", "waiting") and not is_owned(root) else stored


def is_run(folder: Path) -> bool:
    return (folder / STATE.path).is_file() or (folder / "settings.json").is_file()


def list_runs(workspace: Path) -> list[RunSummary]:
    """Newest first."""
    summaries = [_summarise(root) for root in _run_folders(workspace)]
    return sorted(summaries, key=lambda run: (run.created, run.run_id), reverse=True)


def find_run(workspace: Path, reference: str | None = None) -> Path:
    """By id, unique prefix, folder or `latest`."""
    if reference is None or reference == LATEST:
        return _latest(workspace)
    if reference.strip():
        for folder in (workspace / reference, Path(reference).expanduser()):
            if len(folder.name) < 255 and is_run(folder):
                return folder.resolve()
    matches = [root for root in _run_folders(workspace) if root.name.startswith(reference)]
    matches = matches or _mission_runs(workspace, reference)
    if len(matches) == 1 and reference:
        return matches[0]
    if len(matches) > 1:
        names = ", ".join(sorted(root.name for root in matches)[:5])
        raise InputError(f"{reference!r} fits several runs: {names}", "Give more of the id.")
    raise InputError(f"There is no run {reference!r} in {workspace}", "See: research runs")


def _mission_runs(workspace: Path, prefix: str) -> list[Path]:
    roots = workspace.glob("missions/*/runs/*")
    return [root for root in roots if root.name.startswith(prefix) and is_run(root)]


def _latest(workspace: Path) -> Path:
    runs = list_runs(workspace)
    if not runs:
        raise InputError(
            f"There is no run in {workspace} yet", 'Start one: research run "QUESTION" --source DIR'
        )
    return min(runs, key=lambda run: (run.run_id == EXAMPLE, run.kind != "research")).run_path


def _run_folders(workspace: Path) -> list[Path]:
    if not workspace.is_dir():
        return []
    return [root for root in workspace.iterdir() if not root.name.startswith(".") and is_run(root)]


def _summarise(root: Path) -> RunSummary:
    """A long list of runs cannot afford to parse every step of each."""
    try:
        fields = envelopes.read_head(root / STATE.path, until="inputs")["data"]
        summary = RunSummary.model_validate({**fields, "run_id": root.name, "run_path": root})
    except NewerFormatError as error:
        return _unreadable(root, failure_of(error))
    except _MALFORMED:
        return _unreadable(root, Failure(category="F5", cause=f"{STATE.path} cannot be read"))
    summary.state = activity_of(root, summary.state)
    with suppress(NewerFormatError, *_MALFORMED):
        costs = envelopes.read_head(root / COST_REPORT.path, until="total")["data"]
        summary.total_cost_usd = costs["total_cost_usd"]
    return summary


def _unreadable(root: Path, failure: Failure) -> RunSummary:
    return RunSummary(
        run_id=root.name,
        run_path=root,
        topic="",
        created=datetime.fromtimestamp(root.stat().st_mtime, UTC),
        state="finished",
        status="failed",
        failure=failure,
    )
