"""Whether a source is primary, judged from where it is and what it says of itself."""

import re

from research_module.contracts.sources import SourceText

_OFFICIAL_SITE = re.compile(
    r"https?://(?:[^/]*\.)?(?:gov|mil|int|(?:gov|go|gouv|gob|gc)\.[a-z]{2}|europa\.eu|bund\.de"
    r"|admin\.ch|rfc-editor\.org|ietf\.org|w3\.org|iso\.org|readthedocs\.io)(?::[0-9]+)?(?:/|$)"
)
_DOCUMENTATION = re.compile(
    r"https?://(?:(?:docs?|developers?)\.(?!google\.com/(?:document|spreadsheets))"
    r"|[^/]+/(?:[a-z]{2}/)?(?:docs?|documentation|manual)/)"
)
# arXiv, bioRxiv and medRxiv, Zenodo, SSRN, Research Square, Preprints.org, OSF, figshare.
_UNREVIEWED_DOI = re.compile(r"10\.(?:48550/|1101/[0-9]|5281/|2139/|21203/|20944/|312\d\d/|6084/)")
_PRESS_RELEASE = re.compile(
    r"press release|news release|for immediate release|pr ?newswire|business ?wire|globe ?newswire"
    r"|pressemitteilung|新闻稿|プレスリリース",
    re.IGNORECASE,
)
_MASTHEAD = 400  # characters


def is_primary(text: SourceText, *, reprinted: bool) -> bool:
    source = text.source
    if source.doi and not source.supplied:
        submitted = source.access == "substitute" and "submitted" in source.access_note
        return not (submitted or _UNREVIEWED_DOI.match(source.doi))
    if source.supplied or source.origin == "file":
        return not reprinted or bool(source.doi)
    if _PRESS_RELEASE.search(f"{source.title} {text.document.text[:_MASTHEAD]}"):
        return False
    return bool(_OFFICIAL_SITE.match(source.url) or _DOCUMENTATION.match(source.url))
