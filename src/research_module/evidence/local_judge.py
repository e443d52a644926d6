"""Judges paraphrases with the local entailment model, which is loaded only if there is one."""

import asyncio
import os
from collections.abc import Callable, Sequence
from itertools import batched
from typing import Protocol, runtime_checkable

from research_module.contracts.calls import Caller
from research_module.contracts.errors import LimitError
from research_module.contracts.gate import Ruling
from research_module.evidence.examination import Examination
from research_module.evidence.examiner import OpenCase
from research_module.evidence.premises import narrow_premise, setting_of, wide_premise
from research_module.evidence.reading.names import may_be_no_name, name_positions
from research_module.evidence.rulings import ruling
from research_module.neural.entailment import Judgement


class EntailmentModel(Protocol):
    def judge(self, pairs: Sequence[tuple[str, str]]) -> list[Judgement]: ...


@runtime_checkable
class _Timed(Protocol):
    """A caller that works under a time cap, as a run's steps do."""

    def check_time(self) -> None: ...


type Loader = Callable[[Callable[[int, int], None]], EntailmentModel | None]

# The model is far stricter than people are, so cross-validation puts the bar this low.
THRESHOLD = 0.05
# The nearer the wording, the likelier it is that what differs changes the sense.
_REARRANGED = 0.9
_SLIGHTLY_CHANGED = 0.5
_FEW_WORDS = 3
_CONTRADICTED = 0.9
_AT_ONCE = 2 * (os.cpu_count() or 1)


class LocalJudge:
    def __init__(self, load: Loader, threshold: float = THRESHOLD) -> None:
        self._load = load
        self._threshold = threshold
        self._loading: asyncio.Task[EntailmentModel | None] | None = None

    async def judge(self, caller: Caller, cases: Sequence[OpenCase]) -> list[Ruling]:
        rulings = [case.by_code for case in cases]
        paraphrases = [at for at, case in enumerate(cases) if _is_for_the_model(case.examination)]
        try:
            for batch in batched(paraphrases, _AT_ONCE):
                _check_time(caller)
                if (model := await self._model(caller)) is None:
                    break
                ruled = await asyncio.gather(
                    *(asyncio.to_thread(self._rule, model, cases[at].examination) for at in batch)
                )
                for at, found in zip(batch, ruled, strict=True):
                    rulings[at] = found
                done = paraphrases.index(batch[-1]) + 1
                caller.progress("checking paraphrases", done, len(paraphrases))
        except LimitError as error:
            caller.degrade(error)
        return rulings

    def _rule(self, model: EntailmentModel, examination: Examination) -> Ruling:
        claim, passage = examination.claim.text, examination.passage
        threshold, premises = self._test_for(examination)
        for premise in dict.fromkeys(premises):
            (judgement,) = model.judge([(premise, claim)])
            if judgement.entailed >= max(threshold, judgement.contradicted):
                return ruling("supported", "The source says this in other words.", passage)
            if judgement.contradicted >= _CONTRADICTED:
                return ruling("contradicted", "The closest passage says otherwise.", passage)
        return ruling("unsupported", examination.objections[0].reason, passage)

    def _test_for(self, examination: Examination) -> tuple[float, list[str]]:
        """The bar, and what to read in turn until the claim clears it.

        More text also means more to confuse, so a claim that clearly restates one passage is
        compared with that passage alone.
        """
        new_words, premises = _new_words(examination), [narrow_premise(examination)]
        if not new_words:
            return _REARRANGED, premises
        if new_words <= _FEW_WORDS and _shares_an_amount(examination):
            return _SLIGHTLY_CHANGED, premises
        premises.append(wide_premise(examination))
        premises += [setting_of(examination.passage)] if examination.passage else []
        return _SLIGHTLY_CHANGED if new_words == 1 else self._threshold, premises

    async def _model(self, caller: Caller) -> EntailmentModel | None:
        def show(done: int, total: int) -> None:
            _check_time(caller)
            caller.progress("downloading the entailment model", done, total)

        if self._loading is None:
            self._loading = asyncio.create_task(asyncio.to_thread(self._load, show))
        model = await self._loading
        if model is None:
            caller.warn("The entailment model is not available, so paraphrases stay unchecked.")
        return model


def _check_time(caller: Caller) -> None:
    if isinstance(caller, _Timed):
        caller.check_time()


def _is_for_the_model(examination: Examination) -> bool:
    """It reads only English."""
    english = examination.claim.language == "en"
    return bool(examination.objections and examination.matches) and english


def _new_words(examination: Examination) -> int:
    """Names do not count: another name is never another way to say the same thing."""
    claim = examination.claim
    names = [at for at in name_positions(claim) if not may_be_no_name(claim, at)]
    return sum(at not in names for match in examination.matches for at in match.missing)


def _shares_an_amount(examination: Examination) -> bool:
    amounts = {at for at, f in examination.claim.figures.items() if not f.dates and not f.loose}
    return any(amounts & match.pairs.keys() for match in examination.matches)
