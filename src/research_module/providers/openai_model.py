"""OpenAI's models through the Responses API.

Requests go through the SDK's untyped `post` and `get`: the journal stores raw replies, and typed
ones would cost each phase 15 MB and a third of a second.
"""

import re
from typing import TYPE_CHECKING, Any

from pydantic import JsonValue

from research_module.contracts.base import sha256_of
from research_module.contracts.models import ModelRequest
from research_module.providers.accounts import Account
from research_module.providers.api_model import THINKING_TOKENS, ApiModel
from research_module.providers.connections import json_object, shared_client
from research_module.providers.failures import cut_short, failure, rejection, translated
from research_module.providers.prices import Usage
from research_module.providers.schemas import strict_schema
from research_module.providers.tree import Body, Tree

if TYPE_CHECKING:
    from openai import AsyncOpenAI, RequestOptions

WITH_THE_KEY: "RequestOptions" = {"security": {"bearer_auth": True}}
_DOES_NOT_REASON = re.compile(r"gpt-[34]")
_TAKES_CACHE_BREAKPOINTS = re.compile(r"gpt-(5\.[6-9]|[6-9])")
_LAST_EVENTS = ("response.completed", "response.incomplete", "response.failed")


class OpenAiModel(ApiModel):
    def _thinking_tokens(self, request: ModelRequest) -> int:
        return THINKING_TOKENS if reasons(self.model_id) else 0

    def _body(self, request: ModelRequest, limit: int) -> Body:
        content: list[JsonValue] = [{"type": "input_text", "text": request.prompt}]
        body: Body = {
            "model": self.model_id,
            "instructions": request.system,
            "input": [{"role": "user", "content": content}],
            "text": {"format": {"type": "json_schema", **strict_format(request)}},
            "max_output_tokens": max(limit, 16),
            "store": False,
        }
        shared: Body = {"type": "input_text", "text": request.shared}
        if _TAKES_CACHE_BREAKPOINTS.match(self.model_id):
            # Otherwise every prompt is written to the cache, which costs more than reading it.
            body["prompt_cache_options"] = {"mode": "explicit"}
            shared["prompt_cache_breakpoint"] = {"mode": "explicit"}
        if request.shared:
            content.insert(0, shared)
            body["prompt_cache_key"] = sha256_of(request.system + request.shared)[:32]
        return body

    async def _send(self, body: Body) -> JsonValue:
        trouble = cut_short(self.account)
        with translated(self.account):
            from openai import AsyncStream

            client = await openai_client(self.account)
            async with await client.post(
                "/responses",
                body={**body, "stream": True},
                options=WITH_THE_KEY,
                cast_to=object,
                stream=True,
                stream_cls=AsyncStream[Any],
            ) as stream:
                # Some gateways answer in one piece even when asked to stream.
                if "json" in stream.response.headers.get("content-type", ""):
                    return json_object(self.account, await stream.response.aread())
                async for event in stream:
                    if Tree(event)["type"].text in _LAST_EVENTS:
                        return Tree(event)["response"].value
                    if Tree(event)["type"].text == "error":  # the SDK raises only a nested one
                        trouble = rejection(self.account, 200, Tree(event))
        raise trouble

    def _text(self, reply: Tree) -> str:
        check_not_refused(self.account, reply)
        if reply["status"].text == "incomplete":
            raise self._truncated()
        if reply["status"].text != "completed":
            raise rejection(self.account, 200, reply)
        return "".join(part["text"].text for part in parts_of(reply, "output_text"))

    def _usage(self, reply: Tree) -> Usage | None:
        return usage_of(reply)


def reasons(model_id: str) -> bool:
    return not _DOES_NOT_REASON.match(model_id)


def strict_format(request: ModelRequest) -> Body:
    schema = strict_schema(request.json_schema)
    return {"name": request.schema_name, "schema": schema, "strict": True}


def parts_of(reply: Tree, kind: str) -> list[Tree]:
    messages = reply["output"].of_type("message")
    return [part for message in messages for part in message["content"].of_type(kind)]


def check_not_refused(account: Account, reply: Tree) -> None:
    if parts_of(reply, "refusal") or reply["incomplete_details"]["reason"].text == "content_filter":
        raise failure(account, "refused", "declined to answer")


def usage_of(reply: Tree) -> Usage | None:
    if not (usage := reply["usage"]):
        return Usage() if reply["error"]["code"].text == "insufficient_quota" else None
    billed = reply["tool_usage"]["web_search"]["num_requests"].number
    calls = reply["output"].of_type("web_search_call")
    counted = sum(call["action"]["type"].text == "search" for call in calls)
    return Usage(
        input=usage["input_tokens"].count,
        cached=usage["input_tokens_details"]["cached_tokens"].count,
        cache_written=usage["input_tokens_details"]["cache_write_tokens"].count,
        output=usage["output_tokens"].count,
        searches=counted if billed is None else int(billed),
    )


async def describe_model(account: Account, model_id: str) -> JsonValue:
    with translated(account):
        client = await openai_client(account)
        return json_object(
            account, (await client.models.retrieve(model_id)).to_json(warnings=False)
        )


async def openai_client(account: Account) -> "AsyncOpenAI":
    return await shared_client(account, new_client)


def new_client(account: Account) -> "AsyncOpenAI":
    from openai import AsyncOpenAI

    return AsyncOpenAI(api_key=account.key, base_url=account.base_url, max_retries=0)
