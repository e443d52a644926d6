"""The vault as text for a terminal."""

import time
from collections.abc import Mapping

from research_module.cli import terminal
from research_module.vault.views import Census, Found, Lint, NoteView, Synced

_PROGRESS_SECONDS = 3


class Meter:
    """Says now and then how far slow work has come."""

    def __init__(self) -> None:
        self._said = time.monotonic()

    def __call__(self, what: str, done: int, total: int) -> None:
        if time.monotonic() - self._said > _PROGRESS_SECONDS:
            self._said = time.monotonic()
            terminal.say(f"{what}: {done / total:.0%}")


def synced_text(synced: Synced) -> str:
    changes = f"{synced.added} added, {synced.changed} changed, {synced.removed} removed"
    return f"Notes: {synced.notes} ({changes})."


def found_text(found: Found) -> str:
    if not found.results:
        return "No notes found. `research vault status` shows what the vault holds."
    entries = [
        f"{hit.title}\n  {hit.id} ({hit.kind}, {hit.status}, quality {hit.quality:.2f})"
        f"\n  {hit.snippet}"
        for hit in found.results
    ]
    if found.total > len(entries):
        entries.append(f"{len(entries)} of {found.total} notes. --limit shows more.")
    return "\n\n".join(entries)


def note_text(note: NoteView) -> str:
    origin = note.provenance
    facts = {
        "Note": f"{note.id} ({note.kind}{', edited' if note.edited else ''})",
        "Status": note.status,
        "Quality": f"{note.quality:.2f} ({_listed(note.quality_parts)})",
        "Retracted": "yes" if origin.retracted else "",
        "From": f"{origin.origin} {origin.url or origin.name}",
        "Read": origin.access,
        "Fetched": origin.fetched,
        "Published": origin.published,
        "DOI": origin.doi,
        "Runs": ", ".join(origin.runs),
        "Tags": ", ".join(note.tags),
        "Links": f"{len(note.links)} out, {len(note.backlinks)} in",
        "File": note.path,
    }
    lines = [f"  {name:<10} {value}".rstrip() for name, value in facts.items() if value]
    return "\n".join([note.title, *lines, "", note.body])


def links_text(note: NoteView) -> str:
    lines: list[str] = []
    for heading, links in (("Links", note.links), ("Backlinks", note.backlinks)):
        lines.append(f"{heading}:" if links else f"{heading}: none")
        lines += [f"  {link.id or '(broken)'}  {link.title}" for link in links]
    return "\n".join(lines)


def lint_text(lint: Lint) -> str:
    lines = [
        f"{found.id}: {found.kind.replace('_', ' ')}: {found.detail}" for found in lint.problems
    ]
    return "\n".join([*lines, f"Notes: {lint.notes}. Problems: {len(lint.problems)}."])


def census_text(census: Census) -> str:
    lines = [f"Notes: {census.notes}, in {census.folder}"]
    if census.notes:
        lines += [f"Kinds: {_listed(census.kinds)}", f"Statuses: {_listed(census.statuses)}"]
    else:
        lines.append("Each finished run adds some, and so does any Markdown file you put there.")
    if census.projects:
        lines.append(f"Projects (--vault): {', '.join(census.projects)}")
    return "\n".join(lines)


def _listed(figures: Mapping[str, float]) -> str:
    return ", ".join(f"{name.replace('_', ' ')} {value}" for name, value in figures.items())
