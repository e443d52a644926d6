"""Chat Completions, as a local server speaks it. It needs no key."""

from tests.stand_in.exchange import as_json, require, require_key, text_of
from tests.stand_in.vendors.openai import check_strict_schema

_STOPS = {"done": "stop", "truncated": "length", "refusal": "content_filter"}


def list_models(_mind, _request):
    return as_json({"object": "list", "data": [{"id": "stand-in", "object": "model"}]})


def create(mind, request):
    body = request.body
    if request.key:
        require_key(request)
    require(body.get("model") and body.get("messages"), "'model' and 'messages' are required.")
    form = body.get("response_format", {})
    if form.get("type") == "json_schema":
        require(mind.behaviour.json_schema, "This response_format type is unavailable now")
        check_strict_schema(form["json_schema"])
    reply = mind.complete(
        request,
        model=body["model"],
        system=text_of([m for m in body["messages"] if m["role"] == "system"]),
        user=text_of([m for m in body["messages"] if m["role"] != "system"]),
        limit=body.get("max_tokens", 128_000),
    )
    usage = {"prompt_tokens": reply.usage.input, "completion_tokens": reply.usage.output}
    usage["total_tokens"] = sum(usage.values())
    if mind.behaviour.cost_usd is not None:
        usage["cost"] = mind.behaviour.cost_usd
    said = {"role": "assistant", "content": reply.text}
    choice = {"index": 0, "message": said, "finish_reason": _STOPS[reply.stop]}
    names = {"id": "chatcmpl-1", "object": "chat.completion", "model": body["model"], "created": 0}
    return as_json({**names, "choices": [choice], "usage": usage})
