"""Writes a new mission's file."""

import asyncio
import os
import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict

from research_module.api.configuration import Setup
from research_module.api.paths import portable
from research_module.api.unjournalled import Unjournalled
from research_module.contracts.errors import InputError, ServiceError
from research_module.engine.store import write_atomically
from research_module.missions import definition
from research_module.missions.kind import Kind, find_kind
from research_module.missions.packs.watch import Watch

_USUAL_BUDGET_USD = 5.0
_EXAMPLE = "For example: --watch Acme=https://acme.example/pricing"


class CreatedMission(BaseModel):
    model_config = ConfigDict(defer_build=True)

    name: str
    path: Path
    watches: list[Watch]
    notes: list[str]


def split_watch(text: str) -> tuple[str, str]:
    """The subject and the target of `SUBJECT=PATH|URL`. A subject alone has no target."""
    subject, equals, target = (part.strip() for part in portable(text).partition("="))
    if not subject or "://" in subject or (equals and not target):
        raise InputError("--watch takes SUBJECT=PATH or SUBJECT=URL", _EXAMPLE)
    return " ".join(subject.split()), target


def create_mission(
    name: str, setup: Setup, *, kind: str, watch: Sequence[str] = (), us: str | None = None
) -> CreatedMission:
    """A home page also adds the pages that it links to and the kind cares about."""
    path = definition.mission_path(Path.cwd(), name)
    if path.exists():
        raise InputError(f"{path} exists already", "Edit it, or choose another name.")
    chosen = find_kind(path.parent, kind)
    watches = [found for text in watch for found in _watches(text, chosen)]
    notes: list[str] = []
    for home in filter(_is_home_page, list(watches)):
        watches += _proposed(home, chosen, setup, notes)
    watches = list({found.id: found for found in watches}.values())
    mission = definition.Mission(kind=kind, us=portable(us or "").strip(), watch=watches)
    if mission.us and not any(map(mission.is_us, mission.subjects)):
        notes.append(f"Nothing of {mission.us} is watched, so nothing can be compared with it.")
    if not watches:
        notes.append("It watches nothing yet: the file suggests some sources.")
    budget = min(_USUAL_BUDGET_USD, setup.config.budget_cap_usd)
    write_atomically(path, definition.mission_text(mission, chosen, budget).encode())
    return CreatedMission(name=name, path=path, watches=watches, notes=notes)


def _watches(text: str, kind: Kind) -> list[Watch]:
    subject, target = split_watch(text)
    if not target:
        found = [idea.watch_for(subject) for idea in kind.sources if idea.needs_only_a_subject]
        # A path that lacks its subject must not become a web query.
        if not found or re.search(r"[/\\]", subject) or os.path.lexists(subject):
            raise InputError(f"--watch {subject} lacks its subject or its source", _EXAMPLE)
        return found
    if problem := definition.target_fault(target):
        raise InputError(f"--watch {subject}: {problem}", _EXAMPLE)
    if definition.is_address(target):
        return [Watch(subject=subject, target=target)]
    path = os.path.expanduser(target)  # noqa: PTH111 - Path.expanduser raises on ~nobody
    if not os.path.lexists(path):
        raise InputError(
            f"--watch {subject}: {target} does not exist",
            "Name a file, a folder, or an address that starts with https://.",
        )
    return [Watch(subject=subject, target=os.path.relpath(path))]


def _is_home_page(watch: Watch) -> bool:
    if not definition.is_address(watch.target):
        return False
    address = urlsplit(watch.target)
    return address.path in ("", "/") and not address.query


def _proposed(home: Watch, kind: Kind, setup: Setup, notes: list[str]) -> list[Watch]:
    if not kind.pages:
        return []
    from research_module.contracts.settings import RunSettings
    from research_module.missions.packs.discovery import propose_pages
    from research_module.wiring.services import Services

    fetcher = Services(RunSettings(topic="", urls=[home.target]), setup.config, setup.env).fetcher
    assert fetcher
    try:
        found = asyncio.run(propose_pages(Unjournalled(), fetcher, home.subject, home.target))
    except ServiceError as error:
        notes.append(f"No pages are proposed for {home.subject}: {error}")
        return []
    wanted = [proposal for proposal in found if proposal.role in kind.pages]
    notes += [f"Proposed for {home.subject}, {p.role}: {p.watch.target}" for p in wanted]
    return [proposal.watch for proposal in wanted]
