"""Replies of which no recording exists. All are synthetic, written from the vendors' docs."""

import pytest

from research_module.contracts.errors import ServiceError
from research_module.providers.accounts import vendor_account
from research_module.providers.failures import rejection
from research_module.providers.tree import Tree
from tests.support.vendors import research_call

KEYS = {f"{name}_API_KEY": "sk-key" for name in ("ANTHROPIC", "OPENAI", "GEMINI", "PERPLEXITY")}
A, B = "https://a.example/", "https://b.example/"


@pytest.mark.parametrize(
    ("status", "error", "fault"),
    [
        (429, {"details": {"error_code": "enforced_spend_limit_reached"}}, "quota"),
        (429, {"details": {"error_code": "ramp_limit_exceeded"}}, "rate_limit"),
        (429, {"code": "project_spend_limit_exceeded"}, "quota"),
        (429, {"code": "rate_limit_exceeded", "message": "Request too large for o4"}, "too_large"),
        (429, {"message": "Quota exceeded for metric: requests, limit: 0"}, "unknown_model"),
        (400, {"message": "Your credit balance is too low"}, "quota"),
        (400, {"type": "exceed_context_size_error"}, "too_large"),
        (400, {"message": "This model's maximum context length is 8192 tokens"}, "too_large"),
        (403, {"message": "The model is deprecated and closed to new users"}, "unknown_model"),
        (404, 'model "llama9" not found, try pulling it first', "unknown_model"),
        (404, "404 page not found", "not_found"),
        (200, {"type": "overloaded_error"}, "unavailable"),
        (400, {"message": "The key sk-key may not do that"}, "bad_request"),
    ],
)
def test_an_errors_body_decides_its_fault(status, error, fault):
    raised = rejection(vendor_account("openai", KEYS), status, Tree({"error": error}))
    assert (raised.fault, raised.maybe_billed) == (fault, status == 200)
    assert raised.next_step and "sk-key" not in str(raised)


def test_a_deep_research_report_cites_by_markers_and_a_list():
    body = "Costs fell [cite: 2]. Sales rose by 4.5% [cite: 1, 2]."
    sources = f"**Sources:**\n1. [a.example]({A})\n2. [b.example]({B})"
    content = [{"type": "text", "text": body}, {"type": "image"}, {"type": "text", "text": sources}]
    raw = {"status": "completed", "steps": [{"type": "model_output", "content": content}]}
    leads = research_call("gemini", KEYS).parse(raw).leads
    assert [(lead.url, lead.statements) for lead in leads] == [
        (B, ["Costs fell", "Sales rose by 4.5%"]),
        (A, ["Sales rose by 4.5%"]),
    ]


def test_an_id_that_perplexity_used_twice_cites_nothing():
    found = [{"id": 1, "url": A}, {"id": 1, "url": B}, {"id": 2, "url": B}, {"url": "file:///x"}]
    said = {"type": "output_text", "text": "One thing.[1] Another thing.[web:2][9]"}
    output = [{"type": "search_results", "results": found}, {"type": "message", "content": [said]}]
    leads = research_call("perplexity", KEYS).parse({"status": "completed", "output": output}).leads
    assert [(lead.url, lead.statements) for lead in leads] == [(B, ["Another thing."]), (A, [])]


def test_a_search_that_failed_inside_a_200_is_not_nothing_found():
    result = {"type": "web_search_tool_result", "content": {"error_code": "too_many_requests"}}
    with pytest.raises(ServiceError) as raised:
        research_call("anthropic", KEYS).parse({"stop_reason": "end_turn", "content": [result]})
    assert raised.value.fault == "rate_limit"


def test_a_job_that_failed_for_lack_of_credit_is_free():
    call = research_call("openai", KEYS)
    raw = {"status": "failed", "error": {"code": "insufficient_quota"}, "usage": None}
    with pytest.raises(ServiceError) as raised:
        call.parse(raw)
    assert (raised.value.fault, call.charge(raw).usd) == ("quota", 0)
