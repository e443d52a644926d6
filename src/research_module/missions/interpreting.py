"""A model says what the strongest signals mean. A line that brings a fact of its own is dropped."""

from collections.abc import Sequence

from research_module.contracts.calls import Caller
from research_module.contracts.mission import Signal
from research_module.contracts.models import Model
from research_module.evidence.inference import check_inference
from research_module.missions.memory import Order, strongest_first
from research_module.prompting.ask import Prompt, ask_in_batches
from research_module.prompting.fence import fence
from research_module.prompting.replies import Reply
from research_module.prompting.templates import load_prompt

_MOST_SIGNALS = 24
_SIGNALS_A_CALL = 8
_QUOTE_CHARACTERS = 1500
_LONGEST_LINE = 400


class _Meaning(Reply):
    signal: int
    impact: str
    action: str
    talk_track: str


class SignalMeanings(Reply):
    meanings: list[_Meaning]


async def interpret(
    caller: Caller, model: Model, order: Order, signals: Sequence[Signal]
) -> list[Signal]:
    chosen = dict(enumerate(strongest_first(list(signals))[:_MOST_SIGNALS], 1))
    us = order.mission.us or "not named"
    prompt = Prompt(
        system=load_prompt(__file__, "interpret", reader=order.kind.reader, us=us),
        material=[_shown(number, signal) for number, signal in chosen.items()],
        task="Give the meaning of each signal above.",
    )
    replies = await ask_in_batches(
        caller, model, prompt, SignalMeanings, most_items=_SIGNALS_A_CALL
    )
    advised = {
        chosen[meaning.signal].id: _advised(caller, chosen[meaning.signal], meaning, order)
        for reply in replies
        for meaning in reply.meanings
        if meaning.signal in chosen
    }
    return [advised.get(signal.id, signal) for signal in signals]


def _shown(number: int, signal: Signal) -> str:
    before, after = signal.before[:_QUOTE_CHARACTERS], signal.after[:_QUOTE_CHARACTERS]
    text = f"{signal.summary}\nBefore: {before or '(absent)'}\nAfter: {after or '(absent)'}"
    return fence(
        text, signal=number, subject=signal.subject, type=signal.type, owner=signal.advice.owner
    )


def _advised(caller: Caller, signal: Signal, meaning: _Meaning, order: Order) -> Signal:
    known = [signal.subject, order.mission.us, signal.summary, signal.before, signal.after]
    passed: dict[str, str] = {}
    for name, line in meaning.model_dump(exclude={"signal"}).items():
        line = " ".join(line.split())
        if not line or len(line) > _LONGEST_LINE:
            continue
        ruling = check_inference(line, list(filter(None, known)))
        if ruling.verdict == "supported":
            passed[name] = line
        else:
            caller.note("interpretation dropped", signal=signal.id, reason=ruling.reason)
    if not passed:
        return signal
    advice = signal.advice.model_copy(update={**passed, "by": "model"})
    return signal.model_copy(update={"advice": advice})
