"""Puts text to the gate, and gives what fails one chance of repair."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace

from research_module.contracts.calls import Caller
from research_module.contracts.evidence import Evidence
from research_module.contracts.gate import Assertion, Cited, Gate, Ruling
from research_module.contracts.report import Rejected
from research_module.phases.synthesis.dossier import Dossier
from research_module.phases.synthesis.masking import rejection

_SENDING_SECONDS = 0.1  # reading sooner would hold up the requests


@dataclass(frozen=True)
class Exhibit:
    text: str
    evidence: Sequence[Evidence]
    quoted: bool = False  # cut from the source by code, so no verifier is paid to read it
    repairable: bool = True


@dataclass(frozen=True)
class Outcome:
    exhibit: Exhibit
    ruling: Ruling

    @property
    def passed(self) -> bool:
        return self.ruling.verdict == "supported"

    @property
    def voted_down(self) -> bool:
        return any(vote.refuted for vote in self.ruling.votes)

    def rejected(self, dossier: Dossier) -> Rejected:
        known = dossier.wording_of(self.exhibit.evidence or dossier.evidence.values())
        if decider := dossier.sources.get(self.ruling.source_id or ""):
            known += [decider.name, decider.title]
        return rejection(self.exhibit.text, self.ruling, known)


def uncited(text: str) -> Outcome:
    return Outcome(Exhibit(text, ()), Ruling(verdict="uncited", reason="It cites no source."))


# New wording for those of the failures that can be saved, by their index.
type Repairer = Callable[[Caller, Sequence[Outcome]], Awaitable[dict[int, str]]]


async def no_repair(_caller: Caller, _failures: Sequence[Outcome]) -> dict[int, str]:
    return {}


@dataclass(frozen=True)
class Examiner:
    gate: Gate
    code_gate: Gate
    repair: Repairer

    async def read_ahead[T](self, dossier: Dossier, *, during: Awaitable[T]) -> T:
        """Reads the sources while a model is at work, if one is."""
        work = asyncio.ensure_future(during)
        await asyncio.wait([work], timeout=_SENDING_SECONDS)
        if not work.done():
            await asyncio.to_thread(lambda: dossier.voices)
            await self.gate.prepare(list(dossier.texts.values()))
        return await work

    async def examine(
        self, caller: Caller, dossier: Dossier, exhibits: Sequence[Exhibit]
    ) -> list[Outcome]:
        """One outcome each. When a repair fails too, the first outcome stands."""
        outcomes = await self._rule(caller, dossier, exhibits)
        failed = [index for index, outcome in enumerate(outcomes) if _is_worth_repair(outcome)]
        wording = await self.repair(caller, [outcomes[index] for index in failed])
        retried = {
            failed[at]: replace(exhibits[failed[at]], text=text)
            for at, text in sorted(wording.items())
            if text != exhibits[failed[at]].text
        }
        second = await self._rule(caller, dossier, list(retried.values()))
        for index, outcome in zip(retried, second, strict=True):
            if outcome.passed:
                caller.note("repaired", before=exhibits[index].text, after=outcome.exhibit.text)
                outcomes[index] = outcome
        return outcomes

    async def _rule(
        self, caller: Caller, dossier: Dossier, exhibits: Sequence[Exhibit]
    ) -> list[Outcome]:
        rulings: dict[int, Ruling] = {}
        for gate, quoted in ((self.code_gate, True), (self.gate, False)):
            chosen = [index for index, exhibit in enumerate(exhibits) if exhibit.quoted == quoted]
            if chosen:
                assertions = [_assertion(exhibits[index], dossier) for index in chosen]
                ruled = await gate.check(caller, assertions, list(dossier.texts.values()))
                rulings.update(zip(chosen, ruled, strict=True))
        return [Outcome(exhibit, rulings[index]) for index, exhibit in enumerate(exhibits)]


def _is_worth_repair(outcome: Outcome) -> bool:
    faulty = outcome.ruling.verdict not in ("supported", "unchecked")
    return faulty and outcome.exhibit.repairable and not outcome.exhibit.quoted


def _assertion(exhibit: Exhibit, dossier: Dossier) -> Assertion:
    cites = [Cited(dossier.texts[e.source_id], (e.start, e.end)) for e in exhibit.evidence]
    return Assertion(exhibit.text, cites)
