"""Start, list, watch and steer runs."""

import asyncio
import json
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Header, Query, Request
from fastapi.sse import EventSourceResponse, ServerSentEvent
from pydantic import BaseModel

from research_module.api.control import cancel_run
from research_module.api.following import Follower
from research_module.api.status import RunStatus, run_status
from research_module.api.workspace import RunSummary, list_runs
from research_module.web import actions
from research_module.web.context import RunRoot, ServerLimits
from research_module.web.routes.bodies import Accepted, Answer, NewRun, Resumption

router = APIRouter(prefix="/runs", tags=["runs"])

_POLL_SECONDS = 0.2

Position = Annotated[int, Query(ge=0)]


class RunList(BaseModel):
    runs: list[RunSummary]
    total: int


@router.post("", status_code=202)
def start_run(body: NewRun, limits: ServerLimits) -> Accepted:
    """The run goes on in a process of its own, whatever becomes of the server."""
    root = actions.start_run(limits, body.options("interactive"), interactive=body.interactive)
    return Accepted(run_id=root.name)


@router.get("")
def get_runs(
    limits: ServerLimits, offset: Position = 0, limit: Annotated[int | None, Query(ge=1)] = None
) -> RunList:
    """Every run in the workspace, whoever started it, newest first."""
    runs = list_runs(limits.setup.config.workspace)
    return RunList(runs=runs[offset:][:limit], total=len(runs))


@router.get("/{run_id}")
def get_run(root: RunRoot) -> RunStatus:
    """The same as `research status --json`. `status` is final once `state` is `finished`."""
    return run_status(root)


@router.get("/{run_id}/events", response_class=EventSourceResponse)
async def watch_run(
    request: Request,
    root: RunRoot,
    after: Position = 0,
    last_event_id: Annotated[int | None, Header(ge=0)] = None,
) -> AsyncIterator[ServerSentEvent]:
    """Each event of trace.log, numbered from 1, then `end` when the run is no longer active."""
    follower = Follower(root, after if last_event_id is None else last_event_id)
    while not request.app.state.is_stopping():
        events, active = await asyncio.to_thread(follower.poll)
        for number, event in events:
            yield ServerSentEvent(id=str(number), raw_data=json.dumps(event))
        if not active:
            yield ServerSentEvent(event="end", data=await asyncio.to_thread(_ending, root))
            return
        await asyncio.sleep(_POLL_SECONDS)


@router.post("/{run_id}/answer", status_code=202)
def answer_run(root: RunRoot, body: Answer) -> Accepted:
    """Answers the `question` of a run whose state is `waiting`."""
    actions.answer(root, body.text, body.question_id)
    return Accepted(run_id=root.name)


@router.post("/{run_id}/cancel", status_code=202)
def stop_run(root: RunRoot) -> Accepted:
    """The run ends `stopped`, and can be resumed."""
    cancel_run(root)
    return Accepted(run_id=root.name)


@router.post("/{run_id}/resume", status_code=202)
def resume_run(root: RunRoot, limits: ServerLimits, body: Resumption | None = None) -> Accepted:
    body = body or Resumption()
    options = {**body.options("interactive"), "resume": root.name}
    actions.start_run(limits, options, interactive=body.interactive)
    return Accepted(run_id=root.name)


def _ending(root: Path) -> dict[str, object]:
    return run_status(root).model_dump(include={"state", "status", "failure_category", "message"})
