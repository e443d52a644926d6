"""The mission file, `missions/NAME.toml`: what to watch, for whom, and at what cost."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import Field, field_validator

from research_module.contracts.config import Amount, Minutes
from research_module.contracts.errors import InputError
from research_module.missions.kind import Kind, find_kind
from research_module.missions.packs.watch import Watch
from research_module.missions.toml_files import Table, TomlFile

FOLDER = "missions"
DEFAULT_WEBHOOK_VARIABLE = "RESEARCH_WEBHOOK_URL"
_NAME = re.compile(r"[^\W_][\w.-]{0,59}")
_ADDRESS = re.compile(r"[a-z][a-z0-9+.-]*://", re.IGNORECASE)


class Mission(Table):
    kind: str
    us: str = ""
    budget_cap_usd: Annotated[Amount, Field(strict=True)] | None = None
    time_cap_minutes: Annotated[Minutes, Field(strict=True)] | None = None
    model: str | None = None
    webhook_env: str = ""
    watch: list[Watch] = []

    @field_validator("webhook_env")
    @classmethod
    def _names_a_variable(cls, name: str) -> str:
        if not re.fullmatch(r"([A-Za-z_][A-Za-z0-9_]*)?", name):
            raise ValueError("give the name of an environment variable, never the address itself")
        return name

    @property
    def subjects(self) -> list[str]:
        return list(dict.fromkeys(watch.subject for watch in self.watch))

    def is_us(self, subject: str) -> bool:
        return subject.casefold() == self.us.casefold()


def mission_path(folder: Path, name: str) -> Path:
    if not _NAME.fullmatch(name):
        raise InputError(
            f"{name!r} cannot name a mission",
            "Use up to 60 letters, digits, dots, hyphens and underscores.",
        )
    return folder / FOLDER / f"{name}.toml"


def mission_names(folder: Path) -> list[str]:
    files = (path for path in (folder / FOLDER).glob("*.toml") if path.is_file())
    return sorted(path.stem for path in files if _NAME.fullmatch(path.stem))


def existing_mission_path(folder: Path, name: str) -> Path:
    path = mission_path(folder, name)
    if not path.is_file():
        names = ", ".join(mission_names(folder))
        raise InputError(
            f"There is no mission {name!r}: {path} does not exist",
            f"The missions here are: {names}."
            if names
            else f"To make it: research mission create {name} --kind KIND --watch SUBJECT=URL",
        )
    return path


def load_mission(folder: Path, name: str) -> tuple[Mission, Kind]:
    file = TomlFile(existing_mission_path(folder, name))
    mission = file.read(Mission)
    seen: set[str] = set()
    for position, watch in enumerate(mission.watch):
        problem = "an earlier watch is the same" if watch.id in seen else target_fault(watch.target)
        if problem:
            raise file.wrong(("watch", position, "target"), problem)
        seen.add(watch.id)
    kind = find_kind(
        folder / FOLDER, mission.kind, lambda cause, hint: file.wrong(("kind",), cause, hint)
    )
    return mission, kind


def is_address(target: str) -> bool:
    return bool(_ADDRESS.match(target))


def target_fault(target: str) -> str:
    if "\0" in target or not target.strip():
        return "this is neither a path nor an address"
    if not is_address(target):
        return ""
    try:
        parts = urlsplit(target)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        return "this is not a valid URL"
    if parts.username or parts.password:
        return "a mission holds no secret, so its addresses cannot hold a login"
    return "" if usable else "this is neither a path nor an http or https URL"


def mission_text(mission: Mission, kind: Kind, budget_cap_usd: float) -> str:
    """A new file, with the kind's other sources as comments to fill in."""
    lines = [
        f"# {' '.join(kind.description.split())}",
        "# Paths start from the folder that holds `missions/`. Keep secrets out of this file.",
        f"kind = {_toml(mission.kind)}",
        f"us = {_toml(mission.us)}  # our own product, as a subject below",
        f"budget_cap_usd = {budget_cap_usd}  # for each run, follow-up research included",
        f'# webhook_env = "{DEFAULT_WEBHOOK_VARIABLE}"  # the variable that holds its address',
    ]
    for watch in mission.watch:
        lines += ["", *_watch_lines(watch.model_dump(exclude_defaults=True))]
    subject = next((s for s in mission.subjects if not mission.is_us(s)), "Example")
    for source in kind.sources:
        suggested = source.watch_for(subject)
        if suggested not in mission.watch:
            example = _watch_lines(suggested.model_dump(exclude_defaults=True))
            lines += ["", *(f"# {line}" for line in [" ".join(source.why.split()), *example])]
    return "\n".join(lines) + "\n"


def _watch_lines(fields: Mapping[str, object]) -> Iterator[str]:
    yield "[[watch]]"
    yield from (f"{name} = {_toml(value)}" for name, value in fields.items())


def _toml(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False, separators=(", ", " = "))
    return text.replace("\x7f", "\\u007f")
