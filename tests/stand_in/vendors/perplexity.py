"""The Agent and Search APIs."""

from tests.stand_in.exchange import as_json, reject_sampling, require, text_of
from tests.stand_in.vendors.openai import FAILED, output_text, usage_of

_ERRORS = {
    "auth": (401, "invalid_api_key", "Invalid API key provided."),
    "quota": (402, "insufficient_quota", "You have run out of credit."),
    "rate_limit": (429, "rate_limit_exceeded", "Too many requests."),
    "overloaded": (503, "server_error", "The service is overloaded."),
    "server_error": (500, "server_error", "Internal server error."),
    "too_large": (413, "invalid_request", "The request is too large."),
    "unknown_model": (404, "model_not_found", "Unknown model: {}"),
    "not_found": (404, "not_found", "{}"),
    "invalid": (400, "invalid_request", "{}"),
}
_EFFORTS = ("fast", "low", "medium", "high", "xhigh")
_MODEL = "openai/gpt-5.6"


def reject(rejection, _request):
    status, kind, message = _ERRORS[rejection.kind]
    error = {"message": message.format(rejection), "type": kind, "code": status}
    return as_json({"error": error}, status)


def create(mind, request):
    body = request.body
    reject_sampling(body)
    require(body.get("input"), "input is required")
    effort = body.get("effort", "").partition("@")[0]
    require(effort in _EFFORTS or "/" in body.get("model", ""), "effort or model is required")
    require(1 <= body.get("max_steps", 1) <= 500, "max_steps must be between 1 and 500")
    found = mind.research(request, model=_MODEL, prompt=text_of(body["input"]))
    # Markers refer to ids, which need not be positions.
    numbered = list(enumerate(found.findings, 11))
    results = [
        {"id": n, "url": f.url, "title": f.title, "snippet": f.quote, "date": f.published}
        for n, f in numbered
    ]
    text = found.opening + " ".join(f"{finding.statement}[{n}]" for n, finding in numbered)
    cost = mind.behaviour.cost_usd
    if cost is None:
        cost = round(0.0025 + (found.usage.input * 0.2 + found.usage.output * 1.2) / 1e6, 5)
    usage = {
        **usage_of(found.usage),
        "cost": {"currency": "USD", "total_cost": cost},
        "tool_calls_details": {"search_web": {"invocation": 1}},
    }
    queued = {"id": "resp_0-0", "model": _MODEL, "status": "queued", "output": [], "usage": None}
    searched = {"type": "search_results", "queries": [found.query], "results": results}
    ending = {"status": "completed", "output": [searched, output_text(text)], "usage": usage}
    finished = {**queued, **(FAILED if request.fault == "job_failed" else ending)}
    if body.get("background"):
        return as_json(mind.start_job(request, "resp_0-{}", queued, finished))
    return as_json(finished)


def cancel(mind, request, job_id):
    mind.cancel_job(request, job_id)
    return as_json({"response_id": job_id, "status": "cancelling"})


def search(mind, request):
    require(request.body.get("query"), "query is required")
    limit = request.body.get("max_results", 10)
    require(1 <= limit <= 20, "max_results must be between 1 and 20")
    hits = [] if request.fault == "no_sources" else mind.site.search(request.body["query"], limit)
    results = [
        {"url": hit.url, "title": hit.title, "snippet": hit.snippet, "date": hit.published}
        for hit in hits
    ]
    return as_json({"id": "search-1", "results": results})
