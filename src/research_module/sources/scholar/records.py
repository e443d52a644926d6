"""What each scholarly service says about a work."""

from collections.abc import Iterable

from pydantic import ConfigDict, Field
from pydantic.alias_generators import to_camel

from research_module.contracts.web import OpenCopy
from research_module.sources.fetch.api import Shape
from research_module.sources.fetch.urls import resolve_link

VERSIONS = ("published", "accepted", "submitted", "unknown")  # best first
_RETRACTING_UPDATES = ("retraction", "withdrawal", "removal")


def _copies(urls: Iterable[str | None], version: str | None, service: str) -> list[OpenCopy]:
    """The first usable address: a file is listed before the page that describes it."""
    name = (version or "").removesuffix("Version")
    usable = [url for written in urls if (url := resolve_link(written or ""))]
    return [
        OpenCopy(url=url, version=name if name in VERSIONS else "unknown", found_through=service)
        for url in usable[:1]
    ]


class _OpenAlexLocation(Shape):
    is_oa: bool | None = None
    pdf_url: str | None = None
    landing_page_url: str | None = None
    version: str | None = None


class OpenAlexWork(Shape):
    is_retracted: bool
    locations: list[_OpenAlexLocation] = []

    def copies(self) -> list[OpenCopy]:
        return [
            copy
            for place in self.locations
            if place.is_oa
            for copy in _copies((place.pdf_url, place.landing_page_url), place.version, "OpenAlex")
        ]


class _CrossrefUpdate(Shape):
    type: str = ""


class _CrossrefMessage(Shape):
    updated_by: list[_CrossrefUpdate] = Field(default=[], alias="updated-by")


class CrossrefWork(Shape):
    message: _CrossrefMessage

    @property
    def is_retracted(self) -> bool:
        return any(update.type in _RETRACTING_UPDATES for update in self.message.updated_by)


class _UnpaywallLocation(Shape):
    url_for_pdf: str | None = None
    url_for_landing_page: str | None = None
    version: str | None = None


class UnpaywallWork(Shape):
    oa_locations: list[_UnpaywallLocation]

    def copies(self) -> list[OpenCopy]:
        return [
            copy
            for at in self.oa_locations
            for copy in _copies((at.url_for_pdf, at.url_for_landing_page), at.version, "Unpaywall")
        ]


class _CamelShape(Shape):
    model_config = ConfigDict(alias_generator=to_camel)


class _FullTextUrl(_CamelShape):
    url: str = ""
    availability_code: str = ""
    document_style: str = ""


class _FullTextUrls(_CamelShape):
    full_text_url: list[_FullTextUrl] = []


class _EuropePmcResult(_CamelShape):
    source: str = ""
    auth_man: str = ""
    pmcid: str = ""
    is_open_access: str = ""
    full_text_url_list: _FullTextUrls | None = None

    def copies(self, api_url: str) -> list[OpenCopy]:
        listed = self.full_text_url_list.full_text_url if self.full_text_url_list else []
        free = [link for link in listed if link.availability_code in ("OA", "F")]
        free.sort(key=lambda link: link.document_style != "pdf")
        reviewed = "accepted" if self.auth_man == "Y" else "published"
        version = "submitted" if self.source == "PPR" else reviewed  # PPR is its preprint index
        urls = [link.url for link in free]
        if self.pmcid and self.is_open_access == "Y":
            urls.insert(0, f"{api_url}/{self.pmcid}/fullTextXML")  # the copy meant for programs
        return _copies(urls, version, "Europe PMC")


class _EuropePmcResults(Shape):
    result: list[_EuropePmcResult] = []


class EuropePmcSearch(_CamelShape):
    result_list: _EuropePmcResults

    def copies(self, api_url: str) -> list[OpenCopy]:
        return [copy for result in self.result_list.result for copy in result.copies(api_url)]
