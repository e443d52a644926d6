"""Gemini's models through `generateContent`."""

from typing import TYPE_CHECKING, Any, cast

from pydantic import JsonValue

from research_module.contracts.models import ModelRequest
from research_module.providers.accounts import Account
from research_module.providers.api_model import THINKING_TOKENS, ApiModel
from research_module.providers.connections import (
    CONNECT_SECONDS,
    REPLY_SECONDS,
    json_object,
    shared_client,
)
from research_module.providers.failures import failure, translated
from research_module.providers.prices import Usage
from research_module.providers.schemas import strict_schema
from research_module.providers.tree import Body, Tree

if TYPE_CHECKING:
    from google.genai.client import AsyncClient


class GeminiModel(ApiModel):
    def _thinking_tokens(self, request: ModelRequest) -> int:
        return THINKING_TOKENS

    def _body(self, request: ModelRequest, limit: int) -> Body:
        # Gemini caches a repeated prefix by itself.
        texts = filter(None, [request.shared, request.prompt])
        return {
            "model": self.model_id,
            "contents": [{"role": "user", "parts": [{"text": text} for text in texts]}],
            "config": {
                "system_instruction": request.system,
                "max_output_tokens": limit,
                "response_mime_type": "application/json",
                "response_json_schema": strict_schema(request.json_schema),
                "automatic_function_calling": {"disable": True},
                "should_return_http_response": True,
            },
        }

    async def _send(self, body: Body) -> JsonValue:
        with translated(self.account):
            client = await gemini_client(self.account)
            reply = await client.models.generate_content(**cast(Any, body))
        response = reply.sdk_http_response
        return json_object(self.account, (response and response.body) or "")

    def _text(self, reply: Tree) -> str:
        candidate = reply["candidates"].first
        reason = candidate["finishReason"].text or reply["promptFeedback"]["blockReason"].text
        if reason in ("MAX_TOKENS", "CONTINUATION"):
            raise self._truncated()
        # Asked again with other words, a model usually gets past these.
        if reason in ("", "OTHER", "RECITATION", "MALFORMED_RESPONSE"):
            raise failure(self.account, "invalid_reply", f"stopped early ({reason or 'no reason'})")
        if reason != "STOP":
            raise failure(self.account, "refused", f"declined to answer ({reason})")
        parts = candidate["content"]["parts"]
        return "".join(part["text"].text for part in parts if not part["thought"])

    def _usage(self, reply: Tree) -> Usage | None:
        if not (usage := reply["usageMetadata"]):
            return None
        return Usage(
            input=usage["promptTokenCount"].count + usage["toolUsePromptTokenCount"].count,
            cached=usage["cachedContentTokenCount"].count,
            output=usage["candidatesTokenCount"].count + usage["thoughtsTokenCount"].count,
            searches=len(list(reply["candidates"].first["groundingMetadata"]["webSearchQueries"])),
        )


async def describe_model(account: Account, model_id: str) -> JsonValue:
    with translated(account):
        client = await gemini_client(account)
        return json_object(account, (await client.models.get(model=model_id)).model_dump_json())


async def gemini_client(account: Account) -> "AsyncClient":
    return (await shared_client(account, Connection)).client.aio


async def _connect_promptly(request: Any) -> None:
    """The SDK has one timeout for everything, and would wait all of it for a connection."""
    timeouts = request.extensions.get("timeout", {})
    request.extensions["timeout"] = {**timeouts, "connect": CONNECT_SECONDS}


class Connection:
    """Holds the SDK's blocking client, which closes the asynchronous one when it is collected."""

    def __init__(self, account: Account) -> None:
        from google.genai import Client, types

        options = types.HttpOptions(
            base_url=account.base_url,
            api_version="v1beta",  # Deep Research and the -latest aliases are only known there
            timeout=int(REPLY_SECONDS * 1000),
            retry_options=types.HttpRetryOptions(attempts=1),
            async_client_args={"event_hooks": {"request": [_connect_promptly]}},
        )
        self.client = Client(vertexai=False, api_key=account.key, http_options=options)

    async def __aenter__(self) -> None:
        return None

    async def __aexit__(self, *_: object) -> None:
        await self.client.aio.aclose()
