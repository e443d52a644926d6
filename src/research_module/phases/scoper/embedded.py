"""The Scoper that needs no model: a short fixed interview, or stated assumptions."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from research_module.contracts.brief import ResearchBriefV1
from research_module.contracts.steps import Run, Step
from research_module.phases.scoper.situation import Situation
from research_module.text.language import detect_language


class StockQuestion(NamedTuple):
    text: str
    default: str
    assumption: str  # recorded when it gets no answer


DECISION = StockQuestion(
    "What will you decide or do with the answer?",
    "Understand the subject well enough to act on it",
    "No particular decision was named, so the report informs rather than advises.",
)
MUST_ANSWER = StockQuestion(
    "Is there anything else the report must answer? Separate questions with semicolons.",
    "Nothing else",
    "The topic, as it was typed, is the whole question.",
)
LEAVE_OUT = StockQuestion(
    "Is there anything to leave out?",
    "Nothing",
    "Nothing in the sources is out of scope.",
)
SUCCESS = StockQuestion(
    "What would make the report good enough?",
    "Each part of the question is answered with cited evidence, or named as a gap",
    "",
)
STOCK_QUESTIONS = (DECISION, MUST_ANSWER, LEAVE_OUT, SUCCESS)

_ITEM_END = re.compile(r"[;；\n]|(?<=[?？])")


async def scope(run: Run, step: Step, situation: Situation) -> ResearchBriefV1:
    answers: dict[StockQuestion, str] = {}
    if situation.attended:
        for question in STOCK_QUESTIONS[: situation.settings.min_scoper_turns]:
            answer = await step.ask(question.text, default=question.default)
            declined = answer.casefold().strip(".") in ("n", "no", "none", "nothing")
            if answer != question.default and not declined:
                answers[question] = answer
    return assumed_brief(situation, answers)


def assumed_brief(situation: Situation, answers: Mapping[StockQuestion, str]) -> ResearchBriefV1:
    """What was not answered comes from the prior run's brief, or is assumed."""
    topic, prior = situation.settings.topic, situation.prior
    assumptions = [q.assumption for q in STOCK_QUESTIONS if q.assumption and q not in answers]
    if prior:
        assumptions = [f"This follows up on “{prior.topic}” and keeps that brief's aims."]
    return ResearchBriefV1(
        topic=topic,
        language=detect_language(topic),
        decision=answers.get(DECISION) or (prior.decision if prior else DECISION.default),
        key_questions=[topic, *_items(answers.get(MUST_ANSWER, ""))],
        scope=situation.reach(),
        out_of_scope=_items(answers.get(LEAVE_OUT, "")) or (prior.out_of_scope if prior else []),
        success_criteria=_items(answers.get(SUCCESS, ""))
        or (prior.success_criteria if prior else [SUCCESS.default]),
        assumptions=assumptions,
        answers=[*(prior.answers if prior else []), *answers.values()],
        private=bool(prior and prior.private),
    )


def _items(answer: str) -> list[str]:
    return [item.strip() for item in _ITEM_END.split(answer) if item.strip()]
