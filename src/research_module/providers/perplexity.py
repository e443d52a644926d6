"""Perplexity's Agent API as a researcher, and its Search API as a search."""

from collections import defaultdict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import NamedTuple
from urllib.parse import quote

from pydantic import JsonValue

from research_module.contracts.calls import Call, Charge, Job
from research_module.contracts.config import ResearchModuleConfig
from research_module.contracts.models import Lead, ResearchAnswer, ResearchRequest
from research_module.contracts.web import SearchRequest
from research_module.providers.accounts import Account
from research_module.providers.connections import request_json
from research_module.providers.failures import failure
from research_module.providers.jobs import check_finished, finish_job
from research_module.providers.leads import Leads
from research_module.providers.openai_model import parts_of, usage_of
from research_module.providers.prices import FREE, Usage, with_price
from research_module.providers.tree import Body, Tree
from research_module.providers.vendor_researcher import (
    LIMITS,
    Effort,
    VendorResearcher,
    briefing,
    domain_filter,
)


class _Level(NamedTuple):
    name: str
    steps: int
    ceiling_usd: float  # the vendor picks the model, so no price is known beforehand


_LEVELS: dict[Effort, _Level] = {
    "canary": _Level("fast", 1, 0.05),
    "standard": _Level("low", 5, 0.5),
    "deep": _Level("high", 12, 2.5),
}
_SEARCH_RATES = replace(FREE, searches=5)
_MOST_RESULTS = 20


class PerplexityResearcher(VendorResearcher):
    def model_for(self, effort: Effort) -> str:
        return _LEVELS[effort].name

    def _body(self, request: ResearchRequest) -> Body:
        level = _LEVELS[request.effort]
        body: Body = {
            "effort": level.name,
            "input": briefing(request),  # `instructions` would replace its rules for citing
            "max_steps": level.steps,
            "max_output_tokens": LIMITS[request.effort].output_tokens,
            "background": level.steps > 1,
        }
        if filters := _filters(request):
            body["tools"] = [{"type": "web_search", "filters": filters}]
        return body

    async def _send(self, body: Body, job: Job) -> JsonValue:
        return await finish_job(
            self.account,
            job,
            lambda: request_json(self.account, "/v1/agent", body),
            lambda job_id: request_json(self.account, job_path(job_id)),
        )

    def _answer(self, request: ResearchRequest, reply: Tree) -> ResearchAnswer:
        check_finished(self.account, reply)
        text = "\n\n".join(part["text"].text for part in parts_of(reply, "output_text"))
        leads, urls = Leads(), defaultdict[int, set[str]](set)
        for item in reply["output"]:
            for page in [*item["results"], *item["contents"]]:
                _add_page(leads, page)
                if page["id"].number is not None:
                    urls[page["id"].count].add(page["url"].text)
        # An id that two searches gave to different pages cites neither.
        leads.add_marked(text, {n: found.pop() for n, found in urls.items() if len(found) == 1})
        return ResearchAnswer(text=text, leads=leads.in_order(), model=reply["model"].text)

    def _usage(self, reply: Tree) -> Usage | None:
        searches = reply["usage"]["tool_calls_details"]["search_web"]["invocation"].count
        usage = usage_of(reply)
        return usage and replace(usage, searches=searches)

    def _charge(self, request: ResearchRequest, reply: Tree) -> Charge | None:
        usage, usd = self._usage(reply), reply["usage"]["cost"]["total_cost"].number
        return usage.costing(usd) if usage and usd is not None else None

    def _ceiling(self, request: ResearchRequest) -> float:
        return _LEVELS[request.effort].ceiling_usd

    def _canceller(self) -> Callable[[str], Awaitable[None]]:
        return self._cancel

    async def _cancel(self, job_id: str) -> None:
        await request_json(self.account, f"{job_path(job_id)}/cancel", {})


@dataclass
class PerplexitySearch:
    account: Account
    config: ResearchModuleConfig
    name: str = "perplexity"

    def search(self, request: SearchRequest) -> Call[list[Lead]]:
        limit = max(min(request.limit, _MOST_RESULTS), 1)
        body: Body = {"query": request.query, "max_results": limit, **_filters(request)}
        fee = with_price(_SEARCH_RATES, self.config.prices.get(self.name)).charge(Usage(searches=1))
        return Call(
            kind="search",
            vendor=self.name,
            request=body,
            send=lambda _job: request_json(self.account, "/search", body),
            parse=lambda raw: self._leads(Tree(raw)),
            ceiling_usd=fee.usd,
            charge=lambda _raw: fee,
        )

    def _leads(self, reply: Tree) -> list[Lead]:
        if reply["results"].value is None:
            raise failure(self.account, "invalid_reply", "sent no list of results")
        leads = Leads()
        for page in reply["results"]:
            _add_page(leads, page)
        return leads.in_order()


def job_path(job_id: str) -> str:
    return f"/v1/responses/{quote(job_id, safe='')}"


def _add_page(leads: Leads, page: Tree) -> None:
    excerpt, published = page["snippet"].text, page["date"].text
    leads.add(page["url"].text, page["title"].text, excerpt=excerpt, published=published)


def _filters(request: ResearchRequest | SearchRequest) -> Body:
    filters: Body = {}
    denied: list[JsonValue] = [f"-{domain}" for domain in domain_filter(request.deny_domains)]
    if domains := domain_filter(request.allow_domains) or denied:
        filters["search_domain_filter"] = domains
    if request.since:
        filters["search_after_date_filter"] = f"{request.since:%m/%d/%Y}"
    return filters
