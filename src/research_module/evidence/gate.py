"""The gate: code checks first, then a judge for whatever they leave open."""

import asyncio
from collections.abc import Sequence
from typing import Protocol

from research_module.contracts.calls import Caller
from research_module.contracts.gate import Assertion, Ruling
from research_module.contracts.sources import SourceText
from research_module.evidence.examiner import Examiner, OpenCase


class Judge(Protocol):
    async def judge(self, caller: Caller, cases: Sequence[OpenCase]) -> list[Ruling]: ...


class CitationGate:
    def __init__(self, judge: Judge | None = None) -> None:
        self._judge = judge
        self._examiner = Examiner()
        self._examining = asyncio.Lock()

    async def prepare(self, others: Sequence[SourceText]) -> None:
        async with self._examining:
            await asyncio.to_thread(self._examiner.read, others)

    async def check(
        self, caller: Caller, assertions: Sequence[Assertion], others: Sequence[SourceText]
    ) -> list[Ruling]:
        async with self._examining:
            outcomes = await asyncio.to_thread(
                lambda: [self._examiner.examine(assertion, others) for assertion in assertions]
            )
        cases = [outcome for outcome in outcomes if isinstance(outcome, OpenCase)]
        if cases and self._judge:
            judged = iter(await self._judge.judge(caller, cases))
        else:
            judged = (case.by_code for case in cases)
        return [outcome if isinstance(outcome, Ruling) else next(judged) for outcome in outcomes]
