"""One spelling for each address."""

import re
from urllib.parse import quote, unquote

from ada_url import URL

_TRACKING = re.compile(
    r"(utm_\w+|gclid|dclid|gbraid|wbraid|fbclid|msclkid|yclid|igshid|mc_cid|mc_eid|srsltid"
    r"|_hsenc|_hsmi|mkt_tok)(=|$)",
    re.IGNORECASE,
)
_DOI = re.compile(r"10\.\d{4,9}/\S+")
_DOI_IN_PATH = re.compile(
    rf"/(?:doi|articles?|chapter)(?:/[a-z]+)?/({_DOI.pattern}?)(?:/full|/abstract|/pdf|\.pdf)?/?$"
)
_DOI_PREFIX = re.compile(r"^(https?://(dx\.|www\.)?doi\.org/|doi:\s*)", re.IGNORECASE)


def parse_web_url(url: str, base: str | None = None) -> URL | None:
    """None unless it is a well-formed http or https address."""
    try:
        parsed = URL(url.strip(), base)
    except ValueError:
        return None
    return parsed if parsed.protocol in ("http:", "https:") else None


def canonical_url(url: str) -> str:
    """Without fragment, tracking parameters or password. What is no web address stays as it is."""
    return resolve_link(url) or url.strip()


def resolve_link(target: str, base: str | None = None) -> str | None:
    """The canonical address that a link leads to, or None when that is not on the web."""
    parsed = parse_web_url(target, base)
    if parsed is None:
        return None
    parsed.hash = ""
    parameters = parsed.search.removeprefix("?").split("&")
    parsed.search = "&".join(part for part in parameters if part and not _TRACKING.match(part))
    if parsed.username or parsed.password:
        # The marker keeps the address refusable while the secret stays out of every file.
        parsed.username, parsed.password = "redacted", ""
    return parsed.href


def host_of(url: str) -> str:
    parsed = parse_web_url(url)
    return parsed.hostname.rstrip(".") if parsed else ""


def bare_doi(text: str | None) -> str | None:
    """The lower-case DOI, when the whole text is a DOI or a doi.org address."""
    written = (text or "").strip()
    if parsed := parse_web_url(written):
        written = unquote(parsed.origin + parsed.pathname)
    doi = _DOI_PREFIX.sub("", written)
    return doi.lower() if _DOI.fullmatch(doi) else None


def doi_in_address(url: str) -> str | None:
    """The DOI that many publishers put in an article's path, as in /doi/full/10.1234/abc."""
    parsed = parse_web_url(url)
    found = _DOI_IN_PATH.search(unquote(parsed.pathname)) if parsed else None
    return found[1].lower() if found else None


def doi_path(doi: str) -> str:
    """A DOI as part of a URL's path, which it cannot climb out of."""
    return quote(doi, safe="" if "/." in doi else "/")
