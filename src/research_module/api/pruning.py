"""`research prune`: finds what can go from the workspace and the cache, and removes it."""

import math
import re
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import Field

from research_module.api.configuration import Setup
from research_module.api.workspace import EXAMPLE, RunSummary, list_runs
from research_module.contracts.base import Record
from research_module.contracts.errors import BusyError, InputError, NewerFormatError, ResearchError
from research_module.contracts.layout import SETTINGS
from research_module.contracts.state import STATE
from research_module.engine import envelopes
from research_module.engine.ownership import is_owned
from research_module.wiring.services import cache_folder

_DAY = 86_400
_USUAL_DAYS = 30
# Longer than anything takes to be written, or than a run of another version goes on reading.
_GRACE_SECONDS = _DAY
_ABANDONED = re.compile(r"\.(new|pruned|text)-[0-9a-f]{16}")
_VERSION = re.compile("[0-9a-f]{12}")
_BUSY = "it is busy"

type Kind = Literal["run", "abandoned", "cache"]


class Removal(Record):
    kind: Kind
    path: Path
    bytes: int
    changed: float = Field(exclude=True)


class Pruning(Record):
    dry_run: bool
    removals: list[Removal]
    kept: dict[str, str]  # why each run that is old enough stays
    faults: list[str] = []

    @property
    def total_bytes(self) -> int:
        return sum(removal.bytes for removal in self.removals)


class _OldRuns(NamedTuple):
    cutoff: float
    spared: int

    def of(self, runs: list[RunSummary]) -> list[RunSummary]:
        return [run for run in runs[self.spared :] if _changed("run", run.run_path) < self.cutoff]


def plan_pruning(
    setup: Setup, *, days: float | None = None, keep: int | None = None, resumable: bool = False
) -> Pruning:
    """Removes nothing. With both `days` and `keep`, a run goes only if both allow it."""
    for flag, value in (("--older-than", days), ("--keep", keep)):
        if value is not None and not 0 <= value < math.inf:
            raise InputError(f"{flag} {value:g} must be a number, zero or more")
    workspace, now = setup.config.workspace, time.time()
    cutoff = now - (_USUAL_DAYS if days is None else days) * _DAY
    by_number_alone = days is None and keep is not None
    old_runs = _OldRuns(math.inf if by_number_alone else cutoff, keep or 0)
    runs = _runs_in(workspace)
    needed = _followed_up(runs)
    reasons = {run.run_path: _reason_to_keep(run, needed, resumable) for run in old_runs.of(runs)}
    doomed = [root for root, reason in reasons.items() if not reason]
    missions = _mission_run_folders(workspace)
    for folder in missions:
        # The baseline is outside these folders, and a mission only ever resumes its newest run.
        runs = _runs_in(folder)
        doomed += [run.run_path for run in old_runs.of(runs) if run is not runs[0]]
    settled = now - _GRACE_SECONDS
    cache = _stale_cache(cache_folder(setup.config, setup.env), cutoff, settled)
    return Pruning(
        dry_run=True,
        removals=[
            *(_removal("run", root) for root in doomed),
            *(_removal("abandoned", path) for path in _abandoned([workspace, *missions], settled)),
            *(_removal("cache", path) for path in cache),
        ],
        kept={root.name: reason for root, reason in reasons.items() if reason},
    )


def carry_out(plan: Pruning) -> Pruning:
    """One thing that cannot be removed does not stop the rest."""
    removed: list[Removal] = []
    kept, faults = dict(plan.kept), list[str]()
    for removal in plan.removals:
        try:
            _remove(removal)
            removed.append(removal)
        except FileNotFoundError:
            continue  # another prune was quicker
        except BusyError:
            kept[removal.path.name] = _BUSY
        except OSError as error:
            faults.append(f"Cannot remove {removal.path}: {error.strerror}")
    return Pruning(dry_run=False, removals=removed, kept=kept, faults=faults)


def _runs_in(folder: Path) -> list[RunSummary]:
    """Newest first. A folder whose state cannot be read has no topic, and may be no run at all."""
    runs = list_runs(folder)
    return [r for r in runs if r.topic and r.run_id != EXAMPLE and not r.run_path.is_symlink()]


def _mission_run_folders(workspace: Path) -> list[Path]:
    folders = sorted(workspace.glob("missions/*/runs"))
    return [folder for folder in folders if folder.resolve() == folder and _is_known(folder.parent)]


def _is_known(folder: Path) -> bool:
    try:
        envelopes.require_known_format(folder)
    except NewerFormatError:
        return False
    return True


def _can_resume(run: RunSummary) -> bool:
    return run.state != "finished" or run.failure_category not in (None, "F3")


def _followed_up(runs: list[RunSummary]) -> dict[str, str]:
    needed: dict[str, str] = {}
    for run in filter(_can_resume, runs):
        with suppress(ResearchError):
            if earlier := envelopes.load(run.run_path, SETTINGS).from_run:
                needed[Path(earlier).name] = f"the unfinished run {run.run_id} follows it up"
    return needed


def _reason_to_keep(run: RunSummary, needed: dict[str, str], resumable: bool) -> str | None:
    if is_owned(run.run_path):
        return _BUSY
    if not _is_known(run.run_path):
        return "a newer release wrote it"
    if run.run_id in needed:
        return needed[run.run_id]
    if _can_resume(run) and not resumable:
        return "it can be resumed (--resumable removes it)"
    return None


def _abandoned(parents: list[Path], settled: float) -> list[Path]:
    folders = [folder for parent in parents for folder in _folders(parent, _ABANDONED)]
    return [folder for folder in folders if _changed("abandoned", folder) < settled]


def _stale_cache(cache: Path, cutoff: float, settled: float) -> Iterator[Path]:
    from research_module.sources.library.cache import reader_version

    parents = [path for path in (cache / "documents", cache / "index") if not path.is_symlink()]
    for version in (folder for parent in parents for folder in _folders(parent, _VERSION)):
        old_reader = version.parent.name == "documents" and version.name != reader_version()
        unused_since = settled if old_reader else min(cutoff, settled)
        files = sorted(_files(version))
        unused = [file for file in files if _last_used(file) < unused_since]
        yield from [version] if unused and unused == files else unused


def _folders(parent: Path, name: re.Pattern[str]) -> list[Path]:
    named = [path for path in sorted(parent.glob("*")) if name.fullmatch(path.name)]
    return [path for path in named if _is_folder(path)]


def _is_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()


def _files(folder: Path) -> Iterator[Path]:
    """A link counts as a file, and is never followed."""
    return (parent / name for parent, _, names in folder.walk() for name in names)


def _last_used(file: Path) -> float:
    with suppress(OSError):
        status = file.lstat()
        return max(status.st_atime, status.st_mtime)
    return math.inf


def _changed(kind: Kind, path: Path) -> float:
    with suppress(OSError):
        return (path / STATE.path if kind == "run" else path).lstat().st_mtime
    return math.inf


def _removal(kind: Kind, path: Path) -> Removal:
    size = 0
    for file in _files(path) if _is_folder(path) else [path]:
        with suppress(OSError):
            size += file.lstat().st_size
    return Removal(kind=kind, path=path, bytes=size, changed=_changed(kind, path))


def _remove(removal: Removal) -> None:
    path = _withdraw(removal) if removal.kind == "run" else removal.path
    if _is_folder(path):
        shutil.rmtree(path)
    else:
        path.unlink()


def _withdraw(run: Removal) -> Path:
    """Renamed first, so that a kill leaves no half of a run. Owning it would need free space."""
    run.path.lstat()
    if is_owned(run.path) or _changed("run", run.path) != run.changed:
        raise BusyError(_BUSY)
    withdrawn = run.path.rename(run.path.with_name(f".pruned-{secrets.token_hex(8)}"))
    if is_owned(withdrawn):
        withdrawn.rename(run.path)
        raise BusyError(_BUSY)
    return withdrawn
