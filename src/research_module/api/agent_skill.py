"""Installs the skill that teaches a coding agent to call the command line."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from research_module.contracts.base import Record, sha256_of
from research_module.contracts.errors import InputError
from research_module.engine.store import write_atomically

_TEMPLATES = Path(__file__).parent.parent / "agent_skill"
_SKILL_NAME = "research"
_ENTRY = "SKILL.md"
# Each file carries the hash of its own text, so an edit shows on any machine and to any version.
_STAMP = "\n<!-- From `research skill install`, which keeps this file if you edit it. {} -->\n"
_STAMPED = re.compile(r"(.*)\n<!-- [^\n]* ([0-9a-f]{16}) -->\n*", re.DOTALL)

type Change = Literal["created", "upgraded", "current", "edited"]


class _Folders(NamedTuple):
    project: str
    user: str


_SHARED = _Folders(".agents/skills", ".agents/skills")
AGENTS: dict[str, _Folders | None] = {
    "aider": None,
    "antigravity": _SHARED._replace(user=".gemini/antigravity-cli/skills"),
    "claude": _Folders(".claude/skills", ".claude/skills"),
    "cline": _SHARED,
    "codex": _SHARED._replace(user=".codex/skills"),
    "copilot": _SHARED,
    "cursor": _SHARED._replace(user=".cursor/skills"),
    "gemini": _SHARED,
    "hermes": _Folders(".hermes/skills", ".hermes/skills"),
    "kimi": _SHARED,
    "kiro": _Folders(".kiro/skills", ".kiro/skills"),
    "minimax": None,
    "windsurf": _Folders(".windsurf/skills", ".codeium/windsurf/skills"),
    "zcode": _Folders(".zcode/skills", ".zcode/skills"),
}


class SkillFile(Record):
    path: Path
    change: Change


class Installation(Record):
    files: list[SkillFile]
    text: str | None  # for an agent that has no skills folder


def install_skill(agents: Sequence[str], *, user: bool) -> Installation:
    """With no agent named, installs to the two folders that most agents read."""
    places = [_folders_of(agent) for agent in agents] or [_SHARED, AGENTS["claude"]]
    base = Path.home() if user else Path.cwd()
    folders = dict.fromkeys(place.user if user else place.project for place in places if place)
    texts = skill_texts()
    files = [
        _install(base / folder / _SKILL_NAME / name, text)
        for folder in folders
        for name, text in texts.items()
    ]
    return Installation(files=files, text=_as_one_text(texts) if None in places else None)


def skill_texts() -> dict[str, str]:
    """By path within the skill's folder."""
    paths = [_TEMPLATES / _ENTRY, *sorted(_TEMPLATES.glob("references/*.md"))]
    return {p.relative_to(_TEMPLATES).as_posix(): p.read_text(encoding="utf-8") for p in paths}


def _folders_of(agent: str) -> _Folders | None:
    name = re.sub(r"^(github|google|openai)[ _-]|[ _-](code|cli|agent)$", "", agent.strip().lower())
    if name not in AGENTS:
        raise InputError(f"There is no agent {agent!r}", f"Choose from {', '.join(AGENTS)}.")
    return AGENTS[name]


def _install(path: Path, text: str) -> SkillFile:
    change = _change_to(path, text)
    if change in ("created", "upgraded"):
        write_atomically(path, (text + _STAMP.format(_digest(text))).encode("utf-8"))
    return SkillFile(path=path, change=change)


def _change_to(path: Path, text: str) -> Change:
    try:
        stamped = _STAMPED.fullmatch(path.read_text(encoding="utf-8"))
    except FileNotFoundError:
        return "edited" if path.is_symlink() else "created"
    except UnicodeDecodeError:
        return "edited"
    except OSError as error:
        raise InputError(f"Cannot install {path}: {error.strerror}") from None
    if not stamped or _digest(stamped[1]) != stamped[2]:
        return "edited"
    if stamped[1] == text:
        return "current"
    return "edited" if path.is_symlink() else "upgraded"


def _digest(text: str) -> str:
    return sha256_of(text)[:16]


def _as_one_text(texts: dict[str, str]) -> str:
    """No front matter, and no links to files that are not there."""
    whole = "\n".join(texts.values()).split("---\n", 2)[2]
    return re.sub(r"\[references/\w+\.md\]\([^)]*\)", "Below", whole).strip()
