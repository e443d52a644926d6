"""Gemini Deep Research, through the Interactions API. Its links are passed on as they are."""

import re
from collections.abc import Awaitable, Callable
from typing import Any

from pydantic import JsonValue

from research_module.contracts.calls import Job
from research_module.contracts.models import Lead, ResearchAnswer, ResearchRequest
from research_module.providers.connections import json_object
from research_module.providers.failures import translated
from research_module.providers.gemini_model import gemini_client
from research_module.providers.jobs import check_finished, finish_job
from research_module.providers.leads import Leads
from research_module.providers.prices import Usage
from research_module.providers.tree import Body, Tree
from research_module.providers.vendor_researcher import VendorResearcher, briefing

# Nothing limits a job, so this is somewhat more than the largest that has been published.
_LARGE_JOB = Usage(input=2_000_000, output=100_000, searches=80)
_LISTED_SOURCE = re.compile(r"^\s*(\d{1,9})\.\s+\[([^\]\n]*)\]\((\S+)\)\s*$", re.MULTILINE)


class GeminiResearcher(VendorResearcher):
    default_model = canary_model = "deep-research-preview-04-2026"

    def _body(self, request: ResearchRequest) -> Body:
        return {
            "agent": self.model_for(request.effort),
            "input": briefing(request),
            "background": True,
            "store": True,
            "agent_config": {"type": "deep-research", "visualization": "off"},
        }

    async def _send(self, body: Body, job: Job) -> JsonValue:
        return await finish_job(
            self.account,
            job,
            lambda: self._interactions("create", **body),
            lambda job_id: self._interactions("get", id=job_id),
        )

    def _answer(self, request: ResearchRequest, reply: Tree) -> ResearchAnswer:
        check_finished(self.account, reply)
        outputs = reply["steps"].of_type("model_output")
        parts = [part for output in outputs for part in output["content"].of_type("text")]
        text = "\n\n".join(part["text"].text for part in parts)
        model = reply["agent"].text or reply["model"].text
        return ResearchAnswer(text=text, leads=_leads(parts, text), model=model)

    def _usage(self, reply: Tree) -> Usage | None:
        if not (usage := reply["usage"]):
            return None
        billed = sum(tool["count"].count for tool in usage["grounding_tool_count"])
        calls = reply["steps"].of_type("google_search_call")
        return Usage(
            input=usage["total_input_tokens"].count + usage["total_tool_use_tokens"].count,
            cached=usage["total_cached_tokens"].count,
            output=usage["total_output_tokens"].count + usage["total_thought_tokens"].count,
            searches=billed or sum(len(list(call["arguments"]["queries"])) for call in calls),
        )

    def _ceiling(self, request: ResearchRequest) -> float:
        return self._rates(request).ceiling(_LARGE_JOB)

    def _canceller(self) -> Callable[[str], Awaitable[None]]:
        return self._cancel

    async def _cancel(self, job_id: str) -> None:
        await self._interactions("cancel", id=job_id)

    async def _interactions(self, method: str, **arguments: JsonValue) -> JsonValue:
        with translated(self.account):
            # The SDK hides its raw responses from type checkers.
            interactions: Any = (await gemini_client(self.account)).interactions
            reply = await getattr(interactions.with_raw_response, method)(**arguments)
            return json_object(self.account, await reply.http_response.aread())


def _leads(parts: list[Tree], text: str) -> list[Lead]:
    leads = Leads()
    for part in parts:
        encoded = part["text"].text.encode("utf-8", "replace")  # offsets count bytes
        for citation in part["annotations"].of_type("url_citation"):
            span = encoded[citation["start_index"].count : citation["end_index"].count]
            statement = span.decode("utf-8", "ignore")
            leads.add(citation["url"].text, citation["title"].text, statement=statement)
    listed: list[tuple[str, str, str]] = _LISTED_SOURCE.findall(text)
    for _, title, url in listed:
        leads.add(url, title)
    leads.add_marked(text, {int(number): url for number, _, url in listed})
    return leads.in_order()
