"""A model's web search tool as a search back end, for users who have no other."""

from dataclasses import dataclass

from research_module.contracts.calls import Call
from research_module.contracts.models import Lead, Researcher, ResearchRequest
from research_module.contracts.web import SearchRequest


@dataclass
class ModelSearch:
    researcher: Researcher

    @property
    def name(self) -> str:
        return self.researcher.name

    def search(self, request: SearchRequest) -> Call[list[Lead]]:
        prompt = (
            f"{request.query}\n\nRun one web search for the words above. Then give one short "
            "sentence on what each useful result says. Add nothing of your own."
        )
        asked = self.researcher.research(
            ResearchRequest(
                prompt=prompt,
                effort="canary",
                allow_domains=request.allow_domains,
                deny_domains=request.deny_domains,
                since=request.since,
            )
        )
        return Call(
            kind="search",
            vendor=asked.vendor,
            model=asked.model,
            request=asked.request,
            send=asked.send,
            parse=lambda raw: asked.parse(raw).leads[: request.limit],
            ceiling_usd=asked.ceiling_usd,
            charge=asked.charge,
            cancel=asked.cancel,
        )
