"""Judges paraphrases with the local entailment model, which is loaded only if there is one."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Protocol

from research_module.contracts.calls import Caller
from research_module.contracts.gate import Ruling
from research_module.evidence.examination import Examination
from research_module.evidence.examiner import OpenCase
from research_module.evidence.passages import Passage
from research_module.evidence.reading.names import name_positions
from research_module.evidence.rulings import ruling
from research_module.neural.entailment import Judgement


class EntailmentModel(Protocol):
    def judge(self, pairs: Sequence[tuple[str, str]]) -> list[Judgement]: ...


type Loader = Callable[[Callable[[int, int], None]], EntailmentModel | None]

# The model is far stricter than people are, so cross-validation puts the bar this low.
THRESHOLD = 0.02
# The nearer the wording, the likelier it is that what differs changes the sense.
_REARRANGED = 0.9
_ONE_WORD_CHANGED = 0.5
_CONTRADICTED = 0.9
_PASSAGES = 3
_NARROW, _WIDE = 900, 1500  # characters


class LocalJudge:
    def __init__(self, load: Loader, threshold: float = THRESHOLD) -> None:
        self._load = load
        self._threshold = threshold
        self._loading: asyncio.Task[EntailmentModel | None] | None = None

    async def judge(self, caller: Caller, cases: Sequence[OpenCase]) -> list[Ruling]:
        rulings = [case.by_code for case in cases]
        paraphrases = [at for at, case in enumerate(cases) if _is_for_the_model(case.examination)]
        model = await self._model(caller) if paraphrases else None
        if model is None:
            return rulings
        for done, at in enumerate(paraphrases, 1):
            rulings[at] = await asyncio.to_thread(self._rule, model, cases[at].examination)
            caller.progress("checking paraphrases", done, len(paraphrases))
        return rulings

    def _rule(self, model: EntailmentModel, examination: Examination) -> Ruling:
        """The closest passages first. Only if they fall short is more of the source read."""
        claim, passage = examination.claim.text, examination.passage
        new_words = _new_words(examination)
        threshold = {0: _REARRANGED, 1: _ONE_WORD_CHANGED}.get(new_words, self._threshold)
        premises = [_narrow_premise(examination)] + [_wide_premise(examination)] * bool(new_words)
        for premise in dict.fromkeys(premises):
            (judgement,) = model.judge([(premise, claim)])
            if judgement.entailed >= max(threshold, judgement.contradicted):
                return ruling("supported", "The source says this in other words.", passage)
            if judgement.contradicted >= _CONTRADICTED:
                return ruling("contradicted", "The closest passage says otherwise.", passage)
        return ruling("unsupported", examination.objections[0].reason, passage)

    async def _model(self, caller: Caller) -> EntailmentModel | None:
        def show(done: int, total: int) -> None:
            caller.progress("downloading the entailment model", done, total)

        if self._loading is None:
            self._loading = asyncio.create_task(asyncio.to_thread(self._load, show))
        model = await self._loading
        if model is None:
            caller.warn("The entailment model is not available, so paraphrases stay unchecked.")
        return model


def _is_for_the_model(examination: Examination) -> bool:
    """It reads only English."""
    english = examination.claim.language == "en"
    return bool(examination.objections and examination.matches) and english


def _new_words(examination: Examination) -> int:
    """Names do not count: another name is never another way to say the same thing."""
    names = name_positions(examination.claim)
    return sum(at not in names for match in examination.matches for at in match.missing)


def _narrow_premise(examination: Examination) -> str:
    """With only as much context as supplies words of the claim."""
    passages = sorted(examination.support(_PASSAGES), key=lambda passage: passage.start)
    wanted = examination.claim.keys.difference(*(passage.sentence.keys for passage in passages))
    context = [part for part in passages[0].context if part is not passages[0].header]
    lines = [f"{part.text.rstrip('.')}." for part in context if wanted & part.keys]
    lines += [passage.spelt_out() for passage in passages]
    return " ".join(dict.fromkeys(lines))[:_NARROW]


def _wide_premise(examination: Examination) -> str:
    chosen: list[Passage] = []
    room = _WIDE
    for passage in dict.fromkeys([*examination.support(_PASSAGES + 2), *examination.passages]):
        if len(passage.spelt_out()) <= room or not chosen:
            chosen.append(passage)
            room -= len(passage.spelt_out()) + 1
    chosen.sort(key=lambda passage: passage.start)
    return " ".join(dict.fromkeys(passage.spelt_out() for passage in chosen))[:_WIDE]
