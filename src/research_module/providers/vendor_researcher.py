"""What every research vendor shares: limits by effort, a pessimistic ceiling, and shrinking."""

import re
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import ClassVar, Literal, NamedTuple

from pydantic import JsonValue

from research_module.contracts.calls import Call, Charge, Job
from research_module.contracts.config import ResearchModuleConfig
from research_module.contracts.models import ResearchAnswer, ResearchRequest
from research_module.prompting.fitting import estimate_tokens
from research_module.providers.accounts import Account
from research_module.providers.prices import ASSUMED, Rates, Usage, rates_for
from research_module.providers.specs import chosen_spec
from research_module.providers.tree import Body, Tree

type Effort = Literal["canary", "standard", "deep"]


class Limits(NamedTuple):
    tool_calls: int
    output_tokens: int


# Each tool call re-bills everything before it, so several short calls beat one long one.
LIMITS: dict[Effort, Limits] = {
    "deep": Limits(8, 24_000),
    "standard": Limits(5, 16_000),
    "canary": Limits(2, 6000),
}
_TOKENS_PER_TOOL_CALL = 12_000  # recorded searches added up to 10,000
_TOOL_PREAMBLE_TOKENS = 5000
_MOST_DOMAINS = 20
_PLAIN_DOMAIN = re.compile(r"([a-z0-9-]+\.)+[a-z]{2,}")


@dataclass
class VendorResearcher(ABC):
    account: Account
    config: ResearchModuleConfig

    default_model: ClassVar[str]
    canary_model: ClassVar[str]

    @property
    def name(self) -> str:
        return self.account.vendor

    def research(self, request: ResearchRequest) -> Call[ResearchAnswer]:
        body = self._body(request)
        return Call(
            kind="research",
            vendor=self.name,
            model=self.model_for(request.effort),
            request=body,
            send=lambda job: self._send(body, job),
            parse=lambda raw: self._answer(request, Tree(raw)),
            charge=lambda raw: self._charge(request, Tree(raw)),
            ceiling_usd=self._ceiling(request),
            cancel=self._canceller(),
            shrink=lambda usd: self._shrunk(request, usd),
        )

    def model_for(self, effort: Effort) -> str:
        chosen = self.config.researcher_models.get(self.name, "").removeprefix(f"{self.name}:")
        if effort != "canary":
            return chosen or self.default_model
        canary = chosen_spec("canary", self.config)
        if canary and canary.vendor == self.name and self.canary_model != self.default_model:
            return canary.model
        return chosen or self.canary_model

    @abstractmethod
    def _body(self, request: ResearchRequest) -> Body: ...

    @abstractmethod
    async def _send(self, body: Body, job: Job) -> JsonValue: ...

    @abstractmethod
    def _answer(self, request: ResearchRequest, reply: Tree) -> ResearchAnswer: ...

    @abstractmethod
    def _usage(self, reply: Tree) -> Usage | None: ...

    def _canceller(self) -> Callable[[str], Awaitable[None]] | None:
        return None

    def _rates(self, request: ResearchRequest) -> Rates:
        return rates_for(self.account, self.model_for(request.effort), self.config) or ASSUMED

    def _charge(self, request: ResearchRequest, reply: Tree) -> Charge | None:
        usage = self._usage(reply)
        return usage and self._rates(request).charge(usage)

    def _ceiling(self, request: ResearchRequest) -> float:
        calls, output = LIMITS[request.effort]
        start = estimate_tokens(f"{request.prompt}{request.continuation}") + _TOOL_PREAMBLE_TOKENS
        read = sum(start + done * _TOKENS_PER_TOOL_CALL for done in range(calls + 1))
        return self._rates(request).ceiling(Usage(input=read, output=output, searches=calls))

    def _shrunk(self, request: ResearchRequest, usd: float) -> Call[ResearchAnswer] | None:
        if request.continuation:  # a paused turn must go on exactly as it began
            return None
        efforts = list(LIMITS)
        for effort in efforts[efforts.index(request.effort) + 1 :]:
            call = self.research(request.model_copy(update={"effort": effort}))
            if call.ceiling_usd <= usd:
                return call
        return None


def briefing(request: ResearchRequest) -> str:
    """The prompt with the run's limits. Our own code enforces them on what comes back."""
    rules = ["Search the web before you answer, and cite the page behind every statement."]
    if request.allow_domains:
        rules.append(f"Use only pages on: {', '.join(request.allow_domains)}.")
    if request.deny_domains:
        rules.append(f"Use no page on: {', '.join(request.deny_domains)}.")
    if request.since:
        rules.append(f"Use only pages published on or after {request.since.isoformat()}.")
    return f"{request.prompt}\n\n{' '.join(rules)}"


def domain_filter(patterns: list[str]) -> list[JsonValue]:
    """The domains for a vendor's filter; none when it could not express them all."""
    domains = [pattern.lower().removeprefix("*.") for pattern in patterns]
    expressible = len(domains) <= _MOST_DOMAINS and all(map(_PLAIN_DOMAIN.fullmatch, domains))
    return list(domains) if expressible else []
