"""`runs`, `status`, `show` and `export`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from research_module.cli import options, terminal

app = typer.Typer()


def locate(reference: str) -> Path:
    from research_module.api.configuration import load_setup
    from research_module.api.workspace import find_run

    return find_run(load_setup().config.workspace, reference)


@app.command()
def runs(as_json: options.Json = False) -> None:
    """List the runs in the workspace, newest first."""
    from research_module.api.configuration import load_setup
    from research_module.api.workspace import list_runs
    from research_module.cli.run_views import runs_table

    found = list_runs(load_setup().config.workspace)
    if as_json:
        terminal.out_json({"runs": [run.model_dump(mode="json") for run in found]})
    else:
        terminal.out(runs_table(found))


@app.command()
def status(run: options.RunReference = "latest", as_json: options.Json = False) -> None:
    """Show where a run stands."""
    from research_module.api.status import run_status
    from research_module.cli.run_views import status_text

    found = run_status(locate(run))
    if as_json:
        terminal.out_json(found.model_dump(mode="json"))
    else:
        terminal.out(status_text(found))


@app.command()
def show(
    part: Annotated[
        str,
        Argument(
            metavar="PART", help="report, brief, aar, dossier, sources, claims, cost or trace."
        ),
    ],
    run: options.RunReference = "latest",
    fenced: options.Fenced = False,
    as_json: options.Json = False,
) -> None:
    """Print one part of a run."""
    from research_module.api import showing
    from research_module.api.fencing import fenced_data, fenced_text

    shown = showing.show(locate(run), part)
    if as_json:
        terminal.out_json(fenced_data(shown.data) if fenced else shown.data)
    elif fenced:
        terminal.out(fenced_text(shown.text))
    elif shown.markdown:
        terminal.out_markdown(shown.text)
    else:
        terminal.out(shown.text)


@app.command()
def export(
    format: Annotated[
        str, Option("--format", "-f", metavar="F", help="html, pdf, docx, bibtex or csv.")
    ] = "html",
    run: options.RunReference = "latest",
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="Default: the run's exports folder."),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Write a report in another format, and print the file's path."""
    from research_module.api.exports import export_run

    exported = export_run(locate(run), format, output)
    path, warnings = exported.path, exported.warnings
    for warning in warnings:
        terminal.say(f"Warning: {warning}")
    if as_json:
        terminal.out_json(
            {"status": "success", "format": format, "path": path, "warnings": warnings}
        )
    else:
        terminal.out(str(path))
