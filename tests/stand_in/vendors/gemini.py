"""`generateContent`, the Models API, and Deep Research through the Interactions API."""

from tests.stand_in.exchange import Rejection, as_json, reject_sampling, require, text_of

_RPC = "type.googleapis.com/google.rpc."
_ERRORS = {
    "auth": (400, "INVALID_ARGUMENT", "API key not valid. Please pass a valid API key."),
    "quota": (429, "RESOURCE_EXHAUSTED", "You exceeded your current quota."),
    "rate_limit": (429, "RESOURCE_EXHAUSTED", "You exceeded your current quota."),
    "overloaded": (503, "UNAVAILABLE", "The model is overloaded."),
    "server_error": (500, "INTERNAL", "An internal error has occurred."),
    "too_large": (400, "INVALID_ARGUMENT", "The input token count exceeds the maximum allowed."),
    "unknown_model": (404, "NOT_FOUND", "models/{} is not found."),
    "not_found": (404, "NOT_FOUND", "{}"),
    "invalid": (400, "INVALID_ARGUMENT", "{}"),
}
_DETAILS = {
    "auth": {"@type": _RPC + "ErrorInfo", "reason": "API_KEY_INVALID"},
    "quota": {"@type": _RPC + "QuotaFailure", "violations": [{"quotaId": "RequestsPerDay"}]},
    "rate_limit": {"@type": _RPC + "QuotaFailure", "violations": [{"quotaId": "TokensPerMinute"}]},
}
_STOPS = {"done": "STOP", "truncated": "MAX_TOKENS", "refusal": "SAFETY"}


def reject(rejection, _request):
    code, status, message = _ERRORS[rejection.kind]
    details = [_DETAILS[rejection.kind]] if rejection.kind in _DETAILS else []
    error = {"code": code, "message": message.format(rejection), "status": status}
    return as_json({"error": {**error, "details": details}}, code)


def model_info(mind, _request, model):
    _check_model(model)
    mind.check_model(model)
    return as_json({"name": f"models/{model}", "inputTokenLimit": 1_000_000})


def generate(mind, request, model):
    body = request.body
    settings = body.get("generationConfig", {})
    reject_sampling(settings)
    require("deep-research" not in model, "This model only supports the Interactions API.")
    _check_model(model)
    if "responseJsonSchema" in settings:
        require(settings.get("responseMimeType") == "application/json", "Set responseMimeType.")
    reply = mind.complete(
        request,
        model=model,
        system=text_of(body.get("systemInstruction")),
        user=text_of(body["contents"]),
        limit=settings.get("maxOutputTokens", 65_536),
        prefix=text_of(body["contents"][0]["parts"][:-1]),
    )
    content = {"role": "model", **({"parts": [{"text": reply.text}]} if reply.text else {})}
    usage = {
        "promptTokenCount": reply.usage.input,
        "cachedContentTokenCount": reply.usage.cached,
        "candidatesTokenCount": reply.usage.output,
    }
    candidate = {"content": content, "finishReason": _STOPS[reply.stop], "index": 0}
    return as_json({"candidates": [candidate], "usageMetadata": usage, "modelVersion": model})


def create_interaction(mind, request):
    body = request.body
    agent = body.get("agent", "")
    require(agent.startswith("deep-research"), "Only Deep Research agents are served here.")
    require(body.get("background") and body.get("store", True), "Agents need background=true.")
    found = mind.research(request, model=agent, prompt=text_of(body["input"]))
    running = {"object": "interaction", "agent": agent, "status": "in_progress"}
    usage = {
        "total_input_tokens": found.usage.input,
        "total_output_tokens": found.usage.output,
        "grounding_tool_count": [{"type": "google_search", "count": found.usage.searches}],
    }
    steps = [{"type": "model_output", "content": [_report(found)]}, {"type": "thought"}]
    ending = {"status": "completed", "steps": steps, "usage": usage}
    if request.fault == "job_failed":
        ending = {"status": "failed", "errors": [{"message": "The job failed."}]}
    return as_json(mind.start_job(request, "v1_{}", running, {**running, **ending}))


def _check_model(model):
    if not model.startswith("gemini-"):
        raise Rejection("unknown_model", model)


def _report(found):
    # The dash makes offsets in bytes differ from offsets in characters.
    text, annotations = f"Report — {found.opening}", []
    for finding in found.findings:
        start = len(text.encode())
        span = {"start_index": start, "end_index": start + len(finding.statement.encode())}
        annotations.append({"type": "url_citation", "url": finding.url, **span})
        text += finding.statement + "\n\n"
    return {"type": "text", "text": text, "annotations": annotations}
