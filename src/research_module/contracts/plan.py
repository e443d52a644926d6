"""What the planner sets out to learn, and how far the rounds have come."""

from typing import Literal, Self

from pydantic import Field, model_validator

from research_module.contracts.base import Artifact, Record

type QuestionOrigin = Literal["topic", "angle", "emerged", "lead", "clash", "overturn", "gap"]
type QuestionStatus = Literal["open", "answered", "dropped"]
type StopReason = Literal["covered", "round_limit", "nothing_new", "limit"]


class SubQuestion(Record):
    id: str
    text: str
    heading: str = ""  # a few words to head its section
    queries: list[str] = []
    subject: str = ""  # the compared subject it is about, if any
    facet: str = ""
    origin: QuestionOrigin = "topic"
    parent_id: str | None = None
    important: bool = False
    links: list[str] = []  # source ids or URLs worth reading for it
    skills: list[str] = []  # the user's, by name
    # True when a local file's text shaped it: it must not leave for a search or a researcher.
    private: bool = False


class ResearchPlan(Artifact):
    artifact_kind = "research_plan"

    questions: list[SubQuestion] = Field(min_length=1)
    critique: list[str] = []

    @model_validator(mode="after")
    def _ids_are_unique(self) -> Self:
        if len({question.id for question in self.questions}) != len(self.questions):
            raise ValueError("two questions share an id")
        return self


class QuestionProgress(Record):
    question: SubQuestion
    status: QuestionStatus
    reason: str = ""
    # Set when it could not be researched, which is not the same as finding nothing.
    failure: str = ""


class Reflection(Record):
    """One look back over a round: every question so far, and those that emerged."""

    questions: list[QuestionProgress]
    emerged: list[SubQuestion] = []
    progress: float = Field(ge=0, le=1)


class Coverage(Artifact):
    artifact_kind = "coverage"

    questions: list[QuestionProgress]
    rounds: int
    progress: float
    stop_reason: StopReason
    unexplored: list[SubQuestion] = []  # emerged too late to be researched
