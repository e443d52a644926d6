"""`run`, `resume` and `continue`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from research_module.cli import options

app = typer.Typer()


@app.command()
def run(
    context: typer.Context,
    topic: Annotated[str, Argument(metavar="TOPIC", help="The question to research.")] = "",
    source: options.Sources = None,
    web: options.Web = False,
    offline: options.Offline = False,
    model: options.Model = None,
    provider: options.Providers = None,
    budget: options.Budget = None,
    time: options.Time = None,
    depth: options.Depth = None,
    angles: options.Angles = None,
    rounds: options.Rounds = None,
    max_sources: options.MaxSources = None,
    votes: options.Votes = None,
    refutations: options.Refutations = None,
    concurrency: options.Concurrency = None,
    words: options.Words = None,
    max_claims: options.MaxClaims = None,
    allow_domain: options.AllowDomains = None,
    deny_domain: options.DenyDomains = None,
    since: options.Since = None,
    register: options.Register = None,
    domain_notes: options.DomainNotes = None,
    inference_depth: options.InferenceDepth = None,
    until: Annotated[
        str | None, Option(metavar="PHASE", help="Stop after scope, plan or fanout.")
    ] = None,
    offline_scoper: options.OfflineScoper = False,
    from_run: Annotated[
        str | None, Option("--from", metavar="RUN", help="Follow up on an earlier run.")
    ] = None,
    run_id: Annotated[
        str | None,
        Option("--id", metavar="KEY", help="Start, resume or return the run with this id."),
    ] = None,
    resume: Annotated[str | None, Option(metavar="RUN", help="Resume a run instead.")] = None,
    vault: options.Vault = None,
    accept_edits: options.AcceptEdits = False,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="Also write the report here."),
    ] = None,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Print the most it could cost, and spend nothing.")
    ] = False,
    yes: options.Yes = False,
    as_json: options.Json = False,
) -> int:
    """Research a question and print the report."""
    from research_module.cli.sitting import start

    flags = {name: value for name, value in context.params.items() if name != "as_json"}
    return start(flags, as_json=as_json)


@app.command()
def resume(
    run: options.RunReference = "latest",
    budget: options.Budget = None,
    time: options.Time = None,
    accept_edits: options.AcceptEdits = False,
    repair: Annotated[
        bool, Option("--repair", help="Redo the steps whose files are damaged.")
    ] = False,
    yes: options.Yes = False,
    as_json: options.Json = False,
) -> int:
    """Finish a run, repeating no finished work."""
    from research_module.cli.sitting import start

    flags = {"budget": budget, "time": time, "accept_edits": accept_edits, "repair": repair}
    return start({"resume": run, "yes": yes, **flags}, as_json=as_json)


@app.command("continue")
def continue_(
    run: options.RunReference = "latest",
    accept_edits: options.AcceptEdits = False,
    yes: options.Yes = False,
    as_json: options.Json = False,
) -> int:
    """Run the next phase only."""
    from research_module.cli.sitting import start

    flags = {"resume": run, "yes": yes, "accept_edits": accept_edits}
    return start(flags, as_json=as_json, one_phase=True)
