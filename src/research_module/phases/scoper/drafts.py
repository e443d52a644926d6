"""A model's draft of the brief, and the gates it must pass to be locked."""

from collections.abc import Sequence

from research_module.contracts.brief import ResearchBriefV1
from research_module.contracts.settings import DEPTH_BOUNDS, Depth
from research_module.gather import proposals
from research_module.phases.scoper.situation import Situation
from research_module.prompting.replies import Reply
from research_module.text.language import detect_language

_MOST_ITEMS = 8


class DraftBrief(Reply):
    decision: str
    key_questions: list[str]
    scope: list[str]
    out_of_scope: list[str]
    success_criteria: list[str]
    assumptions: list[str]
    depth: Depth

    def parts(self) -> dict[str, list[str]]:
        """Bounded, by field name."""
        return {
            name: proposals.lines(texts, _MOST_ITEMS)
            for name, texts in {
                "decision": [self.decision],
                "key_questions": self.key_questions,
                "scope": self.scope,
                "out_of_scope": self.out_of_scope,
                "success_criteria": self.success_criteria,
                "assumptions": self.assumptions,
            }.items()
        }


def failed_gates(draft: DraftBrief) -> str | None:
    parts = draft.parts()
    required = ("decision", "key_questions", "scope", "success_criteria")
    empty = [name for name in required if not parts[name]]
    return f"the brief cannot be locked with nothing in {', '.join(empty)}" if empty else None


def show_draft(draft: DraftBrief) -> str:
    return "\n".join(
        f"{name.replace('_', ' ').capitalize()}: {'; '.join(texts)}"
        for name, texts in draft.parts().items()
        if texts
    )


def lock(
    draft: DraftBrief, situation: Situation, answers: Sequence[str] = (), *, private: bool = False
) -> ResearchBriefV1:
    settings, prior, parts = situation.settings, situation.prior, draft.parts()
    lower = DEPTH_BOUNDS[draft.depth].max_sources < DEPTH_BOUNDS[settings.depth].max_sources
    return ResearchBriefV1(
        topic=settings.topic,
        language=detect_language(settings.topic),
        decision=parts["decision"][0],
        key_questions=parts["key_questions"],
        scope=parts["scope"],
        out_of_scope=parts["out_of_scope"],
        success_criteria=parts["success_criteria"],
        assumptions=parts["assumptions"],
        answers=[*(prior.answers if prior else []), *answers],
        private=private or bool(prior and prior.private),
        suggested_depth=draft.depth if lower else None,
    )
