"""Reads one body, from the web or a file, as whatever its content shows it to be."""

import re

from research_module.contracts.document import Document
from research_module.contracts.errors import UnreadableError
from research_module.contracts.web import Fetched
from research_module.gather.web.obstacles import find_obstacle
from research_module.missions.packs import exports, feeds
from research_module.missions.packs.banners import banner_blocks
from research_module.missions.packs.content import Content, listing
from research_module.missions.packs.services import SERVICES, service_that_wrote
from research_module.missions.packs.snapshot import Validators
from research_module.missions.packs.watch import Watch
from research_module.sources.read.encoding import decode_text, is_binary
from research_module.sources.read.formats import checked_text, read_document
from research_module.sources.read.sniff import TextFormat, is_pdf, is_zip, text_format

_OUTAGE = re.compile(
    r"(?i)(?:down for|undergoing|under) (?:\w+ )?maintenance|be (?:right )?back (?:soon|shortly)"
    r"|temporarily unavailable|service unavailable|something went wrong|internal server error"
    r"|bad gateway|too many requests|try again later"
)
_MOST_OUTAGE_TEXT = 300
# A list typed one entry a line, which a reader would take for a wrapped paragraph.
_SHORT_LINES = re.compile(r"(?m)(?:^[A-Z][^\n|]{0,60}(?:\n|\Z)){3,}")


class ScriptOnlyError(UnreadableError):
    """A browser might read it."""


def pack_of(page: Fetched, watch: Watch, previous: Validators | None) -> str:
    if watch.pack not in ("auto", "file"):
        return watch.pack
    # Once a list, always that list: an empty reply or an error has no shape to go by.
    if previous and previous.pack not in ("", "page", "file"):
        return previous.pack
    if feeds.is_feed(page.body):
        return "feed"
    if feeds.is_sitemap(page.body):
        return "sitemap"
    if service := service_that_wrote(page.body):
        return service.pack
    is_table = exports.is_export(page.url, page.content_type) and not _is_html(page)
    return "export" if is_table else "page"


def read_body(page: Fetched, pack: str, watch: Watch) -> Content:
    """Blocking. Follows no link to a further page."""
    if pack == "page":
        return read_page(page, watch)
    refuse_walls(page)
    if pack == "feed":
        return feeds.read_feed(page.body, page.url, page.content_type)
    if pack == "export":
        return exports.read_exports([(page.url, page.body)], watch)
    if pack == "sitemap":
        return listing(pack, "link", feeds.read_sitemap(page.body)[0], rolling=False)
    service = SERVICES[pack]
    return listing(pack, service.kind, service.read(page.body).entries(), rolling=service.rolling)


def refuse_walls(page: Fetched) -> None:
    """A web page where data was expected stands in its way."""
    if _is_html(page):
        read_page(page, Watch(subject="page", target=page.url))
        raise UnreadableError("The site answered with a web page instead of the data")


def read_page(page: Fetched, watch: Watch) -> Content:
    try:
        document = _document(page, watch)
    except UnreadableError as error:
        # A selector finds nothing on a wall, and the wall is the better reason.
        _refuse_obstacle(page, _whole_or_none(page) if watch.selector else None)
        raise UnreadableError(error.cause[0].upper() + error.cause[1:], error.next_step) from error
    if watch.selector:
        return Content("page", document)
    _refuse_obstacle(page, document)
    banners = (
        banner_blocks(decode_text(page.body, page.content_type), document) if _is_html(page) else []
    )
    return Content("page", document, banners=banners)


def _document(page: Fetched, watch: Watch) -> Document:
    body = page.body
    if _format(page) in ("markdown", "text"):
        text = checked_text(body, page.url, page.content_type)
        text = _SHORT_LINES.sub(lambda lines: lines[0].replace("\n", "\n\n"), text)
        body = text.encode("utf-8-sig", "replace")  # the mark outranks a declared encoding
    # Not as `web`: which parts that keeps depends on the text, so it could differ between copies.
    return read_document(
        body, page.url, content_type=page.content_type, select=watch.selector, drop=watch.drop
    )


def _whole_or_none(page: Fetched) -> Document | None:
    try:
        return read_document(page.body, page.url, content_type=page.content_type)
    except UnreadableError:
        return None


def _refuse_obstacle(page: Fetched, document: Document | None) -> None:
    obstacle = find_obstacle(page.body, "text/html", document) if page.body.strip() else None
    # A wall saved as text is still a wall, but a note may well mention scripts or subscribers.
    if obstacle and (obstacle.kind == "bot_check" or _is_html(page)):
        raise (ScriptOnlyError if obstacle.kind == "script_only" else UnreadableError)(
            obstacle.reason
        )
    if document and len(document.text) < _MOST_OUTAGE_TEXT and _OUTAGE.search(document.text):
        raise UnreadableError("The site answered with an error page")


def _format(page: Fetched) -> TextFormat | None:
    head = page.body[:20_000]
    if is_pdf(head, page.url) or is_zip(head) or is_binary(head):
        return None
    return text_format(decode_text(head), page.url, page.content_type)


def _is_html(page: Fetched) -> bool:
    # Servers label data as HTML by default, so the label alone does not decide.
    is_markup = decode_text(page.body[:20_000]).lstrip().startswith("<")
    return is_markup and not feeds.is_sitemap(page.body) and _format(page) == "html"
