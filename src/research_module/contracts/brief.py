"""What the Scoper locks."""

from typing import Self

from pydantic import model_validator

from research_module.contracts.base import Artifact
from research_module.contracts.settings import Depth


class ResearchBriefV1(Artifact):
    artifact_kind = "research_brief"

    topic: str  # verbatim
    language: str = "en"  # of the question, and so of the report
    decision: str
    key_questions: list[str]
    scope: list[str]
    out_of_scope: list[str] = []
    success_criteria: list[str]
    assumptions: list[str] = []
    # What the user typed in the interview. With the topic, this is all that may go to the web.
    answers: list[str] = []
    # True when a local file's text may have shaped the other fields.
    private: bool = False
    suggested_depth: Depth | None = None

    @model_validator(mode="after")
    def _passes_the_lock_gates(self) -> Self:
        required = {
            "a topic": [self.topic],
            "the decision it serves": [self.decision],
            "key questions": self.key_questions,
            "a scope": self.scope,
            "success criteria": self.success_criteria,
        }
        missing = [name for name, texts in required.items() if not "".join(texts).strip()]
        if missing:
            raise ValueError(f"a brief needs {', '.join(missing)}")
        return self
