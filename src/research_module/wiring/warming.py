"""Work that a phase can do while it waits for its turn, so that no call waits for it later."""

from importlib import import_module

from research_module.providers.lazy_packages import load_lazily
from research_module.wiring.services import Services

_WEB = ("gather.web.reader", "sources.fetch.fetcher", "sources.read.html.page")
_LAZY_PACKAGES = (
    r"anthropic(\.(types|resources|lib\.streaming)\b.*)?|google\.genai\._gaos\.resources"
)
_RETRIEVER = "gather.retrieval.retriever"


def import_shared(services: Services) -> None:
    """Only imports: on macOS, a process that has asked the system for its proxies cannot fork."""
    import_module("structlog")
    load_lazily(_LAZY_PACKAGES)
    if services.settings.models:
        from research_module.providers.catalog import preload

        preload(services.settings.models.values())


def warm_up(phase: str, services: Services) -> None:
    settings = services.settings
    vendors = list(settings.models.values())
    if phase == "fanout":
        vendors += [*settings.researchers, *settings.searches]
        for module in (_RETRIEVER, *(_WEB if settings.web else ())):
            import_module(f"research_module.{module}")
    if phase == "synthesis" and vendors:
        from research_module.evidence.reading.sentence import read_sentence

        read_sentence("In May 2020 Ada paid $5 for 2 kg.", "en")  # compiles its patterns
    if vendors:
        from research_module.providers.catalog import make_clients

        make_clients(vendors, services.env)
    if settings.web and phase in ("planner", "fanout"):
        from research_module.sources.fetch.network import tls_context

        tls_context()
