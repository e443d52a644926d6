"""Language models and research vendors, as the layers above the adapters see them."""

from datetime import date
from typing import Literal, Protocol

from pydantic import JsonValue

from research_module.contracts.base import Record
from research_module.contracts.calls import Call


class ModelRequest(Record):
    system: str
    # A leading part of the user's message that other calls share, for the vendor to cache.
    shared: str = ""
    prompt: str
    schema_name: str
    json_schema: dict[str, JsonValue]
    max_output_tokens: int  # of the answer; an adapter adds room for thinking


class Model(Protocol):
    @property
    def spec(self) -> str:
        """Such as `anthropic:claude-haiku-4-5`."""
        ...

    @property
    def context_tokens(self) -> int: ...

    @property
    def successor(self) -> "Model | None":
        """What serves in place of a default model that has been retired."""
        ...

    def complete(self, request: ModelRequest) -> Call[str]:
        """The reply's text. A reply cut at its length limit is the fault `truncated`."""
        ...


class ResearchRequest(Record):
    prompt: str
    effort: Literal["canary", "standard", "deep"] = "standard"
    allow_domains: list[str] = []
    deny_domains: list[str] = []
    since: date | None = None
    continuation: JsonValue = None  # from the answer that was paused


class Lead(Record):
    """A page worth reading. Not evidence."""

    url: str
    title: str = ""
    excerpts: list[str] = []  # the page's own words, never a model's
    statements: list[str] = []  # what a researcher said on the strength of it
    published: date | None = None
    doi: str | None = None


class ResearchAnswer(Record):
    text: str
    leads: list[Lead]  # those cited first, then those only consulted
    model: str
    # Set when the vendor paused: ask again with it. The last answer holds all the parts.
    continuation: JsonValue = None


class Researcher(Protocol):
    @property
    def name(self) -> str: ...

    def research(self, request: ResearchRequest) -> Call[ResearchAnswer]: ...
