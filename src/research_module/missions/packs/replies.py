"""The replies of the JSON services, each read into entries."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Self

from pydantic import Field, model_validator

from research_module.missions.packs.content import Entry, day_of, text_of_html
from research_module.sources.fetch.api import Shape

type Text = str | None


class Reply(Shape):
    """A reply that is a bare list is given to its model as `listed`."""

    def entries(self) -> Iterator[Entry]:
        raise NotImplementedError

    def following(self) -> str | dict[str, int] | None:
        """The next page's address, or the query parameters that ask for it."""
        return None


class _Named(Shape):
    name: Text = None


def _names(named: list[_Named]) -> str:
    return ", ".join(sorted(filter(None, (each.name for each in named))))


class _Release(Shape):
    tag_name: str
    name: Text = None
    html_url: Text = None
    published_at: Text = None
    body: Text = None
    draft: bool = False


class Releases(Reply):
    listed: list[_Release]

    def entries(self) -> Iterator[Entry]:
        for it in (release for release in self.listed if not release.draft):
            fields = {"version": it.tag_name, "text": it.body}
            yield Entry(it.tag_name, it.name or "", it.html_url, day_of(it.published_at), fields)


class _Issue(Shape):
    number: int
    title: str
    state: str
    html_url: Text = None
    created_at: Text = None
    body: Text = None
    labels: list[_Named] = []
    pull_request: Shape | None = None


class Issues(Reply):
    listed: list[_Issue]

    def entries(self) -> Iterator[Entry]:
        for it in (issue for issue in self.listed if issue.pull_request is None):
            fields = {"state": it.state, "labels": _names(it.labels), "text": it.body}
            yield Entry(str(it.number), it.title, it.html_url, day_of(it.created_at), fields)


class _GreenhouseJob(Shape):
    id: int | str
    title: str
    absolute_url: str
    first_published: Text = None
    location: _Named | None = None
    departments: list[_Named] = []


class Greenhouse(Reply):
    jobs: list[_GreenhouseJob]

    def entries(self) -> Iterator[Entry]:
        for it in self.jobs:
            fields = {"team": _names(it.departments), "location": it.location and it.location.name}
            yield Entry(str(it.id), it.title, it.absolute_url, day_of(it.first_published), fields)


class _Placing(Shape):
    team: Text = None
    department: Text = None
    location: Text = None

    def fields(self) -> dict[str, Text]:
        return {"team": self.team or self.department, "location": self.location}


class _LeverJob(Shape):
    id: str
    text: str
    categories: _Placing
    url: Text = Field(default=None, alias="hostedUrl")
    created: float | None = Field(default=None, alias="createdAt", ge=0, lt=1e13)


class Lever(Reply):
    listed: list[_LeverJob]

    def entries(self) -> Iterator[Entry]:
        for it in self.listed:
            day = datetime.fromtimestamp(it.created / 1000, UTC).date() if it.created else None
            yield Entry(it.id, it.text, it.url, day, it.categories.fields())


class _AshbyJob(_Placing):
    title: str
    url: str = Field(alias="jobUrl")
    published: Text = Field(default=None, alias="publishedAt")
    listed: bool = Field(default=True, alias="isListed")


class Ashby(Reply):
    jobs: list[_AshbyJob]

    def entries(self) -> Iterator[Entry]:
        for it in (job for job in self.jobs if job.listed):
            yield Entry(it.url, it.title, it.url, day_of(it.published), it.fields())


class _Story(Shape):
    id: str = Field(alias="objectID")
    title: Text = None
    url: Text = None
    created_at: Text = None
    story_text: Text = None


class HackerNews(Reply):
    hits: list[_Story]
    page: int = 0
    pages: int = Field(default=1, alias="nbPages")

    def entries(self) -> Iterator[Entry]:
        for it in self.hits:
            url = it.url or f"https://news.ycombinator.com/item?id={it.id}"
            fields = {"text": text_of_html(it.story_text)}
            yield Entry(it.id, it.title or "", url, day_of(it.created_at), fields)

    def following(self) -> dict[str, int] | None:
        return {"page": self.page + 1} if self.page + 1 < self.pages else None


class _RecentFilings(Shape):
    numbers: list[str] = Field(alias="accessionNumber")
    days: list[str] = Field(alias="filingDate")
    form: list[str]

    @model_validator(mode="after")
    def _columns_line_up(self) -> Self:
        if not len(self.numbers) == len(self.days) == len(self.form):
            raise ValueError("the columns differ in length")
        return self


class _Filings(Shape):
    recent: _RecentFilings


class Sec(Reply):
    cik: int
    name: str = ""
    filings: _Filings

    def entries(self) -> Iterator[Entry]:
        recent = self.filings.recent
        for number, day, form in zip(recent.numbers, recent.days, recent.form, strict=True):
            url = f"https://www.sec.gov/Archives/edgar/data/{self.cik}/{number.replace('-', '')}/"
            yield Entry(number, f"Form {form}, {number}", url, day_of(day), {"form": form})


class _Notice(Shape):
    document_number: str
    title: str
    type: Text = None
    abstract: Text = None
    html_url: Text = None
    publication_date: Text = None
    effective_on: Text = None
    comments_close_on: Text = None
    agencies: list[_Named] = []


class FederalRegister(Reply):
    count: int
    results: list[_Notice] = []
    next_page_url: Text = None

    def entries(self) -> Iterator[Entry]:
        for it in self.results:
            fields = {
                "agency": _names(it.agencies),
                "type": it.type,
                "effective": it.effective_on,
                "comments_close": it.comments_close_on,
                "text": it.abstract,
            }
            day = day_of(it.publication_date)
            yield Entry(it.document_number, it.title, it.html_url, day, fields)

    def following(self) -> str | None:
        return self.next_page_url


class _Label(Shape):
    label: str = ""


class _Review(Shape):
    id: _Label
    title: _Label
    content: _Label = _Label()
    updated: _Label = _Label()
    rating: _Label | None = Field(default=None, alias="im:rating")
    version: _Label = Field(default=_Label(), alias="im:version")


class _ReviewFeed(Shape):
    entry: list[_Review] | _Review = []  # a lone review comes without its list


class AppReviews(Reply):
    feed: _ReviewFeed

    def entries(self) -> Iterator[Entry]:
        found = self.feed.entry
        for it in found if isinstance(found, list) else [found]:
            if it.rating:  # the entry without one describes the app
                fields = {
                    "rating": it.rating.label,
                    "version": it.version.label,
                    "text": it.content.label,
                }
                yield Entry(it.id.label, it.title.label, None, day_of(it.updated.label), fields)


class _Update(Shape):
    body: Text = None


class _Incident(Shape):
    id: str
    name: str
    status: str
    impact: Text = None
    shortlink: Text = None
    created_at: Text = None
    incident_updates: list[_Update] = []


class Status(Reply):
    incidents: list[_Incident]

    def entries(self) -> Iterator[Entry]:
        for it in self.incidents:
            # Updates come newest first, and the first one written says what went wrong.
            opening = next((update.body for update in reversed(it.incident_updates)), None)
            fields = {"status": it.status, "impact": it.impact, "text": opening}
            yield Entry(it.id, it.name, it.shortlink, day_of(it.created_at), fields)
