"""Claude with web search."""

import html

from pydantic import JsonValue

from research_module.contracts.calls import Job
from research_module.contracts.models import Lead, ResearchAnswer, ResearchRequest
from research_module.providers.anthropic_model import (
    check_not_refused,
    create_message,
    joined_text,
    usage_of,
)
from research_module.providers.failures import failure
from research_module.providers.leads import Leads
from research_module.providers.prices import Usage
from research_module.providers.tree import Body, Tree
from research_module.providers.vendor_researcher import (
    LIMITS,
    VendorResearcher,
    briefing,
    domain_filter,
)

MOST_PAUSES = 2
_DEEP_FETCHES = 2
_FETCH_TOKENS = 10_000


class AnthropicResearcher(VendorResearcher):
    default_model = "claude-sonnet-5-5"
    canary_model = "claude-haiku-5-5"

    def _body(self, request: ResearchRequest) -> Body:
        messages: list[JsonValue] = [{"role": "user", "content": briefing(request)}]
        if paused := Tree(request.continuation)["content"]:
            messages.append({"role": "assistant", "content": paused.value})
        return {
            "model": self.model_for(request.effort),
            "max_tokens": LIMITS[request.effort].output_tokens,
            "messages": messages,
            "tools": _tools(request),
        }

    async def _send(self, body: Body, job: Job) -> JsonValue:
        return await create_message(self.account, body)

    def _answer(self, request: ResearchRequest, reply: Tree) -> ResearchAnswer:
        check_not_refused(self.account, reply)
        earlier = Tree(request.continuation)
        blocks = Tree([block.value for block in [*earlier["content"], *reply["content"]]])
        pauses = earlier["pauses"].count + 1
        goes_on = reply["stop_reason"].text == "pause_turn" and pauses <= MOST_PAUSES
        leads = _leads(blocks)
        if not leads and not goes_on:
            self._check_searched(blocks)
        return ResearchAnswer(
            text=joined_text(blocks),
            leads=leads,
            model=reply["model"].text,
            continuation={"content": blocks.value, "pauses": pauses} if goes_on else None,
        )

    def _usage(self, reply: Tree) -> Usage | None:
        return usage_of(reply)

    def _check_searched(self, blocks: Tree) -> None:
        """Having found nothing is an answer; having been unable to look is not."""
        results = blocks.of_type("web_search_tool_result") + blocks.of_type("web_fetch_tool_result")
        codes = [result["content"]["error_code"].text for result in results]
        if not results:
            raise failure(self.account, "invalid_reply", "answered without searching the web")
        if all(codes):
            fault = "rate_limit" if codes[0] == "too_many_requests" else "unavailable"
            raise failure(self.account, fault, f"could not use its web tools ({codes[0]})")


def _tools(request: ResearchRequest) -> list[JsonValue]:
    # Unless the model calls a tool directly, its answer comes without citations.
    common: Body = {"allowed_callers": ["direct"]}
    if allowed := domain_filter(request.allow_domains):
        common["allowed_domains"] = allowed
    elif blocked := domain_filter(request.deny_domains):
        common["blocked_domains"] = blocked
    fetches = _DEEP_FETCHES if request.effort == "deep" else 0
    searches = LIMITS[request.effort].tool_calls - fetches
    search: Body = {"type": "web_search_20260318", "name": "web_search", "max_uses": searches}
    fetch: Body = {
        "type": "web_fetch_20260318",
        "name": "web_fetch",
        "max_uses": fetches,
        "max_content_tokens": _FETCH_TOKENS,
        "citations": {"enabled": True},
    }
    return [tool | common for tool in (search, fetch) if tool["max_uses"]]


def _leads(blocks: Tree) -> list[Lead]:
    leads = Leads()
    for block in blocks.of_type("web_search_tool_result"):
        for page in block["content"]:
            leads.add(page["url"].text, page["title"].text, published=page["page_age"].text)
    results = [block["content"] for block in blocks.of_type("web_fetch_tool_result")]
    fetched = dict(enumerate(page for page in results if page["url"]))
    for page in fetched.values():
        leads.add(page["url"].text, page["content"]["title"].text)
    for block in blocks.of_type("text"):
        for citation in block["citations"]:
            # A citation of a fetched page has no address, only that page's place among them.
            document = fetched.get(citation["document_index"].count, citation)
            leads.add(
                citation["url"].text or document["url"].text,
                citation["title"].text,
                excerpt=html.unescape(citation["cited_text"].text),
                statement=block["text"].text,
            )
    return leads.in_order()
