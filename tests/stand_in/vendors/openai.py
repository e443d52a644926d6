"""The Responses and Models APIs."""

import re

from tests.stand_in.exchange import (
    Rejection,
    as_events,
    as_json,
    reject_sampling,
    require,
    schema_parts,
    text_of,
)

_INVALID = "invalid_request_error"
_ERRORS = {
    "auth": (401, _INVALID, "invalid_api_key", "Incorrect API key provided: {key}."),
    "quota": (429, "insufficient_quota", "insufficient_quota", "You exceeded your current quota."),
    "rate_limit": (429, "requests", "rate_limit_exceeded", "Rate limit reached."),
    "overloaded": (503, "server_error", None, "The server is overloaded."),
    "server_error": (500, "server_error", None, "The server had an error."),
    "too_large": (400, _INVALID, "context_length_exceeded", "Your input exceeds the context."),
    "unknown_model": (404, _INVALID, "model_not_found", "The model `{}` does not exist."),
    "not_found": (404, _INVALID, None, "{}"),
    "invalid": (400, _INVALID, None, "{}"),
}
_UNSUPPORTED = {"default", "minLength", "maxLength", "uniqueItems", "patternProperties", "oneOf"}
FAILED = {"status": "failed", "error": {"code": "server_error", "message": "The job failed."}}


def reject(rejection, request):
    status, kind, code, message = _ERRORS[rejection.kind]
    error = {"message": message.format(rejection, key=request.key), "type": kind, "code": code}
    return as_json({"error": {**error, "param": None}}, status)


def model_info(mind, _request, model):
    _check_model(model)
    mind.check_model(model)
    return as_json({"id": model, "object": "model", "created": 0, "owned_by": "openai"})


def create(mind, request):
    body = request.body
    _check(body)
    empty = {"id": "resp_1", "object": "response", "model": body["model"], "output": []}
    queued = {**empty, "status": "queued", "usage": None}
    outcome = (_research if body.get("tools") else _complete)(mind, request)
    finished = {**empty, "status": "completed", **outcome}
    if body.get("background"):
        ending = {**queued, **FAILED} if request.fault == "job_failed" else finished
        return as_json(mind.start_job(request, "resp_{}", queued, ending))
    if not body.get("stream"):
        return as_json(finished)
    events = [
        {"type": "response.created", "response": queued},
        {"type": "response.in_progress", "response": {**queued, "status": "in_progress"}},
        {"type": "response.output_text.delta", "delta": text_of(finished["output"])},
        *({"type": "response.output_item.done", "item": item} for item in finished["output"]),
        {"type": f"response.{finished['status']}", "response": finished},
    ]
    return as_events([{**event, "sequence_number": n} for n, event in enumerate(events)], request)


def poll(mind, request, job_id):
    return as_json(mind.poll_job(request, job_id))


def cancel(mind, request, job_id):
    return as_json(mind.cancel_job(request, job_id))


def check_strict_schema(form):
    require(re.fullmatch(r"[\w-]{1,64}", form.get("name", "")), "The format needs a name.")
    require(form["schema"].get("type") == "object", "The root of a schema must be an object.")
    for part in schema_parts(form["schema"]) if form.get("strict") else ():
        require(not _UNSUPPORTED & set(part), f"{_UNSUPPORTED & set(part)} is not permitted.")
        require(part.get("format") != "uri", "'uri' is not a valid format.")
        require("$ref" not in part or len(part) == 1, "$ref cannot have keywords.")
        if part.get("type") == "object":
            require(part.get("additionalProperties") is False, "additionalProperties must be false")
            required = set(part.get("required", []))
            require(required == set(part["properties"]), "'required' must name every property.")


def message(part):
    return {"type": "message", "id": "msg_1", "role": "assistant", "content": [part]}


def output_text(text, annotations=()):
    return message({"type": "output_text", "text": text, "annotations": list(annotations)})


def usage_of(usage):
    return {
        "input_tokens": usage.input,
        "input_tokens_details": {"cached_tokens": usage.cached},
        "output_tokens": usage.output,
        "output_tokens_details": {"reasoning_tokens": 0},
        "total_tokens": usage.input + usage.output,
    }


def _check_model(model):
    if not re.match(r"gpt-|o\d", model) or "deep-research" in model:
        raise Rejection("unknown_model", model)


def _check(body):
    reject_sampling(body)
    _check_model(body.get("model", ""))
    require(body.get("input"), "Missing required parameter: 'input'.")
    require(body.get("max_output_tokens", 16) >= 16, "max_output_tokens must be at least 16.")
    if form := body.get("text", {}).get("format"):
        check_strict_schema(form)


def _complete(mind, request):
    body = request.body
    parts = [] if isinstance(body["input"], str) else body["input"][0].get("content")
    reply = mind.complete(
        request,
        model=body["model"],
        system=body.get("instructions", ""),
        user=text_of(body["input"]),
        limit=body.get("max_output_tokens", 128_000),
        prefix=text_of(parts[:-1]) if isinstance(parts, list) else "",
    )
    said = output_text(reply.text)
    if reply.stop == "refusal":
        said = message({"type": "refusal", "refusal": "I cannot help with that."})
    cut = {"status": "incomplete", "incomplete_details": {"reason": "max_output_tokens"}}
    ending = cut if reply.stop == "truncated" else {}
    return {"output": [said], "usage": usage_of(reply.usage), **ending}


def _research(mind, request):
    found = mind.research(
        request, model=request.body["model"], prompt=text_of(request.body["input"])
    )
    text, annotations = found.opening, []
    for finding in found.findings:
        url = f"{finding.url}?utm_source=openai"
        link = f"([source]({url}))"
        text += f"- {finding.statement} "
        span = {"start_index": len(text), "end_index": len(text + link)}
        annotations.append({"type": "url_citation", "url": url, "title": finding.title, **span})
        text += link + "\n"
    sources = [{"type": "url", "url": finding.url} for finding in found.findings]
    search = {
        "type": "web_search_call",
        "id": "ws_1",
        "status": "completed",
        "action": {"type": "search", "query": found.query, "sources": sources},
        "results": [{"url": f.url, "title": f.title, "snippet": f.quote} for f in found.findings],
    }
    return {
        "output": [search, output_text(text, annotations)],
        "usage": usage_of(found.usage),
        "tool_usage": {"web_search": {"num_requests": found.usage.searches}},
    }
