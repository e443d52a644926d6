"""The JSON services: where each is, which public addresses stand for it, and how it pages."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import parse_qsl, quote, unquote_plus, urlencode, urlsplit

from research_module.contracts.errors import UnreadableError
from research_module.contracts.web import Fetched
from research_module.missions.packs import replies
from research_module.missions.packs.snapshot import ItemKind
from research_module.missions.packs.tools import Tools
from research_module.missions.packs.watch import Watch
from research_module.sources.fetch.urls import parse_web_url, resolve_link

_NOTICE_FIELDS = "".join(
    f"&fields[]={name}"
    for name in (
        *("document_number", "title", "type", "abstract", "html_url", "publication_date"),
        *("effective_on", "comments_close_on", "agencies"),
    )
)
_REPOSITORY = (
    r"(?:github\.com|api\.github\.com/repos)/(?!(?:features|orgs|about|enterprise|solutions"
    r"|resources|topics|security|pricing|marketplace|customer-stories)/)([\w.-]+/[\w.-]+)"
)
_REVIEWS_A_PAGE = 50


@dataclass(frozen=True)
class ListService:
    pack: str
    kind: ItemKind
    reply: type[replies.Reply]
    endpoint: str  # its name in the `endpoints` setting
    base_url: str
    path: str
    address: str  # matches an address that stands for it, and captures the name to look up
    rolling: bool = True

    def name_in(self, url: str) -> str | None:
        found = re.fullmatch(rf"(?i)https?://(?:www\.)?{self.address}", url)
        return unquote_plus(found[1]) if found else None

    def first_url(self, watch: Watch, tools: Tools) -> str:
        name = self.name_in(watch.target)
        if name is None and parse_web_url(watch.target):
            is_site = self.pack == "status" and not urlsplit(watch.target).path.endswith(".json")
            return watch.target.rstrip("/") + self.path if is_site else watch.target
        name = name or watch.target
        if self.pack == "sec":
            name = name.upper().removeprefix("CIK").zfill(10)
        in_address = re.search(r"apple\.com/([a-z]{2})/", watch.target)
        country = watch.options.get("country", in_address[1] if in_address else "us")
        base = tools.endpoints.get(self.endpoint, self.base_url).rstrip("/")
        return base.format(name=quote(name)) + self.path.format(
            name=quote(name), country=quote(str(country))
        )

    def read(self, body: bytes) -> replies.Reply:
        try:
            raw = json.loads(body)
            return self.reply.model_validate({"listed": raw} if isinstance(raw, list) else raw)
        except (ValueError, RecursionError) as error:
            raise UnreadableError(f"The reply is not in the format of {self.pack}") from error

    def next_url(self, page: Fetched, reply: replies.Reply) -> str | None:
        following = reply.following()
        if isinstance(following, dict):
            parts = urlsplit(page.url)
            kept = [pair for pair in parse_qsl(parts.query) if pair[0] not in following]
            return parts._replace(query=urlencode([*kept, *following.items()])).geturl()
        if self.pack == "app-reviews" and len(list(reply.entries())) >= _REVIEWS_A_PAGE:
            return re.sub(r"(?<=/page=)\d+", lambda number: str(int(number[0]) + 1), page.url)
        return resolve_link(following, page.url) if following else page.next_url


SERVICES = {
    service.pack: service
    for service in (
        ListService(
            "github-releases",
            "release",
            replies.Releases,
            "github",
            "https://api.github.com",
            "/repos/{name}/releases?per_page=30",
            _REPOSITORY + r"(?:/releases(?:\.atom)?)?/?",
        ),
        ListService(
            "github-issues",
            "issue",
            replies.Issues,
            "github",
            "https://api.github.com",
            "/repos/{name}/issues?state=all&sort=created&per_page=100",
            _REPOSITORY + r"/issues/?",
        ),
        ListService(
            "greenhouse",
            "job",
            replies.Greenhouse,
            "greenhouse",
            "https://boards-api.greenhouse.io",
            "/v1/boards/{name}/jobs?content=true",
            r"(?:job-)?boards(?:-api)?\.greenhouse\.io/(?:v1/boards/|embed/job_board\S*?[?&]for=)?"
            r"([\w-]+)(?:[/?&].*)?",
            rolling=False,
        ),
        ListService(
            "lever",
            "job",
            replies.Lever,
            "lever",
            "https://api.lever.co",
            "/v0/postings/{name}?mode=json",
            r"(?:jobs\.lever\.co|api\.lever\.co/v0/postings)/([\w.-]+)(?:[/?].*)?",
            rolling=False,
        ),
        ListService(
            "ashby",
            "job",
            replies.Ashby,
            "ashby",
            "https://api.ashbyhq.com",
            "/posting-api/job-board/{name}",
            r"(?:jobs\.ashbyhq\.com|api\.ashbyhq\.com/posting-api/job-board)/([^/?]+)(?:[/?].*)?",
            rolling=False,
        ),
        ListService(
            "hacker-news",
            "story",
            replies.HackerNews,
            "hacker-news",
            "https://hn.algolia.com",
            "/api/v1/search_by_date?query={name}&tags=story&hitsPerPage=50",
            r"hn\.algolia\.com/\?(?:.*&)?(?:q|query)=([^&]+).*",
        ),
        ListService(
            "sec",
            "filing",
            replies.Sec,
            "sec",
            "https://data.sec.gov",
            "/submissions/CIK{name}.json",
            r"(?:data\.)?sec\.gov/.*?CIK=?(\d{1,10})\b.*",
        ),
        ListService(
            "federal-register",
            "notice",
            replies.FederalRegister,
            "federal-register",
            "https://www.federalregister.gov",
            "/api/v1/documents.json?conditions[term]={name}&order=newest&per_page=50"
            + _NOTICE_FIELDS,
            r"federalregister\.gov/documents/search\?conditions(?:\[|%5B)term(?:\]|%5D)=([^&]+)",
        ),
        ListService(
            "app-reviews",
            "review",
            replies.AppReviews,
            "app-store",
            "https://itunes.apple.com",
            "/{country}/rss/customerreviews/id={name}/sortBy=mostRecent/page=1/json",
            r"(?:apps|itunes)\.apple\.com/.*?\bid=?(\d+).*",
        ),
        ListService(
            "status",
            "incident",
            replies.Status,
            "status",
            "https://{name}.statuspage.io",
            "/api/v2/incidents.json",
            r"([\w-]+)\.statuspage\.io/?",
        ),
    )
}


def service_at(url: str) -> ListService | None:
    return next((service for service in SERVICES.values() if service.name_in(url)), None)


def service_that_wrote(body: bytes) -> ListService | None:
    """Told by the reply's shape. An empty list could be anybody's."""
    if body.lstrip()[:1] in (b"{", b"["):
        for service in SERVICES.values():
            with suppress(UnreadableError):
                if any(service.read(body).entries()):
                    return service
    return None
