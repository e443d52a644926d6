"""OpenAI with web search, as a background job."""

from collections.abc import Awaitable, Callable
from urllib.parse import quote

from pydantic import JsonValue

from research_module.contracts.calls import Job
from research_module.contracts.models import Lead, ResearchAnswer, ResearchRequest
from research_module.providers.connections import json_object
from research_module.providers.failures import failure, translated
from research_module.providers.jobs import check_finished, finish_job
from research_module.providers.leads import Leads, statement_before
from research_module.providers.openai_model import (
    WITH_THE_KEY,
    check_not_refused,
    openai_client,
    parts_of,
    reasons,
    usage_of,
)
from research_module.providers.prices import Usage
from research_module.providers.tree import Body, Tree
from research_module.providers.vendor_researcher import (
    LIMITS,
    VendorResearcher,
    briefing,
    domain_filter,
)

_INCLUDE = ("web_search_call.action.sources", "web_search_call.results")


class OpenAiResearcher(VendorResearcher):
    default_model = "gpt-6.2-sol"
    canary_model = "gpt-6-luna"

    def _body(self, request: ResearchRequest) -> Body:
        tool: Body = {"type": "web_search"}
        if allowed := domain_filter(request.allow_domains):
            tool["filters"] = {"allowed_domains": allowed}
        model = self.model_for(request.effort)
        body: Body = {
            "model": model,
            "input": briefing(request),
            "tools": [tool],
            "include": list(_INCLUDE),
            "background": True,
            "max_tool_calls": LIMITS[request.effort].tool_calls,
            "max_output_tokens": LIMITS[request.effort].output_tokens,
        }
        if reasons(model):
            body["reasoning"] = {"effort": "low" if request.effort == "canary" else "medium"}
        return body

    async def _send(self, body: Body, job: Job) -> JsonValue:
        return await finish_job(self.account, job, lambda: self._create(body), self._poll)

    def _answer(self, request: ResearchRequest, reply: Tree) -> ResearchAnswer:
        check_finished(self.account, reply)
        check_not_refused(self.account, reply)
        if not reply["output"].of_type("web_search_call"):
            raise failure(self.account, "invalid_reply", "answered without searching the web")
        text = "\n\n".join(part["text"].text for part in parts_of(reply, "output_text"))
        return ResearchAnswer(text=text, leads=_leads(reply), model=reply["model"].text)

    def _usage(self, reply: Tree) -> Usage | None:
        return usage_of(reply)

    def _canceller(self) -> Callable[[str], Awaitable[None]]:
        return self._cancel

    async def _create(self, body: Body) -> JsonValue:
        return await self._post("/responses", {**body, "stream": False})

    async def _poll(self, job_id: str) -> JsonValue:
        with translated(self.account):
            client = await openai_client(self.account)
            reply = await client.get(
                _path(job_id),
                options={**WITH_THE_KEY, "params": {"include": list(_INCLUDE)}},
                cast_to=bytes,
            )
        return json_object(self.account, reply)

    async def _cancel(self, job_id: str) -> None:
        await self._post(f"{_path(job_id)}/cancel", None)

    async def _post(self, path: str, body: Body | None) -> JsonValue:
        with translated(self.account):
            client = await openai_client(self.account)
            reply = await client.post(path, body=body, options=WITH_THE_KEY, cast_to=bytes)
        return json_object(self.account, reply)


def _path(job_id: str) -> str:
    return f"/responses/{quote(job_id, safe='')}"


def _leads(reply: Tree) -> list[Lead]:
    leads = Leads()
    for call in reply["output"].of_type("web_search_call"):
        for page in [*call["results"], *call["action"]["sources"], call["action"]]:
            leads.add(page["url"].text, page["title"].text, excerpt=page["snippet"].text)
    for part in parts_of(reply, "output_text"):
        for citation in part["annotations"].of_type("url_citation"):
            # The span covers the link, and the statement comes before it.
            statement = statement_before(part["text"].text, citation["start_index"].count)
            leads.add(citation["url"].text, citation["title"].text, statement=statement)
    return leads.in_order()
