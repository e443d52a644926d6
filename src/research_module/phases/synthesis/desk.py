"""The work as it passes from stage to stage."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from research_module.contracts.base import Artifact, Slot
from research_module.contracts.evidence import Claim
from research_module.contracts.layout import (
    BRIEF,
    COVERAGE,
    EVIDENCE,
    OUTLINE_SEED,
    PLAN,
    PRIOR,
    SOURCES,
)
from research_module.contracts.report import Draft, Outline
from research_module.contracts.settings import RunSettings
from research_module.contracts.steps import Phase, Run, Step
from research_module.phases.synthesis.artifacts import Ledger, slot
from research_module.phases.synthesis.dossier import Dossier


@dataclass(frozen=True)
class Desk:
    settings: RunSettings
    dossier: Dossier
    inputs: tuple[Slot[Any], ...]  # every artifact that shaped what lies here
    outline: Outline
    ledger: Ledger = field(default_factory=Ledger)
    guidance: Sequence[str] = ()  # for the writer: the line to take
    draft: Draft = field(default_factory=lambda: Draft(sections=[]))

    @cached_property
    def claims(self) -> dict[str, Claim]:
        return {claim.id: claim for claim in self.ledger.claims}

    async def step[T: Artifact](
        self, name: str, model: type[T], work: Callable[[Step], Awaitable[T]], title: str
    ) -> tuple[T, "Desk"]:
        """The step's result, and the desk with that result among its inputs."""
        output = slot(name, model)
        result = await self.dossier.run.step(name, output, work, inputs=self.inputs, title=title)
        return result, replace(self, inputs=(*self.inputs, output))

    def joined(self, desks: Sequence["Desk"]) -> "Desk":
        """The desk after steps that ran side by side."""
        inputs = dict.fromkeys(each for desk in (self, *desks) for each in desk.inputs)
        return replace(self, inputs=tuple(inputs))


type Stage = Callable[[Desk], Awaitable[Desk]]


def side_by_side(outlining: Stage, advising: Stage) -> Stage:
    async def both(desk: Desk) -> Desk:
        outlined, advised = await asyncio.gather(outlining(desk), advising(desk))
        return replace(outlined.joined([advised]), guidance=advised.guidance)

    return both


def pipeline(settings: RunSettings, stages: Sequence[Stage]) -> Phase:
    async def synthesise(run: Run) -> None:
        prior = [PRIOR] if run.has(PRIOR) else []
        inputs = (BRIEF, PLAN, OUTLINE_SEED, EVIDENCE, SOURCES, COVERAGE, *prior)
        desk = Desk(settings, Dossier.of(run), inputs, run.read(OUTLINE_SEED))
        for stage in stages:
            desk = await stage(desk)

    return synthesise
