"""Which vendor a request is for, and which function serves it."""

import re
from functools import partial

from tests.stand_in import site
from tests.stand_in.vendors import anthropic, compat, gemini, openai, perplexity

REJECTIONS = {
    "anthropic": anthropic.reject,
    "openai": openai.reject,
    "compat": openai.reject,
    "gemini": gemini.reject,
    "perplexity": perplexity.reject,
    "web": site.reject,
}

# All vendors share one port. Perplexity's job ids have hyphens, and OpenAI's have none.
_ROUTES = [
    ("POST /v1/messages", "anthropic", "model", anthropic.create),
    ("GET /v1/models/(claude.*)", "anthropic", "models", anthropic.model_info),
    ("POST /v1/responses", "openai", "model", openai.create),
    (r"GET /v1/responses/(\w+)", "openai", "poll", openai.poll),
    (r"POST /v1/responses/(\w+)/cancel", "openai", "cancel", openai.cancel),
    ("GET /v1/models/(.+)", "openai", "models", openai.model_info),
    ("POST /v1/chat/completions", "compat", "model", compat.create),
    ("GET /v1/models", "compat", "models", compat.list_models),
    ("POST /v1beta/models/(.+):generateContent", "gemini", "model", gemini.generate),
    ("GET /v1beta/models/(.+)", "gemini", "models", gemini.model_info),
    ("POST /v1beta/interactions", "gemini", "research", gemini.create_interaction),
    (r"GET /v1beta/interactions/(\w+)", "gemini", "poll", openai.poll),
    (r"POST /v1beta/interactions/(\w+)[/:]cancel", "gemini", "cancel", openai.cancel),
    ("POST /v1/agent", "perplexity", "research", perplexity.create),
    (r"GET /v1/responses/([\w-]+)", "perplexity", "poll", openai.poll),
    (r"POST /v1/responses/([\w-]+)/cancel", "perplexity", "cancel", perplexity.cancel),
    ("POST /search", "perplexity", "search", perplexity.search),
    ("GET /search", "web", "search", lambda mind, request: mind.site.serve_search(request)),
]


def route(mind, request):
    """Labels the request with its vendor and action, and returns what makes its reply."""
    for pattern, vendor, action, serve in _ROUTES:
        if found := re.fullmatch(pattern, f"{request.method} {request.path}"):
            request.vendor = vendor
            request.action = "research" if request.body.get("tools") else action
            return partial(serve, mind, request, *found.groups())
    return partial(mind.site.serve_page, request)
