"""`mission create`, `run`, `status`, `show` and `kinds`."""

import json
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Argument, Option

from research_module.cli import options, terminal
from research_module.contracts.errors import InputError

if TYPE_CHECKING:
    from research_module.api.mission_views import MissionStatus

app = typer.Typer(name="mission", help="Watch sources, and report only what changed.")

Name = Annotated[str, Argument(metavar="NAME", help="The mission in missions/NAME.toml.")]

_HEALTH_MARKS = {"waiting": "·", "ok": "✓", "unread": "!", "failing": "✗"}


@app.command()
def create(
    name: Name,
    kind: Annotated[str, Option("--kind", metavar="KIND", help="See: research mission kinds")],
    watch: Annotated[
        list[str] | None,
        Option("--watch", metavar="SUBJECT=PATH|URL", help="A page, file or folder. Repeatable."),
    ] = None,
    us: Annotated[str | None, Option("--us", metavar="SUBJECT", help="Our own product.")] = None,
    yes: options.Yes = False,
    as_json: options.Json = False,
) -> None:
    """Write missions/NAME.toml. A home page also adds its pricing, changelog, blog and jobs."""
    from research_module.api.configuration import load_setup
    from research_module.api.mission_creation import create_mission

    created = create_mission(name, load_setup(), kind=kind, watch=watch or [], us=us)
    if as_json:
        terminal.out_json({"status": "success", **created.model_dump(mode="json")})
        return
    terminal.out("\n".join([f"Wrote missions/{created.path.name}.", *created.notes]))
    terminal.out(f"To store the baseline: research mission run {name}")


@app.command()
def run(
    name: Name,
    research: Annotated[
        bool, Option("--research", help="Research the strongest signals on the web.")
    ] = False,
    require_baseline: Annotated[
        bool, Option("--require-baseline", help="Fail rather than start a new baseline.")
    ] = False,
    model: options.Model = None,
    budget: options.Budget = None,
    time: options.Time = None,
    yes: options.Yes = False,
    fenced: options.Fenced = False,
    as_json: options.Json = False,
) -> int:
    """Read every source, and print a digest of what changed."""
    from research_module.api.configuration import load_setup
    from research_module.api.fencing import fenced_data, fenced_text
    from research_module.api.missions import mission_output, run_mission_with
    from research_module.cli.sitting import attend

    setup = load_setup()
    output = attend(
        lambda attendance: run_mission_with(
            name,
            setup,
            attendance,
            research=research,
            require_baseline=require_baseline,
            budget=budget,
            time=time,
            model=model,
        ),
        setup,
        yes=yes,
        interrupted=lambda run: mission_output(name, run, interrupted=True),
    )
    if as_json:
        data = output.model_dump(mode="json")
        terminal.out_json(fenced_data(data) if fenced else data)
    elif output.digest_path:
        digest = output.digest_path.read_text(encoding="utf-8")
        if fenced:
            terminal.out(fenced_text(digest))
        else:
            terminal.out_markdown(digest)
    label = "Error" if output.status == "failed" else "Partial"
    prefix = f"{label} ({output.failure_category}): " if output.failure_category else ""
    terminal.say(prefix + output.message)
    if output.digest_path:
        terminal.say(f"Outputs (${output.total_cost_usd:.2f}): {output.digest_path.parent}")
    return output.exit_code


@app.command()
def status(
    name: Annotated[str | None, Argument(metavar="[NAME]", help="Default: all missions.")] = None,
    as_json: options.Json = False,
) -> None:
    """Show when missions last ran, or one mission's source health."""
    from research_module.api.configuration import load_setup
    from research_module.api.mission_views import list_missions, mission_status

    if name is None:
        missions = list_missions(load_setup())
        if as_json:
            terminal.out_json({"missions": [m.model_dump(mode="json") for m in missions]})
        else:
            none = "No mission here yet. See: research mission create --help"
            terminal.out("\n".join(map(_headline, missions)) or none)
        return
    mission = mission_status(name, load_setup())
    if mission.problem:
        raise InputError(mission.problem)
    if as_json:
        terminal.out_json(mission.model_dump(mode="json"))
        return
    terminal.out(_headline(mission))
    for source in mission.sources:
        read = f"read {source.last_read:%Y-%m-%d %H:%M}" if source.last_read else "never read"
        changed = source.last_changed and f"changed {source.last_changed:%Y-%m-%d}"
        trouble = source.note and f"unread ({source.failures} in a row): {source.note}"
        details = ", ".join(filter(None, [read, changed, trouble]))
        terminal.out(f"{_HEALTH_MARKS[source.health]} {source.subject}  {source.url}  {details}")


@app.command()
def show(
    what: Annotated[Literal["output"], Argument(metavar="output")],
    name: Name,
    part: Annotated[
        str | None,
        Option(
            "--part", metavar="P", help="digest (the default), changes, battlecard, ... or all."
        ),
    ] = None,
    format: Annotated[
        str, Option("--format", "-f", metavar="F", help="markdown, html, atom or json.")
    ] = "markdown",
    fenced: options.Fenced = False,
    as_json: options.Json = False,
) -> None:
    """Print the latest digest, or another of a mission's outputs."""
    from research_module.api.configuration import load_setup
    from research_module.api.fencing import fenced_data, fenced_text
    from research_module.api.mission_views import show_output

    format = "json" if as_json else format
    text = show_output(name, load_setup(), part=part, format=format)
    if format == "json":
        terminal.out_json(fenced_data(json.loads(text)) if fenced else json.loads(text))
    elif fenced:
        terminal.out(fenced_text(text))
    elif format == "markdown":
        terminal.out_markdown(text)
    else:
        terminal.out(text)


@app.command()
def kinds(as_json: options.Json = False) -> None:
    """List the kinds of mission, with your own from missions/kinds/."""
    from research_module.api.mission_views import list_kinds

    found = list_kinds()
    if as_json:
        terminal.out_json({"kinds": [kind.model_dump() for kind in found]})
    else:
        terminal.out("\n".join(f"{kind.name:<20}{kind.description}" for kind in found))


def _headline(mission: "MissionStatus") -> str:
    if mission.problem:
        return f"{mission.name}: {mission.problem}"
    unread = sum(source.failures > 0 for source in mission.sources)
    parts = [
        mission.state,
        f"last run {mission.last_run:%Y-%m-%d %H:%M}" if mission.last_run else "never run",
        f"sources: {len(mission.sources)}" + (f" ({unread} unread)" if unread else ""),
        f"signals to review: {mission.new_signals}",
        f"deliveries pending: {mission.pending_deliveries}" if mission.pending_deliveries else "",
    ]
    return f"{mission.name} ({mission.kind}): {', '.join(filter(None, parts))}"
