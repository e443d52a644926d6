"""Any server that speaks OpenAI's Chat Completions: Ollama, llama.cpp, vLLM, OpenRouter."""

from dataclasses import dataclass

from pydantic import JsonValue

from research_module.contracts.calls import Charge
from research_module.contracts.errors import InputError, ServiceError
from research_module.contracts.models import ModelRequest
from research_module.prompting.fitting import estimate_tokens
from research_module.providers.api_model import ApiModel
from research_module.providers.connections import request_json
from research_module.providers.failures import failure, rejection
from research_module.providers.openai_model import strict_format
from research_module.providers.prices import FREE, Usage, rates_for
from research_module.providers.tree import Body, Tree

# Ollama silently drops the start of a prompt that is too long, so the guess must be low.
_LOCAL_CONTEXT_TOKENS = 8192
_REMOTE_CONTEXT_TOKENS = 64_000
_MOST_THINKING_TOKENS = 6000


@dataclass
class CompatModel(ApiModel):
    _formats_refused: int = 0

    def __post_init__(self) -> None:
        if rates_for(self.account, self.model_id, self.config) is None:
            raise InputError(
                f"The price of {self.model_id} at {self.account.host} is not known",
                f'Add [prices."{self.model_id}"] to research.toml, with `input` and `output` in '
                "USD per million tokens (0 if it is free).",
            )

    @property
    def context_tokens(self) -> int:
        guess = _LOCAL_CONTEXT_TOKENS if self.account.is_loopback else _REMOTE_CONTEXT_TOKENS
        return self.config.context_tokens or guess

    def _thinking_tokens(self, request: ModelRequest) -> int:
        prompt = estimate_tokens(request.system + request.shared + request.prompt)
        spare = self.context_tokens - prompt - request.max_output_tokens
        return max(min(spare, self.context_tokens // 8, _MOST_THINKING_TOKENS), 0)

    def _body(self, request: ModelRequest, limit: int) -> Body:
        user = "\n\n".join(filter(None, [request.shared, request.prompt]))
        return {
            "model": self.model_id,
            "messages": [
                {"role": "system", "content": request.system},
                {"role": "user", "content": user},
            ],
            "max_tokens": limit,  # Ollama ignores max_completion_tokens
            "response_format": {"type": "json_schema", "json_schema": strict_format(request)},
        }

    async def _send(self, body: Body) -> JsonValue:
        """A refused format costs nothing, so the looser ones are tried within one attempt."""
        plain = {name: value for name, value in body.items() if name != "response_format"}
        forms: list[Body] = [body, {**plain, "response_format": {"type": "json_object"}}, plain]
        refused = self._formats_refused
        while True:
            try:
                reply = await request_json(self.account, "/chat/completions", forms[refused])
            except ServiceError as error:
                refused += 1
                if error.fault != "bad_request" or refused == len(forms):
                    raise
            else:
                self._formats_refused = refused
                return reply

    def _text(self, reply: Tree) -> str:
        choice = reply["choices"].first
        if error := reply["error"] or choice["error"]:
            raise rejection(self.account, error["code"].count or 200, error)
        if not choice:
            raise failure(self.account, "not_found", "did not answer with a chat completion")
        if choice["finish_reason"].text == "length":
            raise self._truncated()
        if choice["finish_reason"].text == "content_filter" or choice["message"]["refusal"]:
            raise failure(self.account, "refused", "declined to answer")
        content = choice["message"]["content"]
        return content.text or "".join(part["text"].text for part in content.of_type("text"))

    def _usage(self, reply: Tree) -> Usage | None:
        if not (usage := reply["usage"]):
            return Usage() if self._rates == FREE else None
        return Usage(
            input=usage["prompt_tokens"].count,
            cached=usage["prompt_tokens_details"]["cached_tokens"].count,
            output=usage["completion_tokens"].count,
        )

    def _charge(self, reply: Tree) -> Charge | None:
        billed, usage = reply["usage"]["cost"].number, self._usage(reply)  # routers state it
        return usage.costing(billed) if usage and billed is not None else super()._charge(reply)
