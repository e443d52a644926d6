"""Ask a question, list the runs, and sit with one."""

import os
from typing import Annotated

from fastapi import APIRouter, Form
from pydantic import BaseModel
from starlette.responses import Response

from research_module.api.announcement import announce_run
from research_module.api.audits import audit_output
from research_module.api.control import cancel_run
from research_module.api.following import story_of
from research_module.api.limits import Limits
from research_module.api.plan_review import awaits_plan_review, revise_plan
from research_module.api.status import run_status
from research_module.api.workspace import list_runs, read_state
from research_module.contracts import layout
from research_module.contracts.errors import ResearchError
from research_module.contracts.settings import DEPTH_BOUNDS
from research_module.engine import envelopes
from research_module.web import actions
from research_module.web.context import RunRoot, ServerLimits
from research_module.web.failures import status_code_of
from research_module.web.pages.paging import Offset, paged
from research_module.web.templating import lines_of, page, see

router = APIRouter()

_RECENT_RUNS = 5

Text = Annotated[str, Form()]


class Ask(BaseModel):
    topic: str = ""
    sources: str = ""
    web: bool = False
    depth: str = ""
    budget: str = ""
    interview: bool = False
    review_plan: bool = False
    from_run: str = ""


@router.get("/")
def ask_page(limits: ServerLimits, from_run: str = "", like: str = "") -> Response:
    return _ask_page(limits, _as_asked(limits, like) if like else Ask(from_run=from_run))


@router.post("/runs")
def ask(form: Annotated[Ask, Form()], limits: ServerLimits) -> Response:
    options = {
        "topic": form.topic.replace("\r\n", "\n"),
        "sources": lines_of(form.sources),
        "web": form.web,
        "depth": form.depth or None,
        "budget": form.budget or None,
        "until": "plan" if form.review_plan else None,
        "from_run": form.from_run or None,
    }
    try:
        root = actions.start_run(limits, options, interactive=form.interview)
    except ResearchError as error:
        return _ask_page(limits, form, error)
    return see("runs", root.name)


@router.get("/runs")
def runs_page(limits: ServerLimits, q: str = "", offset: Offset = 0) -> Response:
    words = q.casefold().split()
    runs = [
        run
        for run in list_runs(limits.setup.config.workspace)
        if all(word in f"{run.topic} {run.run_id}".casefold() for word in words)
    ]
    return page("runs.html", runs=paged(runs, offset), q=q)


@router.get("/runs/{run_id}")
def run_page(root: RunRoot, limits: ServerLimits) -> Response:
    story = story_of(root)  # first, so that an event after it is sure to refresh the page
    status = run_status(root)
    answered = {exchange.question.id for exchange in story.interview}
    return page(
        "run.html",
        run=status,
        story=story,
        question=status.question
        if status.question and status.question.id not in answered
        else None,
        reviewing=awaits_plan_review(read_state(root)),
        audit=audit_output(status) if status.kind == "audit" else None,
        announcement=announce_run(root, limits.setup.config),
        config=limits.setup.config,
    )


@router.post("/runs/{run_id}/answer")
def answer(root: RunRoot, question_id: Text, text: Text = "") -> Response:
    actions.answer(root, text, question_id)
    return see("runs", root.name)


@router.post("/runs/{run_id}/plan")
def approve_plan(
    root: RunRoot,
    limits: ServerLimits,
    keep: Annotated[list[str], Form(default_factory=list)],
    added: Text = "",
) -> Response:
    limits.resumable_run(root.name)  # before the plan is changed
    revise_plan(root, keep, lines_of(added))
    actions.start_run(limits, {"resume": root.name, "accept_edits": True}, interactive=False)
    return see("runs", root.name)


@router.post("/runs/{run_id}/cancel")
def cancel(root: RunRoot) -> Response:
    cancel_run(root)
    return see("runs", root.name)


@router.post("/runs/{run_id}/resume")
def resume(root: RunRoot, limits: ServerLimits, budget: Text = "", time: Text = "") -> Response:
    options = {"resume": root.name, "budget": budget or None, "time": time or None}
    actions.start_run(limits, options, interactive=False)
    return see("runs", root.name)


def _as_asked(limits: Limits, run_id: str) -> Ask:
    """The form as it would start that run again."""
    root = limits.run(run_id)
    settings = envelopes.load(root, layout.SETTINGS)
    paths = [os.path.relpath(root / name, limits.folders[0]) for name in settings.paths]
    sources = "\n".join([*paths, *settings.urls])
    web = settings.web and bool(sources)
    return Ask(topic=settings.topic, sources=sources, web=web, depth=settings.depth)


def _ask_page(limits: Limits, form: Ask, error: ResearchError | None = None) -> Response:
    return page(
        "ask.html",
        status_code_of(error) if error else 200,
        form=form,
        error=str(error or ""),
        limits=limits,
        depths=DEPTH_BOUNDS,
        recent=list_runs(limits.setup.config.workspace)[:_RECENT_RUNS],
    )
