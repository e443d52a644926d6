"""What every search back end shares: the journalled call, its fee, and tidy leads."""

import html
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from datetime import date
from email.utils import parsedate_to_datetime
from typing import ClassVar

from pydantic import JsonValue

from research_module.contracts.calls import Call, Charge
from research_module.contracts.config import ResearchModuleConfig
from research_module.contracts.models import Lead
from research_module.contracts.web import SearchRequest
from research_module.sources.fetch.api import Api, Service
from research_module.sources.fetch.urls import bare_doi

# Only the tags that services mark snippets with: `<T>` or `a < b` in a snippet is text.
_HIGHLIGHT = re.compile(r"</?(span|strong|b|em|i|mark)(\s[^<>]*)?>", re.IGNORECASE)


class Backend(ABC):
    service: ClassVar[Service]
    usd_per_thousand: ClassVar[float] = 0.0

    def __init__(self, config: ResearchModuleConfig, env: Mapping[str, str]) -> None:
        self._api = Api(self.service, config, env)
        price = config.prices.get(self.name)
        override = price.searches if price else None
        self._fee = (self.usd_per_thousand if override is None else override) / 1000

    @property
    def name(self) -> str:
        return self.service.name

    def search(self, request: SearchRequest) -> Call[list[Lead]]:
        return Call(
            kind="search",
            vendor=self.name,
            request=request.model_dump(mode="json"),
            send=lambda _job: self._send(request),
            parse=lambda raw: [lead for lead in self._leads(raw, request) if lead.url],
            ceiling_usd=self._fee,
            charge=lambda _raw: Charge(usd=self._fee, searches=1),
        )

    @abstractmethod
    async def _send(self, request: SearchRequest) -> JsonValue: ...

    @abstractmethod
    def _leads(self, raw: JsonValue, request: SearchRequest) -> Iterable[Lead]: ...


def make_lead(
    url: str | None,
    title: str | None,
    excerpt: str | None,
    published: str | None = None,
    doi: str | None = None,
) -> Lead:
    text = " ".join((excerpt or "").split())
    return Lead(
        url=url or "",
        title=" ".join((title or "").split()),
        excerpts=[text] if text else [],
        published=_date(published or ""),
        doi=bare_doi(doi),
    )


def without_markup(snippet: str | None) -> str:
    return html.unescape(_HIGHLIGHT.sub("", snippet or ""))


def _date(text: str) -> date | None:
    try:
        return date.fromisoformat(text[:10])
    except ValueError:
        try:
            return parsedate_to_datetime(text).date()
        except ValueError:
            return None
