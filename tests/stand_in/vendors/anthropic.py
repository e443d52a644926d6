"""The Messages and Models APIs."""

import json

from tests.stand_in.exchange import (
    Rejection,
    as_events,
    as_json,
    reject_sampling,
    require,
    schema_parts,
    text_of,
)

_ERRORS = {
    "auth": (401, "authentication_error", "invalid x-api-key"),
    "quota": (402, "billing_error", "Your credit balance is too low."),
    "rate_limit": (429, "rate_limit_error", "This request would exceed your rate limit."),
    "overloaded": (529, "overloaded_error", "Overloaded"),
    "server_error": (500, "api_error", "Internal server error"),
    "too_large": (400, "invalid_request_error", "prompt is too long: too many tokens"),
    "unknown_model": (404, "not_found_error", "model: {}"),
    "not_found": (404, "not_found_error", "{}"),
    "invalid": (400, "invalid_request_error", "{}"),
}
_STOPS = {"done": "end_turn", "truncated": "max_tokens", "refusal": "refusal"}
_UNSUPPORTED = {
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
    *("minLength", "maxLength", "maxItems", "uniqueItems", "oneOf", "prefixItems"),
}
_TEXT_FIELDS = {"type", "text", "citations", "cache_control"}


def reject(rejection, _request):
    status, kind, message = _ERRORS[rejection.kind]
    error = {"type": kind, "message": message.format(rejection)}
    return as_json({"type": "error", "error": error, "request_id": "req_stand_in"}, status)


def model_info(mind, _request, model):
    if not model.startswith("claude-"):
        raise Rejection("unknown_model", model)
    lifecycle = "retired" if model in mind.behaviour.retired else "active"
    names = {"type": "model", "id": model, "display_name": model}
    return as_json({**names, "created_at": "2026-01-01T00:00:00Z", "lifecycle": lifecycle})


def create(mind, request):
    body = request.body
    _check(body)
    content, stop, usage = (_research if body.get("tools") else _complete)(mind, request)
    message = {
        "id": "msg_stand_in",
        "type": "message",
        "role": "assistant",
        "model": body["model"],
        "content": content,
        "stop_reason": stop,
        "stop_sequence": None,
        "usage": {
            "input_tokens": max(usage.input - usage.cached, 0),
            "cache_creation_input_tokens": 0,
            "cache_read_input_tokens": usage.cached,
            "output_tokens": usage.output,
            "server_tool_use": {"web_search_requests": usage.searches, "web_fetch_requests": 0},
        },
    }
    return as_events(_events(message), request) if body.get("stream") else as_json(message)


def _check(body):
    reject_sampling(body)
    require(body.get("max_tokens", 0) >= 1, "max_tokens: Field required")
    require(body.get("messages"), "messages: at least one message is required")
    require(body.get("thinking", {}).get("type") != "enabled", "thinking.type: use 'adaptive'")
    if not body.get("model", "").startswith("claude-"):
        raise Rejection("unknown_model", body.get("model"))
    for message in body["messages"]:
        for block in _blocks(message):
            if block["type"] == "text":
                require(block["text"].strip("\n"), "text content blocks must be non-empty")
                require(set(block) <= _TEXT_FIELDS, "text: Extra inputs are not permitted")
    last = body["messages"][-1]
    paused = any(block["type"] == "server_tool_use" for block in _blocks(last))
    require(last["role"] == "user" or paused, "This model does not support prefill.")
    for tool in body.get("tools", []):
        both = "allowed_domains" in tool and "blocked_domains" in tool
        require(not both, "Use allowed_domains or blocked_domains, not both.")
        domains = tool.get("allowed_domains", []) + tool.get("blocked_domains", [])
        require(not any("*" in domain for domain in domains), "A domain cannot hold a wildcard.")
    if form := body.get("output_config", {}).get("format"):
        require(not body.get("tools"), "Citations cannot be used with structured output.")
        _check_schema(form["schema"])


def _check_schema(schema):
    for part in schema_parts(schema):
        require(not _UNSUPPORTED & set(part), f"{_UNSUPPORTED & set(part)} is not supported")
        require(part.get("minItems", 0) <= 1, "minItems above 1 is not supported")
        if part.get("type") == "object":
            require(part.get("additionalProperties") is False, "additionalProperties must be false")


def _blocks(message):
    content = message["content"]
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def _complete(mind, request):
    body = request.body
    marked = [block for block in _blocks(body["messages"][0]) if "cache_control" in block]
    reply = mind.complete(
        request,
        model=body["model"],
        system=text_of(body.get("system")),
        user=text_of(body["messages"]),
        limit=body["max_tokens"],
        prefix=text_of(marked),
    )
    content = [{"type": "text", "text": reply.text}] if reply.text else []
    return content, _STOPS[reply.stop], reply.usage


def _research(mind, request):
    body = request.body
    found = mind.research(request, model=body["model"], prompt=text_of(body["messages"][0]))
    use = {"type": "server_tool_use", "id": "srvtoolu_1", "name": "web_search"}
    content = [] if len(body["messages"]) > 1 else [{**use, "input": {"query": found.query}}]
    if request.fault == "pause":
        return [{**use, "input": {"query": found.query}}], "pause_turn", found.usage
    results = [
        {"type": "web_search_result", "url": f.url, "title": f.title, "encrypted_content": "Eq"}
        for f in found.findings
    ]
    content.append({"type": "web_search_tool_result", "tool_use_id": use["id"], "content": results})
    content.append({"type": "text", "text": found.opening})
    tool = body["tools"][0]
    cites = tool["type"] == "web_search_20250305" or tool.get("allowed_callers") == ["direct"]
    for finding in found.findings:
        cited = {"citations": [_citation(finding)]} if cites else {}
        content.append({"type": "text", "text": finding.statement + " ", **cited})
    return content, _STOPS.get(request.fault, "end_turn"), found.usage


def _citation(finding):
    quote = finding.quote if len(finding.quote) <= 150 else finding.quote[:150] + "..."
    place = {"url": finding.url, "title": finding.title, "encrypted_index": "Eo"}
    return {"type": "web_search_result_location", "cited_text": quote, **place}


def _events(message):
    opening = {"content": [], "stop_reason": None, "usage": {"input_tokens": 1, "output_tokens": 1}}
    events = [{"type": "message_start", "message": {**message, **opening}}]
    for index, block in enumerate(message["content"]):
        start, deltas = _split(block)
        events.append({"type": "content_block_start", "index": index, "content_block": start})
        events += [{"type": "content_block_delta", "index": index, "delta": d} for d in deltas]
        events.append({"type": "content_block_stop", "index": index})
    ending = {"stop_reason": message["stop_reason"], "stop_sequence": None}
    events.append({"type": "message_delta", "delta": ending, "usage": message["usage"]})
    return [*events, {"type": "message_stop"}]


def _split(block):
    if block["type"] == "server_tool_use":
        delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
        return {**block, "input": {}}, [delta]
    if block["type"] != "text":
        return block, []
    text = block["text"]
    deltas = [{"type": "citations_delta", "citation": c} for c in block.get("citations", [])]
    deltas += [{"type": "text_delta", "text": text[i : i + 400]} for i in range(0, len(text), 400)]
    return {"type": "text", "text": ""}, deltas
