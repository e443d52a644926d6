"""What both the JSON API and the forms do, always within the server's limits."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from research_module.api.audits import create_audit
from research_module.api.control import answer_question
from research_module.api.detached import start_detached, start_mission_detached, supervise_detached
from research_module.api.limits import Limits
from research_module.api.mission_creation import CreatedMission, create_mission, split_watch
from research_module.api.workspace import read_state
from research_module.contracts.errors import BusyError


def start_run(limits: Limits, options: Mapping[str, object], *, interactive: bool) -> Path:
    """Also resumes, when the options say `resume`."""
    return start_detached(limits.request(options), limits.setup, interactive=interactive)


def start_audit(limits: Limits, file: str, options: dict[str, Any]) -> Path:
    limits.request({**options, "topic": "The audit of a report"})
    root, setup, sitting = create_audit(limits.path(file), options, limits.setup)
    supervise_detached(root, setup, sitting)
    return root


def add_mission(
    limits: Limits, name: str, kind: str, watch: Sequence[str], us: str | None
) -> CreatedMission:
    allowed = [
        f"{subject}={limits.source(target)}" if target else subject
        for subject, target in map(split_watch, watch)
    ]
    return create_mission(name, limits.setup, kind=kind, watch=allowed, us=us)


def start_mission(limits: Limits, name: str, *, research: bool = False) -> None:
    limits.check_mission(name)
    start_mission_detached(name, limits.setup, research=research)


def answer(root: Path, text: str, question_id: str | None) -> None:
    """With the id, an answer that is sent twice cannot land on the next question."""
    if question_id is not None and question_id != read_state(root).question_id:
        raise BusyError("That question is no longer open", "Look at the run again.")
    answer_question(root, text)
