"""Claude through the Messages API."""

import re
from typing import TYPE_CHECKING, Any, cast

from pydantic import JsonValue

from research_module.contracts.models import ModelRequest
from research_module.providers.accounts import Account
from research_module.providers.api_model import THINKING_TOKENS, ApiModel
from research_module.providers.connections import json_object, shared_client
from research_module.providers.failures import cut_short, failure, translated
from research_module.providers.prices import Usage
from research_module.providers.schemas import strict_schema
from research_module.providers.tree import Body, Tree

if TYPE_CHECKING:
    from anthropic import AsyncAnthropic

_THINKS_ONLY_WHEN_ASKED = re.compile(r"claude-(\w+-)?[34]\b")


class AnthropicModel(ApiModel):
    def _thinking_tokens(self, request: ModelRequest) -> int:
        return 0 if _THINKS_ONLY_WHEN_ASKED.match(self.model_id) else THINKING_TOKENS

    def _body(self, request: ModelRequest, limit: int) -> Body:
        shared: Body = {"type": "text", "text": request.shared}
        content: list[JsonValue] = [{"type": "text", "text": request.prompt}]
        if request.shared:
            content.insert(0, {**shared, "cache_control": {"type": "ephemeral"}})
        form: Body = {"type": "json_schema", "schema": strict_schema(request.json_schema)}
        return {
            "model": self.model_id,
            "max_tokens": limit,
            "system": request.system,
            "messages": [{"role": "user", "content": content}],
            "output_config": {"format": form},
        }

    async def _send(self, body: Body) -> JsonValue:
        return await create_message(self.account, body)

    def _text(self, reply: Tree) -> str:
        check_not_refused(self.account, reply)
        match reply["stop_reason"].text:
            case "max_tokens":
                raise self._truncated()
            case "model_context_window_exceeded":
                raise failure(self.account, "too_large", "ran out of context")
            case "schema_enforcement_failed":
                raise failure(self.account, "invalid_reply", "could not keep to the schema")
            case _:
                return joined_text(reply["content"])

    def _usage(self, reply: Tree) -> Usage | None:
        return usage_of(reply)


async def create_message(account: Account, body: Body) -> JsonValue:
    with translated(account):
        client = await shared_client(account, new_client)
        async with client.messages.stream(**cast(Any, body)) as stream:
            # Some gateways answer in one piece even when asked to stream.
            if "json" in stream.response.headers.get("content-type", ""):
                message = json_object(account, await stream.response.aread())
            else:
                final = await stream.get_final_message()
                message = json_object(account, final.to_json(indent=None, warnings=False))
    if not message.get("stop_reason"):  # the SDK says nothing of a stream that ends early
        raise cut_short(account)
    return message


async def describe_model(account: Account, model_id: str) -> JsonValue:
    with translated(account):
        client = await shared_client(account, new_client)
        return json_object(
            account, (await client.models.retrieve(model_id)).to_json(warnings=False)
        )


def check_not_refused(account: Account, reply: Tree) -> None:
    if reply["stop_reason"].text == "refusal":
        area = reply["stop_details"]["category"].text
        raise failure(account, "refused", "declined to answer" + (area and f" (category {area})"))


def joined_text(content: Tree) -> str:
    return "".join(block["text"].text for block in content.of_type("text"))


def usage_of(reply: Tree) -> Usage | None:
    if not (usage := reply["usage"]):
        return None
    cached = usage["cache_read_input_tokens"].count
    written = usage["cache_creation_input_tokens"].count
    return Usage(
        input=usage["input_tokens"].count + cached + written,
        cached=cached,
        cache_written=written,
        output=usage["output_tokens"].count,
        searches=usage["server_tool_use"]["web_search_requests"].count,
    )


def new_client(account: Account) -> "AsyncAnthropic":
    from anthropic import AsyncAnthropic

    return AsyncAnthropic(api_key=account.key, base_url=account.base_url, max_retries=0)
