"""The `research` command. Commands import what they need when they run, so help stays quick."""

import gc
import os
import signal
import sys
from contextlib import suppress
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from research_module.cli import (
    agents,
    checking,
    cluster,
    inspecting,
    missions,
    pruning,
    running,
    serving,
    terminal,
    vault,
)
from research_module.contracts.errors import InputError, IntegrityError, ResearchError

_OBJECTS_PER_COLLECTION = 200_000


class _Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:  # typer would exit in silence, leaving --json with no value
            raise typer.Abort from None


app = typer.Typer(
    name="research",
    cls=_Commands,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for commands in (running, inspecting, checking, pruning, agents, serving):
    app.add_typer(commands.app)
app.add_typer(missions.app)
app.add_typer(vault.app)
app.add_typer(cluster.app)


@app.callback(invoke_without_command=True)
def _root(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Turn a question into a report in which every statement is checked against its source.

    \b
    Start with: research run "YOUR QUESTION" --source FOLDER
    """
    if version:
        from importlib.metadata import version as version_of

        terminal.out(f"research {version_of('research')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        terminal.out(context.get_help())


def main() -> None:
    terminal.use_utf8()
    # The default for SIGTERM would skip the clean-up and the resume command.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # Most commands only import and exit, and would spend a tenth of that looking for garbage.
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    # Or pydantic would read the metadata of every installed package, in search of plugins.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    code = run_command(sys.argv[1:])
    gc.freeze()
    sys.exit(code)


def run_command(arguments: list[str]) -> int:
    if arguments[:1] == ["--json"]:
        arguments = [*arguments[1:], "--json"]
    as_json = "--json" in arguments
    try:
        code = app(arguments, prog_name="research", standalone_mode=False)
        sys.stdout.flush()
        return code if isinstance(code, int) else 0
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        with suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (KeyboardInterrupt, typer.Abort):
        return terminal.interrupted(as_json)
    except typer.TyperException as error:
        return terminal.fail(_usage_error(error), as_json)
    except ResearchError as error:
        return terminal.fail(error, as_json)
    except Exception as error:
        if os.environ.get("RESEARCH_DEBUG"):
            raise
        cause = f"Internal error: {type(error).__name__}: {error}"
        return terminal.fail(IntegrityError(cause, "RESEARCH_DEBUG=1 shows where."), as_json)


def _usage_error(error: typer.TyperException) -> InputError:
    context = getattr(error, "ctx", None)
    command = context.command_path if context else "research"
    return InputError(error.format_message(), f"See: {command} --help")
