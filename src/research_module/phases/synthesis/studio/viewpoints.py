"""Advisers read the claims in isolation, and a reconciler sets the line for the writer."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from research_module.contracts.base import Artifact, Record
from research_module.contracts.models import Model
from research_module.contracts.steps import Step
from research_module.phases.synthesis.desk import Desk
from research_module.phases.synthesis.studio.briefing import (
    ClaimSheet,
    assignment,
    attempt,
    clipped,
    instructions,
)
from research_module.prompting.ask import Prompt, ask, room_for_material
from research_module.prompting.fence import fence
from research_module.prompting.replies import Reply
from research_module.text.counting import counted

ADVISERS = ("practitioner", "sceptic", "strategist")
_MOST_POINTS = 6
_POINT_BYTES = 400


class ArguedPoint(Reply):
    text: str
    claims: list[int]


class AdviserDraft(Reply):
    answer: str
    points: list[ArguedPoint]


class AdviserConflict(Reply):
    about: str
    resolution: str


class ReconciledDraft(AdviserDraft):
    conflicts: list[AdviserConflict]


class Point(Record):
    text: str
    claim_ids: list[str]


class Position(Artifact):
    artifact_kind = "point_of_view"

    answer: str = ""
    points: list[Point] = []
    conflicts: list[str] = []  # between advisers; only the reconciler has any


@dataclass(frozen=True)
class Viewpoints:
    model: Model

    async def __call__(self, desk: Desk) -> Desk:
        heard = await asyncio.gather(
            *(
                desk.step(
                    f"views/{name}",
                    Position,
                    partial(self._advise, desk, name),
                    f"The {name}'s view",
                )
                for name in ADVISERS
            )
        )
        views = {name: view for name, (view, _) in zip(ADVISERS, heard, strict=True) if view.answer}
        line, after = await desk.joined([each for _, each in heard]).step(
            "views/reconciled", Position, partial(self._reconcile, desk, views), "Reconciling views"
        )
        return replace(after, guidance=_as_lines(line, ClaimSheet(desk)))

    async def _advise(self, desk: Desk, name: str, step: Step) -> Position:
        sheet = ClaimSheet(desk)
        prompts = {
            each: Prompt(
                system=instructions("view"),
                task=f"{assignment(desk)}\n\n{instructions(f'view_{each}')}",
                max_output_tokens=1000,
                shared=True,
            )
            for each in ADVISERS
        }
        # All get the same claims, so that the vendor can cache them.
        room = min(room_for_material(self.model, p, AdviserDraft) for p in prompts.values())
        prompt = replace(prompts[name], material=[sheet.overview(room)])
        view = _position(await attempt(step, ask(step, self.model, prompt, AdviserDraft)), sheet)
        step.summarise(counted(len(view.points), "point"), points=len(view.points))
        return view

    async def _reconcile(self, desk: Desk, views: dict[str, Position], step: Step) -> Position:
        sheet = ClaimSheet(desk)
        prompt = Prompt(
            system=instructions("reconcile"),
            material=[fence("\n".join(_as_lines(v, sheet)), adviser=n) for n, v in views.items()],
            task=assignment(desk),
        )
        asking = partial(ask, step, self.model, prompt, ReconciledDraft)
        reply = await attempt(step, asking()) if views else None
        conflicts = [f"{c.about}: {c.resolution}" for c in reply.conflicts] if reply else []
        step.summarise(
            f"{counted(len(views), 'point')} of view, {counted(len(conflicts), 'conflict')}",
            views=len(views),
            conflicts=len(conflicts),
        )
        return _position(reply, sheet).model_copy(update={"conflicts": conflicts})


def _position(reply: AdviserDraft | None, sheet: ClaimSheet) -> Position:
    if reply is None:
        return Position()
    points = [Point(text=p.text, claim_ids=sheet.ids(p.claims)) for p in reply.points]
    return Position(answer=reply.answer, points=[p for p in points if p.claim_ids][:_MOST_POINTS])


def _as_lines(position: Position, sheet: ClaimSheet) -> Sequence[str]:
    if not position.answer:
        return []
    return [
        f"Answer: {clipped(position.answer)}",
        *(
            f"- {clipped(p.text, _POINT_BYTES)} {sheet.numbers(p.claim_ids)}"
            for p in position.points
        ),
        *(f"Disputed: {clipped(conflict, _POINT_BYTES)}" for conflict in position.conflicts),
    ]
