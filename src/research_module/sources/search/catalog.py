"""Which search back ends a run uses."""

from collections.abc import Mapping

from research_module.contracts.config import ResearchModuleConfig
from research_module.contracts.errors import InputError
from research_module.contracts.web import Search
from research_module.extras import require_extra

KEYLESS = ("wikipedia", "openalex", "arxiv")
VENDOR_SEARCHES = ("perplexity", "anthropic", "openai")  # built by the providers

_REQUIREMENTS = {
    "searxng": "RESEARCH_SEARXNG_URL",
    "tavily": "TAVILY_API_KEY",
    "brave": "BRAVE_API_KEY",
}
_KNOWN = (*_REQUIREMENTS, *KEYLESS, "duckduckgo", *VENDOR_SEARCHES)


def choose_searches(config: ResearchModuleConfig, env: Mapping[str, str]) -> list[str]:
    """Those the user listed, else those that are set up. Empty when there are neither."""
    if not config.searches:
        return [name for name in _REQUIREMENTS if _is_set_up(name, config, env)]
    names = list(dict.fromkeys(name.strip().lower() for name in config.searches))
    for name in names:
        _check(name, config, env)
    return names


def build_search(name: str, config: ResearchModuleConfig, env: Mapping[str, str]) -> Search:
    # Imported here so that choosing back ends does not load the HTTP stack.
    from research_module.sources.search.arxiv import Arxiv
    from research_module.sources.search.brave import Brave
    from research_module.sources.search.duckduckgo import DuckDuckGo
    from research_module.sources.search.openalex import OpenAlex
    from research_module.sources.search.searxng import Searxng
    from research_module.sources.search.tavily import Tavily
    from research_module.sources.search.wikipedia import Wikipedia

    _check(name, config, env)
    if name == DuckDuckGo.name:
        return DuckDuckGo()
    backends = (Searxng, Tavily, Brave, Wikipedia, OpenAlex, Arxiv)
    return {backend.service.name: backend for backend in backends}[name](config, env)


def _check(name: str, config: ResearchModuleConfig, env: Mapping[str, str]) -> None:
    if name not in _KNOWN:
        raise InputError(
            f"There is no search back end called {name!r}",
            f"Set `searches` to some of: {', '.join(_KNOWN)}.",
        )
    if name in _REQUIREMENTS and not _is_set_up(name, config, env):
        raise InputError(
            f"The search back end {name} is not set up",
            f"Set {_REQUIREMENTS[name]}, or take {name} out of `searches`.",
        )
    if name == "duckduckgo":
        require_extra("duckduckgo")


def _is_set_up(name: str, config: ResearchModuleConfig, env: Mapping[str, str]) -> bool:
    if name == "searxng":
        return bool(config.searxng_url or config.endpoints.get(name))
    return bool(env.get(_REQUIREMENTS[name], "").strip())
