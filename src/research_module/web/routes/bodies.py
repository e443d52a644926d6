"""What requests send and what short replies say. Options mean what their flags mean."""

from datetime import date
from typing import Annotated, Any

from pydantic import AliasChoices, BaseModel, ConfigDict, Field

from research_module.api.inputs import Until
from research_module.contracts.config import Amount, Minutes
from research_module.contracts.settings import Depth, InferenceDepth, Register

_MOST_ITEMS = 200
_LONGEST_ANSWER = 20_000

Names = Annotated[list[str], Field(max_length=_MOST_ITEMS)]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")

    def options(self, *but: str) -> dict[str, Any]:
        return self.model_dump(exclude_none=True, exclude=set(but))


class Caps(Body):
    """Neither may exceed the server's own."""

    budget_cap_usd: Amount | None = Field(
        default=None, validation_alias=AliasChoices("budget_cap_usd", "budget")
    )
    time_cap_minutes: Minutes | None = Field(
        default=None, validation_alias=AliasChoices("time_cap_minutes", "time")
    )


class _Checking(Caps):
    model: str | None = None
    offline: bool = False
    depth: Depth | None = None
    votes: int | None = None
    refutations: int | None = None


class NewRun(_Checking):
    topic: str
    sources: Names = Field(default=[], description="Paths and URLs. With none, the web.")
    interactive: bool = Field(default=False, description="Wait for answers to its questions.")
    run_id: str | None = Field(
        default=None,
        validation_alias=AliasChoices("run_id", "id"),
        description="Start, resume or return this run.",
    )
    web: bool = False
    providers: Names = []
    angles: int | None = None
    rounds: int | None = None
    max_sources: int | None = None
    concurrency: int | None = None
    words: int | None = None
    max_claims: int | None = None
    allow_domains: Names = []
    deny_domains: Names = []
    since: date | None = None
    report_register: Register | None = None
    domain_notes: str | None = None
    inference_depth: InferenceDepth | None = None
    until: Until | None = None
    offline_scoper: bool = False
    from_run: str | None = None
    vault_slug: str | None = None


class Resumption(Caps):
    interactive: bool = False
    accept_edits: bool = False
    repair: bool = False


class NewAudit(_Checking):
    file: str = Field(description="The report's path, under a folder that the server may read.")


class Answer(Body):
    text: str = Field(default="", max_length=_LONGEST_ANSWER, description="Empty: the default.")
    question_id: str | None = Field(default=None, description="Refuse if another one is open.")


class Accepted(BaseModel):
    run_id: str
