"""The user's domain lists and date window. Vendors are asked to obey them; this enforces them."""

import re
from collections.abc import Sequence
from datetime import date
from fnmatch import fnmatchcase

from research_module.contracts.models import Lead
from research_module.contracts.settings import RunSettings
from research_module.contracts.sources import Source
from research_module.sources.fetch.urls import bare_doi, host_of

_VENDOR_REDIRECTOR = "vertexaisearch.cloud.google.com"


def in_domains(url: str, patterns: Sequence[str]) -> bool:
    """`example.com` and `*.example.com` both cover that host and all below it."""
    host = host_of(url)
    return any(
        fnmatchcase(host, domain) or fnmatchcase(host, f"*.{domain}")
        for domain in map(_domain, patterns)
    )


def _domain(pattern: str) -> str:
    name = re.sub(r"^(https?://)?(\*?\.)?", "", pattern.strip().lower())
    return host_of(f"http://{name}") or name


class WebRules:
    def __init__(self, settings: RunSettings) -> None:
        self._allowed = settings.allow_domains
        self._denied = settings.deny_domains
        self.since = settings.since

    def allows(self, url: str) -> bool:
        if in_domains(url, self._denied):
            return False
        return not self._allowed or in_domains(url, self._allowed)

    def may_request(self, url: str) -> bool:
        """A link that only forwards is followed, and judged by where it leads."""
        forwards = bare_doi(url) is not None or host_of(url) == _VENDOR_REDIRECTOR
        return self.allows(url) or (forwards and not in_domains(url, self._denied))

    def is_too_old(self, published: date | None) -> bool:
        return self.since is not None and published is not None and published < self.since

    def access_note(self, source: Source) -> str:
        """A source's own note, and a caution if the date window could not be applied to it."""
        if self.since is None or source.published:
            return source.access_note
        label = f"It is undated, so it may be older than {self.since.isoformat()}."
        return f"{source.access_note} {label}".strip()

    def admits(self, lead: Lead) -> bool:
        return self.may_request(lead.url) and not self.is_too_old(lead.published)
