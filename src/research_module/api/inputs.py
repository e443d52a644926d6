"""What a caller asks for: every flag of `research run`."""

import re
from collections.abc import Collection, Mapping
from datetime import date
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AliasChoices,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from research_module.contracts.config import Amount, Minutes, VaultSlug
from research_module.contracts.errors import InputError
from research_module.contracts.settings import MAX_CONCURRENCY, Depth, InferenceDepth, Register

type Until = Literal["scope", "plan", "fanout"]

_SHORTEST_TOPIC = 10
_LONGEST_TOPIC = 20_000
_CHINESE_OR_JAPANESE = re.compile("[\u3040-\u30ff\u3400-\u9fff]")
_RUN_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,99}")
# Folders that the workspace keeps for itself, and the word for the newest run.
_RESERVED_IDS = ("latest", "vault", "missions")
_FOR_ONE_SITTING = {
    *("topic", "run_id", "resume_run_id", "workspace_parent", "budget_cap_usd", "time_cap_minutes"),
    *("accept_edits", "repair", "until", "output", "dry_run", "yes"),
}


def _as_texts(value: Any) -> Any:
    if value is None:
        return []
    several = hasattr(value, "__iter__") and not isinstance(value, str)
    values: Any = value if several else [value]
    return [str(item) if isinstance(item, Path) else item for item in values]


def _named(*names: str) -> Any:
    return Field(validation_alias=AliasChoices(*names))


Texts = Annotated[list[str], BeforeValidator(_as_texts)]
Count = Annotated[int | None, Field(ge=1)]


class ResearchModuleInput(BaseModel):
    """Fields also answer to their flag's name, such as `budget` or `source`."""

    model_config = ConfigDict(extra="forbid", validate_by_name=True, defer_build=True)

    version: Literal["1.0.0"] = "1.0.0"
    topic: str = ""
    sources: Annotated[Texts, _named("source")] = []
    # These two defaults give way to a resumed run's caps and to the config's.
    budget_cap_usd: Annotated[Amount, _named("budget")] = 50.0
    time_cap_minutes: Annotated[Minutes, _named("time")] = 120
    workspace_parent: Annotated[Path | None, _named("workspace")] = None
    vault_slug: Annotated[VaultSlug | None, _named("vault")] = None
    resume_run_id: Annotated[str | None, _named("resume")] = None
    accept_edits: bool = False
    repair: bool = False

    web: bool = False
    offline: bool = False
    model: str | None = None
    providers: Annotated[Texts, _named("provider")] = []
    depth: Depth | None = None
    angles: Count = None
    rounds: Count = None
    max_sources: Count = None
    votes: Count = None
    refutations: Count = None
    concurrency: Annotated[int | None, Field(ge=1, le=MAX_CONCURRENCY)] = None
    words: Count = None
    max_claims: Count = None
    allow_domains: Annotated[Texts, _named("allow_domain")] = []
    deny_domains: Annotated[Texts, _named("deny_domain")] = []
    since: date | None = None
    report_register: Annotated[Register | None, _named("register")] = None
    domain_notes: str | None = None
    inference_depth: InferenceDepth | None = None
    until: Until | None = None
    offline_scoper: bool = False
    from_run: Annotated[str | None, _named("from", "from_")] = None
    run_id: Annotated[str | None, _named("id")] = None
    output: Path | None = None
    dry_run: bool = False
    yes: bool = False

    @model_validator(mode="after")
    def _is_researchable(self) -> Self:
        topic = self.topic.strip()
        # A Chinese or Japanese character says about as much as three letters.
        weight = len(topic) + 2 * len(_CHINESE_OR_JAPANESE.findall(topic))
        if not self.resume_run_id and weight < _SHORTEST_TOPIC:
            state = "too short" if topic else "empty"
            raise ValueError(f"The topic is {state}: ask a question of 10 characters or more")
        if len(topic) > _LONGEST_TOPIC:
            raise ValueError(f"The topic is over {_LONGEST_TOPIC:,} characters: make it a --source")
        if self.run_id is not None and not _RUN_ID.fullmatch(self.run_id):
            raise ValueError("--id takes up to 100 letters, digits, dots, hyphens and underscores")
        if self.run_id in _RESERVED_IDS:
            raise ValueError(f"--id cannot be {self.run_id!r}: the workspace uses that name")
        return self

    def sets_lasting_options(self) -> bool:
        """Whether it gives any option that a run keeps from its start."""
        return bool(self.model_dump(exclude_defaults=True).keys() - _FOR_ONE_SITTING)

    def explicit_caps(self) -> tuple[float | None, float | None]:
        given = self.model_fields_set
        return (
            self.budget_cap_usd if "budget_cap_usd" in given else None,
            self.time_cap_minutes if "time_cap_minutes" in given else None,
        )


def parse_input(options: Mapping[str, object], command: str = "run") -> ResearchModuleInput:
    """An option that is None counts as not given."""
    try:
        given = {name: value for name, value in options.items() if value is not None}
        return ResearchModuleInput.model_validate(given)
    except ValidationError as error:
        fault = error.errors()[0]
        message = fault["msg"].removeprefix("Value error, ")
        if fault["loc"]:
            flag = f"--{str(fault['loc'][0]).replace('_', '-')}"
            if fault["type"].startswith("date_"):
                message = "give a date as YYYY-MM-DD"
            unknown = fault["type"] == "extra_forbidden"
            message = (
                f"{flag} is not an option" if unknown else f"{flag} {fault['input']}: {message}"
            )
        raise InputError(message, f"See: research {command} --help") from None


def parse_options(
    options: Mapping[str, object], fields: Collection[str], command: str
) -> ResearchModuleInput:
    """For a command that has no topic, and only these fields of a run's input."""
    for name in options:
        if field_names().get(name) not in fields:
            flag = f"--{name.replace('_', '-')}"
            raise InputError(f"{flag} is not an option", f"See: research {command} --help")
    return parse_input({**options, "topic": "This command has no topic"}, command)


@cache
def field_names() -> dict[str, str]:
    """Each field's name, by every name that it answers to."""
    names: dict[str, str] = {}
    for name, field in ResearchModuleInput.model_fields.items():
        aliases = field.validation_alias
        choices = aliases.choices if isinstance(aliases, AliasChoices) else []
        names |= dict.fromkeys([name, *map(str, choices)], name)
    return names
