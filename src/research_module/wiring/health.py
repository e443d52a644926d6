"""Tries the outside services that a run would use, with requests that cost nothing."""

import asyncio
from collections.abc import Mapping

from research_module.contracts.config import ResearchModuleConfig
from research_module.contracts.errors import ResearchError
from research_module.contracts.health import Finding
from research_module.contracts.settings import RunSettings
from research_module.contracts.web import Search, SearchRequest
from research_module.neural.reranker import reranker_available
from research_module.providers.catalog import check_vendors
from research_module.sources.search.catalog import KEYLESS
from research_module.wiring.selection import select_searches
from research_module.wiring.services import Services

_PROBE_SECONDS = 8


class _NoJob:
    id = None

    def started(self, job_id: str) -> None: ...


async def check_services(config: ResearchModuleConfig, env: Mapping[str, str]) -> list[Finding]:
    vendors, searches = await asyncio.gather(check_vendors(config, env), _searches(config, env))
    return [_reranker(config), *vendors, *searches]


def _reranker(config: ResearchModuleConfig) -> Finding:
    if not config.local_models:
        detail = "local models are turned off, so ranking is lexical"
    elif reranker_available(download=False, on_progress=None):
        detail = "downloaded"
    else:
        detail = "not downloaded yet; the first run with no model fetches it (91 MB)"
    return Finding(topic="reranker", level="ok", detail=detail, fix="")


async def _searches(config: ResearchModuleConfig, env: Mapping[str, str]) -> list[Finding]:
    settings = RunSettings(topic="")
    try:
        names = select_searches(settings, config, env)
        searches = Services(settings.model_copy(update={"searches": names}), config, env).searches
    except ResearchError as error:
        return [Finding(topic="search", level="fail", detail=error.cause, fix=error.next_step)]
    return list(await asyncio.gather(*map(_probe, searches)))


async def _probe(search: Search) -> Finding:
    topic = f"search: {search.name}"
    call = search.search(SearchRequest(query="encyclopedia", limit=1))
    if call.ceiling_usd > 0:
        return Finding(topic=topic, level="ok", detail="set up; not tried, as it charges", fix="")
    try:
        call.parse(await asyncio.wait_for(call.send(_NoJob()), _PROBE_SECONDS))
    except (ResearchError, TimeoutError) as error:
        cause = error.cause if isinstance(error, ResearchError) else "it did not answer in time"
        fix = error.next_step if isinstance(error, ResearchError) else ""
        # Nobody asked for the keyless ones, and a run over local files does not need them.
        level = "warn" if search.name in KEYLESS else "fail"
        return Finding(topic=topic, level=level, detail=cause, fix=fix or "Check the network.")
    return Finding(topic=topic, level="ok", detail="answers", fix="")
