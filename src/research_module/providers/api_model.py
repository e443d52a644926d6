"""What every model behind an API shares: its ceiling, its charge and how it shrinks."""

import json
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

from pydantic import JsonValue

from research_module.contracts.calls import Call, Charge
from research_module.contracts.config import ResearchModuleConfig
from research_module.contracts.errors import ServiceError
from research_module.contracts.models import Model, ModelRequest
from research_module.providers.accounts import Account
from research_module.providers.failures import failure
from research_module.providers.prices import ASSUMED, Rates, Usage, rates_for
from research_module.providers.tree import Body, Tree

THINKING_TOKENS = 12_000
# Every current model reads this much, and several charge more above it.
_CONTEXT_TOKENS = 200_000
_MOST_OUTPUT_TOKENS = 64_000
_VENDOR_PREAMBLE_TOKENS = 1000


@dataclass
class ApiModel(ABC):
    account: Account
    model_id: str
    config: ResearchModuleConfig
    successor: Model | None = None

    @property
    def spec(self) -> str:
        return f"{self.account.vendor}:{self.model_id}"

    @property
    def context_tokens(self) -> int:
        return self.config.context_tokens or _CONTEXT_TOKENS - THINKING_TOKENS

    def complete(self, request: ModelRequest) -> Call[str]:
        room = request.max_output_tokens + self._thinking_tokens(request)
        return self._call(request, min(room, _MOST_OUTPUT_TOKENS))

    @abstractmethod
    def _thinking_tokens(self, request: ModelRequest) -> int:
        """Thinking counts against the output limit, so a model that thinks is given more."""

    @abstractmethod
    def _body(self, request: ModelRequest, limit: int) -> Body: ...

    @abstractmethod
    async def _send(self, body: Body) -> JsonValue: ...

    @abstractmethod
    def _text(self, reply: Tree) -> str: ...

    @abstractmethod
    def _usage(self, reply: Tree) -> Usage | None: ...

    def _truncated(self) -> ServiceError:
        return failure(self.account, "truncated", f"cut the reply of {self.model_id} at its limit")

    @cached_property
    def _rates(self) -> Rates:
        return rates_for(self.account, self.model_id, self.config) or ASSUMED

    def _charge(self, reply: Tree) -> Charge | None:
        usage = self._usage(reply)
        return usage and self._rates.charge(usage)

    def _call(self, request: ModelRequest, limit: int) -> Call[str]:
        body = self._body(request, limit)
        return Call(
            kind="model",
            vendor=self.account.vendor,
            model=self.model_id,
            request=body,
            send=lambda _job: self._send(body),
            parse=lambda raw: self._text(Tree(raw)),
            charge=lambda raw: self._charge(Tree(raw)),
            ceiling_usd=self._ceiling(request, limit),
            shrink=lambda usd: self._shrunk(request, limit, usd),
        )

    def _ceiling(self, request: ModelRequest, limit: int) -> float:
        # No tokenizer makes more tokens than there are bytes.
        text = request.system + request.shared + request.prompt + json.dumps(request.json_schema)
        most = len(text.encode("utf-8", "replace")) + _VENDOR_PREAMBLE_TOKENS
        return self._rates.ceiling(Usage(input=most, output=limit))

    def _shrunk(self, request: ModelRequest, limit: int, usd: float) -> Call[str] | None:
        reading = self._ceiling(request, 0)
        writing = self._ceiling(request, limit) - reading
        affordable = int(limit * min((usd - reading) / writing, 1)) if writing else 0
        useful = request.max_output_tokens // 2 + self._thinking_tokens(request) // 6
        return self._call(request, affordable) if affordable >= max(useful, 16) else None
