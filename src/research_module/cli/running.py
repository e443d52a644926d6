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
    source: Annotated[
        list[str] | None,
        Option(
            "--source",
            "-s",
            metavar="PATH|URL",
            help="A file, folder, page or URL/* to research. Repeatable. Default: the web.",
        ),
    ] = None,
    web: Annotated[bool, Option("--web", help="Search the web as well as the sources.")] = False,
    offline: options.Offline = False,
    model: options.Model = None,
    provider: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Only perplexity, anthropic, openai, gemini or search."),
    ] = None,
    budget: options.Budget = None,
    time: options.Time = None,
    depth: options.Depth = None,
    angles: Annotated[int | None, Option(metavar="N", help="Most sub-questions to plan.")] = None,
    rounds: Annotated[int | None, Option(metavar="N", help="Most rounds of research.")] = None,
    max_sources: Annotated[int | None, Option(metavar="N", help="Most sources to use.")] = None,
    votes: options.Votes = None,
    refutations: options.Refutations = None,
    concurrency: Annotated[int | None, Option(metavar="N", help="Tasks at once, to 20.")] = None,
    words: Annotated[int | None, Option(metavar="N", help="Most words in the report.")] = None,
    max_claims: Annotated[int | None, Option(metavar="N", help="Most claims to check.")] = None,
    allow_domain: Annotated[
        list[str] | None, Option(metavar="D", help="Use only these domains, such as *.gov.")
    ] = None,
    deny_domain: Annotated[
        list[str] | None, Option(metavar="D", help="Never use these domains.")
    ] = None,
    since: Annotated[
        str | None, Option(metavar="DATE", help="Drop pages published before YYYY-MM-DD.")
    ] = None,
    register: Annotated[
        str | None, Option(metavar="R", help="teach, survey, analyze (the default) or advocate.")
    ] = None,
    domain_notes: Annotated[
        str | None, Option(metavar="TEXT", help="What writers should know of the field.")
    ] = None,
    inference_depth: Annotated[
        str | None, Option(metavar="D", help="none, cautious (the default) or bold.")
    ] = None,
    until: Annotated[
        str | None, Option(metavar="PHASE", help="Stop after scope, plan or fanout.")
    ] = None,
    offline_scoper: Annotated[
        bool, Option("--offline-scoper", help="Scope without the model.")
    ] = False,
    from_run: Annotated[
        str | None, Option("--from", metavar="RUN", help="Follow up on an earlier run.")
    ] = None,
    run_id: Annotated[
        str | None,
        Option("--id", metavar="KEY", help="Start, resume or return the run with this id."),
    ] = None,
    resume: Annotated[str | None, Option(metavar="RUN", help="Resume a run instead.")] = None,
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
