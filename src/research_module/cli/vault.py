"""`research vault`."""

from dataclasses import asdict
from typing import Annotated, Any

import typer
from typer import Argument, Option

from research_module.api.paths import portable
from research_module.cli import options, terminal

app = typer.Typer(
    name="vault",
    help="Search and look after the notes that runs keep.",
    rich_markup_mode=None,
)

Reference = Annotated[str, Argument(metavar="NOTE", help="An id, file name, title or URL.")]
Limit = Annotated[int, Option("--limit", "-n", metavar="N", help="Most notes to print.")]
Kind = Annotated[str | None, Option("--kind", metavar="K", help="source, report or note.")]
_STATUSES = "draft, review, evergreen, stale, deprecated or archived."
Status = Annotated[str | None, Option("--status", metavar="S", help=_STATUSES)]


@app.command()
def sync(
    rebuild: Annotated[bool, Option("--rebuild", help="Discard the index first.")] = False,
    vault: options.Vault = None,
    as_json: options.Json = False,
) -> None:
    """Bring the index up to date with the notes."""
    from research_module.api.configuration import load_setup
    from research_module.api.vault import sync_vault
    from research_module.cli.vault_views import synced_text

    synced = sync_vault(load_setup(), slug=vault, rebuild=rebuild)
    _print(asdict(synced), synced_text(synced), as_json)


# A query may begin with a hyphen, as `--force` does.
@app.command(context_settings={"ignore_unknown_options": True})
def search(
    query: Annotated[list[str], Argument(metavar="QUERY", help='Words, or a "quoted phrase".')],
    semantic: Annotated[bool, Option("--semantic", help="Search by meaning as well.")] = False,
    limit: Limit = 20,
    kind: Kind = None,
    status: Status = None,
    vault: options.Vault = None,
    fenced: options.Fenced = False,
    as_json: options.Json = False,
) -> None:
    """Find notes."""
    from research_module.api.configuration import load_setup
    from research_module.api.vault import search_vault
    from research_module.cli.vault_views import Meter, found_text

    found = search_vault(
        load_setup(),
        portable(" ".join(query)),
        slug=vault,
        limit=limit,
        semantic=semantic,
        kind=kind,
        status=status,
        on_progress=Meter(),
    )
    _print(asdict(found), found_text(found), as_json, fenced)


@app.command("list")
def list_(
    limit: Limit = 50,
    kind: Kind = None,
    status: Status = None,
    vault: options.Vault = None,
    fenced: options.Fenced = False,
    as_json: options.Json = False,
) -> None:
    """List notes, best quality first."""
    from research_module.api.configuration import load_setup
    from research_module.api.vault import list_notes
    from research_module.cli.vault_views import found_text

    found = list_notes(load_setup(), slug=vault, limit=limit, kind=kind, status=status)
    _print(asdict(found), found_text(found), as_json, fenced)


@app.command()
def show(
    note: Reference,
    vault: options.Vault = None,
    fenced: options.Fenced = False,
    as_json: options.Json = False,
) -> None:
    """Print a note, with its quality and where it came from."""
    from research_module.api.configuration import load_setup
    from research_module.api.vault import show_note
    from research_module.cli.vault_views import note_text

    view = show_note(load_setup(), portable(note), slug=vault)
    _print(asdict(view), note_text(view), as_json, fenced)


@app.command()
def links(
    note: Reference,
    vault: options.Vault = None,
    fenced: options.Fenced = False,
    as_json: options.Json = False,
) -> None:
    """Print a note's links and backlinks."""
    from research_module.api.configuration import load_setup
    from research_module.api.vault import show_note
    from research_module.cli.vault_views import links_text

    view = show_note(load_setup(), portable(note), slug=vault)
    data = {name: asdict(view)[name] for name in ("id", "links", "backlinks")}
    _print(data, links_text(view), as_json, fenced)


@app.command()
def lint(
    strict: Annotated[bool, Option("--strict", help="Exit with 1 if there is a problem.")] = False,
    vault: options.Vault = None,
    fenced: options.Fenced = False,
    as_json: options.Json = False,
) -> int:
    """Find broken links, isolated notes and broken front matter."""
    from research_module.api.configuration import load_setup
    from research_module.api.vault import lint_vault
    from research_module.cli.vault_views import lint_text

    found = lint_vault(load_setup(), slug=vault)
    _print(asdict(found), lint_text(found), as_json, fenced)
    return int(strict and bool(found.problems))


@app.command()
def mark(
    note: Reference,
    status: Annotated[str, Argument(metavar="STATUS", help=_STATUSES)],
    vault: options.Vault = None,
    as_json: options.Json = False,
) -> None:
    """Set a note's place in the life cycle."""
    from research_module.api.configuration import load_setup
    from research_module.api.vault import mark_note

    view = mark_note(load_setup(), portable(note), status, slug=vault)
    aged = "" if view.status == status else f", but it is {view.status} by its age"
    _print({"id": view.id, "status": view.status}, f"Marked {view.id} {status}{aged}.", as_json)


@app.command("status")
def status_(vault: options.Vault = None, as_json: options.Json = False) -> None:
    """Count the notes by kind and status, and name the projects' vaults."""
    from research_module.api.configuration import load_setup
    from research_module.api.vault import vault_status
    from research_module.cli.vault_views import census_text

    census = vault_status(load_setup(), slug=vault)
    _print(asdict(census), census_text(census), as_json)


def _print(data: dict[str, Any], text: str, as_json: bool, fenced: bool = False) -> None:
    for warning in data.get("warnings", ()):
        terminal.say(f"Warning: {warning}")
    if fenced:
        from research_module.api.fencing import fenced_data, fenced_text

        return terminal.out_json(fenced_data(data)) if as_json else terminal.out(fenced_text(text))
    return terminal.out_json(data) if as_json else terminal.out(text)
