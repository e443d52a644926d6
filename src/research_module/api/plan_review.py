"""A person's changes to the plan of a run that stopped before fan-out."""

from collections.abc import Collection, Sequence
from pathlib import Path

from research_module.api.stored import StoredRun
from research_module.contracts import layout
from research_module.contracts.base import content_id
from research_module.contracts.errors import InputError
from research_module.contracts.plan import SubQuestion
from research_module.contracts.state import RunState
from research_module.engine.ownership import own
from research_module.engine.store import Store


def awaits_plan_review(state: RunState) -> bool:
    return state.state == "stopped" and state.unfinished_phases()[:1] == ["fanout"]


def revise_plan(root: Path, kept_ids: Collection[str], added: Sequence[str]) -> None:
    """The same as editing research_plan.json: resume with `accept_edits` afterwards."""
    with own(root) as owner:
        run = StoredRun(root)
        if not awaits_plan_review(run.state):
            raise InputError(f"The run {root.name} is not waiting for its plan to be reviewed")
        plan = run.read(layout.PLAN, "plan")
        questions = {q.id: q for q in plan.questions if q.id in kept_ids}
        for text in added:
            question = SubQuestion(id=content_id("q", text), text=text, queries=[text])
            questions.setdefault(question.id, question)
        if not questions:
            raise InputError("The plan would have no question", "Keep one, or add your own.")
        if list(questions.values()) != plan.questions:
            revised = plan.model_copy(update={"questions": list(questions.values())})
            Store(owner).write(layout.PLAN, revised)
