"""Judges paraphrases with the local entailment model, which is loaded only if there is one."""

import asyncio
from collections.abc import Callable, Sequence

from research_module.contracts.calls import Caller
from research_module.contracts.gate import Ruling
from research_module.evidence.examination import Examination, coverage
from research_module.evidence.examiner import OpenCase
from research_module.evidence.rulings import ruling
from research_module.neural.entailment import Entailment, Judgement

type Loader = Callable[[Callable[[int, int], None]], Entailment | None]

THRESHOLD = 0.6
_PASSAGES = 3
_PREMISE_CHARACTERS = 900
_CONTRADICTED = 0.8


class LocalJudge:
    def __init__(self, load: Loader) -> None:
        self._load = load
        self._loading: asyncio.Task[Entailment | None] | None = None

    async def judge(self, caller: Caller, cases: Sequence[OpenCase]) -> list[Ruling]:
        rulings = [case.by_code for case in cases]
        paraphrases = [at for at, case in enumerate(cases) if is_for_the_model(case.examination)]
        model = await self._model(caller) if paraphrases else None
        if model is None:
            return rulings
        for done, at in enumerate(paraphrases, 1):
            examination = cases[at].examination
            (judgement,) = await asyncio.to_thread(model.judge, [entailment_pair(examination)])
            rulings[at] = _ruling(examination, judgement)
            caller.progress("checking paraphrases", done, len(paraphrases))
        return rulings

    async def _model(self, caller: Caller) -> Entailment | None:
        def show(done: int, total: int) -> None:
            caller.progress("downloading the entailment model", done, total)

        if self._loading is None:
            self._loading = asyncio.create_task(asyncio.to_thread(self._load, show))
        model = await self._loading
        if model is None:
            caller.warn("The entailment model is not available, so paraphrases stay unchecked.")
        return model


def is_for_the_model(examination: Examination) -> bool:
    """It reads only English."""
    english = examination.claim.language == "en"
    return bool(examination.objections and examination.matches) and english


def entailment_pair(examination: Examination) -> tuple[str, str]:
    passages = sorted(examination.support(_PASSAGES), key=lambda passage: passage.start)
    claim = examination.claim
    wanted = claim.keys.difference(*(passage.sentence.keys for passage in passages))
    context = [part for p in passages[:1] for part in p.context if part is not p.header]
    lines = [f"{part.text.rstrip('.')}." for part in context if wanted & part.keys]
    lines += [passage.spelt_out() for passage in passages]
    return " ".join(dict.fromkeys(lines))[:_PREMISE_CHARACTERS], claim.text


def support_score(examination: Examination, judgement: Judgement) -> float:
    return (judgement.entailed + coverage(examination.claim, examination.support(_PASSAGES))) / 2


def _ruling(examination: Examination, judgement: Judgement) -> Ruling:
    passage = examination.passage
    if support_score(examination, judgement) >= THRESHOLD:
        return ruling("supported", "The source says this in other words.", passage)
    if judgement.contradicted >= _CONTRADICTED:
        return ruling("contradicted", "The closest passage says otherwise.", passage)
    return ruling("unsupported", examination.objections[0].reason, passage)
