"""`skill install` and `mcp`: the ways in for coding agents."""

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
