"""`verify`, `audit` and `doctor`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument

from research_module.cli import options, terminal
from research_module.cli.inspecting import locate

app = typer.Typer()

_LEVEL_MARKS = {"ok": "✓", "warn": "!", "fail": "✗"}


@app.command()
def verify(run: options.RunReference = "latest", as_json: options.Json = False) -> int:
    """Re-check a run's hashes and chain of proof. Needs no network and no key."""
    from research_module.api.verification import verify_run
    from research_module.text.counting import counted

    result = verify_run(locate(run))
    files = counted(result.files_checked, "file")
    if as_json:
        terminal.out_json(result.model_dump(mode="json"))
    elif not result.ok:
        terminal.out("\n".join([f"{result.run_id} does not verify:", *result.faults]))
    elif result.has_report:
        claims = counted(result.claims_checked, "claim")
        quotes = counted(result.quotes_checked, "quote")
        terminal.out(f"{result.run_id} verifies: {files}, {claims} and {quotes}.")
    else:
        terminal.out(f"{result.run_id} has no report; no fault in its {files}.")
    return 0 if result.ok else 1


@app.command()
def audit(
    file: Annotated[Path, Argument(metavar="FILE", help="A Markdown, HTML, DOCX or PDF report.")],
    model: options.Model = None,
    offline: options.Offline = False,
    depth: options.Depth = None,
    votes: options.Votes = None,
    refutations: options.Refutations = None,
    budget: options.Budget = None,
    time: options.Time = None,
    yes: options.Yes = False,
    fenced: options.Fenced = False,
    as_json: options.Json = False,
) -> int:
    """Check anyone's report against the sources it cites."""
    from research_module.api.audits import audit_output, run_audit
    from research_module.api.configuration import load_setup
    from research_module.cli.audit_view import present_audit
    from research_module.cli.sitting import attend

    setup = load_setup()
    flags = {"model": model, "offline": offline, "depth": depth, "budget": budget, "time": time}
    flags |= {"votes": votes, "refutations": refutations}
    output = attend(
        lambda attendance: run_audit(file, flags, setup, attendance),
        setup,
        yes=yes,
        interrupted=audit_output,
    )
    return present_audit(output, as_json, fenced=fenced)


@app.command()
def doctor(as_json: options.Json = False) -> int:
    """Check keys, models, search and the workspace. Spends nothing."""
    from research_module.api.doctor import check_health

    health = check_health()
    if as_json:
        terminal.out_json(health.model_dump(mode="json"))
        return 0 if health.ok else 1
    width = max(len(finding.topic) for finding in health.findings)
    for finding in health.findings:
        terminal.out(f"{_LEVEL_MARKS[finding.level]} {finding.topic:<{width}}  {finding.detail}")
        if finding.fix:
            terminal.out(f"  {'':<{width}}  → {finding.fix}")
    return 0 if health.ok else 1
