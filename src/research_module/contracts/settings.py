"""The settings a run starts with and keeps. Caps, keys and endpoints are not among them."""

from datetime import date
from typing import Literal, NamedTuple

from pydantic import Field

from research_module.contracts.base import Artifact

type Depth = Literal["low", "medium", "high", "ultra"]
type Register = Literal["teach", "survey", "analyze", "advocate"]
type InferenceDepth = Literal["none", "cautious", "bold"]
type Role = Literal[
    "scoper", "compaction", "angles", "critic", "pre_researcher", "composer", "canary", "synthesis"
]

MAX_CONCURRENCY = 20
OWN_SEARCH = "search"  # our own search-and-read, as a researcher


class Bounds(NamedTuple):
    angles: int
    rounds: int
    max_sources: int
    votes: int
    refutations: int
    concurrency: int
    words: int


DEPTH_BOUNDS: dict[Depth, Bounds] = {
    "low": Bounds(2, 1, 10, 1, 1, 4, 400),
    "medium": Bounds(4, 2, 25, 2, 2, 8, 800),
    "high": Bounds(6, 4, 60, 2, 2, 12, 1500),
    "ultra": Bounds(10, 12, 300, 3, 2, MAX_CONCURRENCY, 8000),
}
_DEFAULT = DEPTH_BOUNDS["high"]


class RunSettings(Artifact):
    artifact_kind = "run_settings"

    topic: str  # for an audit, the report's path relative to the run
    paths: list[str] = []  # relative to the run
    urls: list[str] = []  # one page, or with `/*` the pages below it
    web: bool = False
    offline: bool = False

    depth: Depth = "high"
    angles: int = Field(default=_DEFAULT.angles, ge=1)
    rounds: int = Field(default=_DEFAULT.rounds, ge=1)
    max_sources: int = Field(default=_DEFAULT.max_sources, ge=1)
    votes: int = Field(default=_DEFAULT.votes, ge=1)
    refutations: int = Field(default=_DEFAULT.refutations, ge=1)
    concurrency: int = Field(default=_DEFAULT.concurrency, ge=1, le=MAX_CONCURRENCY)
    words: int = Field(default=_DEFAULT.words, ge=1)
    max_claims: int | None = Field(default=None, ge=1)

    allow_domains: list[str] = []
    deny_domains: list[str] = []
    since: date | None = None

    report_register: Register = "analyze"
    domain_notes: str = ""
    inference_depth: InferenceDepth = "cautious"

    requested_model: str | None = None
    requested_providers: list[str] = []
    models: dict[Role, str] = {}  # specs; empty when everything is embedded
    researchers: list[str] = []  # vendors, and OWN_SEARCH
    searches: list[str] = []
    local_models: bool = True  # the reranker and the entailment model
    canary_first: bool = True
    max_retries: int = 3

    offline_scoper: bool = False
    min_scoper_turns: int = 3
    first_compaction_turn: int = 20
    recurring_compaction_turns: int = 8
    compaction_ratio: float = 0.6

    from_run: str | None = None  # that run's folder, relative to this one
    vault_slug: str | None = None
