"""`skill install` and `mcp`: the ways in for coding agents."""

import signal
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from research_module.cli import options, terminal

app = typer.Typer()
skill = typer.Typer(help="Teach a coding agent to use this command.")
app.add_typer(skill, name="skill")

_CHANGES = {
    "created": "Wrote {}",
    "upgraded": "Upgraded {}",
    "current": "Up to date: {}",
    "edited": "Kept your version of {}. To replace it, delete it and install again.",
}


@skill.command()
def install(
    agent: Annotated[
        list[str] | None,
        Option(
            metavar="NAME",
            help="Such as claude, codex, gemini, copilot, cursor or aider. Repeatable. "
            "Default: the two folders that most agents read.",
        ),
    ] = None,
    user: Annotated[
        bool, Option("--user", help="Install in your home folder, not in this one.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Write the skill where agents look for it. An edited file is kept."""
    from research_module.api.agent_skill import install_skill

    installed = install_skill(agent or [], user=user)
    if as_json:
        terminal.out_json({"status": "success", **installed.model_dump(mode="json")})
        return
    report = terminal.say if installed.text else terminal.out
    for file in installed.files:
        report(_CHANGES[file.change].format(file.path))
    if installed.text:
        terminal.say("That agent has no skills folder. Add this text to its instructions:")
        terminal.out(installed.text)


@app.command()
def mcp(
    allow_folder: Annotated[
        list[Path] | None,
        Option(metavar="DIR", help="Let callers name sources here too. Repeatable."),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Serve runs, audits, missions and the vault over MCP (stdio)."""
    from research_module.api.configuration import load_setup
    from research_module.api.limits import Limits
    from research_module.extras import require_extra

    require_extra("mcp")
    limits = Limits.of(load_setup(), allow_folder or [])
    from research_module.mcp.server import build_server

    # There is nothing to clean up, and an exception would wait for the thread that reads stdin.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.SIG_DFL)
    build_server(limits).run()
