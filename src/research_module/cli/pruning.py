"""`prune`."""

from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from research_module.cli import options, terminal

if TYPE_CHECKING:
    from research_module.api.pruning import Pruning

app = typer.Typer()


@app.command()
def prune(
    older_than: Annotated[
        float | None,
        Option(metavar="DAYS", help="Only runs untouched this long. Default without --keep: 30."),
    ] = None,
    keep: Annotated[int | None, Option(metavar="N", help="Spare the N newest runs.")] = None,
    resumable: Annotated[
        bool, Option("--resumable", help="Also remove runs that could still be resumed.")
    ] = False,
    dry_run: Annotated[
        bool, Option("--dry-run", help="List what would go, and remove nothing.")
    ] = False,
    yes: options.Yes = False,
    as_json: options.Json = False,
) -> int:
    """Remove old runs and stale cache entries. Mission baselines and the vault stay."""
    from research_module.api.configuration import load_setup
    from research_module.api.pruning import carry_out, plan_pruning

    pruning = plan_pruning(load_setup(), days=older_than, keep=keep, resumable=resumable)
    if not dry_run and (not pruning.removals or _agreed(pruning, yes)):
        pruning = carry_out(pruning)
    code = 1 if pruning.faults else 0
    if as_json:
        outcome = {"status": "failed" if code else "success", "bytes": pruning.total_bytes}
        terminal.out_json(outcome | pruning.model_dump(mode="json"))
    else:
        terminal.out(_account(pruning))
    return code


def _agreed(pruning: "Pruning", yes: bool) -> bool:
    if not terminal.is_attended(yes):
        return True
    terminal.say(_account(pruning))
    if not terminal.confirm("Remove them?", default=False):
        raise typer.Abort
    return True


def _account(pruning: "Pruning") -> str:
    verb = "Would remove" if pruning.dry_run else "Removed"
    lines = [f"{verb} {item.path.name}" for item in pruning.removals if item.kind == "run"]
    lines += [f"Kept {run_id}: {reason}" for run_id, reason in pruning.kept.items()]
    lines += pruning.faults
    if not pruning.removals:
        return "\n".join([*lines, "Nothing to remove."])
    count = [item.kind for item in pruning.removals].count
    total = (
        f"{verb} {pruning.total_bytes / 2**20:.1f} MiB (runs: {count('run')}, "
        f"abandoned folders: {count('abandoned')}, cache entries: {count('cache')})."
    )
    return "\n".join([*lines, total])
