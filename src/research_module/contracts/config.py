"""What a user can configure."""

import re
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from research_module.contracts.settings import Depth, InferenceDepth, Register

Amount = Annotated[float, Field(ge=0, allow_inf_nan=False)]
Minutes = Annotated[float, Field(gt=0, allow_inf_nan=False)]


def checked_slug(slug: str) -> str:
    """It becomes a folder's name."""
    if not re.fullmatch(r"[^\W_][\w.-]{0,63}", slug):
        raise ValueError(
            "a vault's name is up to 64 letters, digits, dots, hyphens and underscores, "
            "and begins with a letter or digit"
        )
    return slug


VaultSlug = Annotated[str, AfterValidator(checked_slug)]


class Price(BaseModel):
    """USD per million tokens, and per thousand searches."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    input: Amount = 0
    output: Amount = 0
    cached_input: Amount | None = None
    searches: Amount | None = None


class ResearchModuleConfig(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    model: str | None = None  # one spec for every role
    scoper_model: str = "claude-opus-4-7"
    aar_pre_researcher_model: str = "claude-opus-4-7"
    aar_prompt_composer_model: str = "claude-opus-4-7"
    synthesis_model: str = "claude-opus-4-7"
    aar_angle_gen_model: str = "claude-sonnet-4-6"
    aar_critic_model: str = "claude-sonnet-4-6"
    compaction_model: str = "claude-haiku-4-5"
    canary_model: str = "claude-haiku-4-5"
    researcher_models: dict[str, str] = {}  # model ids by research vendor
    context_tokens: int | None = Field(default=None, ge=4096)
    compat_base_url: str | None = None
    cli_commands: dict[str, str] = {}  # command templates for `cli:NAME`
    prices: dict[str, Price] = {}  # by model id or search back end
    local_models: bool = True

    enable_perplexity: bool = True
    enable_claude_dr: bool = True
    enable_openai_dr: bool = True
    enable_gemini_dr: bool = True
    gemini_terms_accepted: bool = False
    phase_3_canary_first: bool = True

    budget_cap_usd: Amount = 50.0
    time_cap_minutes: Minutes = 120
    max_retries_per_call: int = Field(default=3, ge=0, le=10)

    min_scoper_turns: int = Field(default=3, ge=0)
    first_compaction_turn: int = Field(default=20, ge=2)
    recurring_compaction_turns: int = Field(default=8, ge=1)
    compaction_ratio: float = Field(default=0.6, gt=0, lt=1)

    depth: Depth = "high"
    report_register: Register = "analyze"
    domain_notes: str = ""
    skills_dir: Path = Path("skills")
    inference_depth: InferenceDepth = "cautious"

    temporal_address: str | None = None  # these two override the SDK's own configuration
    temporal_namespace: str | None = None
    temporal_task_queue: str = Field(default="research", min_length=1)
    temporal_heartbeat_seconds: float = Field(default=30, ge=1, le=3600)

    workspace: Path = Path("runs")
    cache_dir: Path | None = None
    vault_slug: VaultSlug | None = None  # a project's vault, in place of the workspace's own
    vault_fresh_days: int = Field(default=30, ge=0, le=36_500)  # how long a kept page is reused
    searxng_url: str | None = None
    searches: list[str] = []  # back ends by name; by default the keys present decide
    endpoints: dict[str, str] = {}  # other base URLs for search and scholarly services, by name
    allow_private_hosts: list[str] = []
    trust_named_hosts: bool = True  # a URL given as a source may be on a private network
    contact_email: str | None = None  # Unpaywall requires one, and others ask for it
