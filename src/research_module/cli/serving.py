"""`serve`."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from research_module.cli import options, terminal

app = typer.Typer()


@app.command()
def serve(
    port: Annotated[int, Option(metavar="N", min=0, max=65535, help="0 takes a free one.")] = 8420,
    host: Annotated[
        str, Option(metavar="H", help="Any but loopback needs RESEARCH_SERVE_TOKEN.")
    ] = "127.0.0.1",
    allow_folder: Annotated[
        list[Path] | None,
        Option(metavar="DIR", help="Another folder whose files requests may name. Repeatable."),
    ] = None,
    as_json: options.Json = False,
) -> int:
    """Serve the web app and the HTTP API."""
    from research_module.extras import require_extra

    require_extra("web")
    from research_module.api.configuration import load_setup
    from research_module.api.limits import Limits
    from research_module.web import server

    limits = Limits.of(load_setup(), allow_folder or [])

    def announce(url: str) -> None:
        terminal.say(f"Serving at {url} (Ctrl-C stops the server; runs go on without it).")
        terminal.say(f"Sources may be under: {', '.join(map(str, limits.folders))}")
        if as_json:
            terminal.out_json({"url": url, "folders": limits.folders})
            sys.stdout.flush()

    with suppress(KeyboardInterrupt):  # the ordinary way to stop
        server.serve(limits, host, port, announce)
    return 0
