"""Tells a page's content from what surrounds it."""

import re
from functools import lru_cache

from research_module.sources.read.html.tree import Element, letters_in, text_in

_NEVER_SHOWN = frozenset(
    {"head", "title", "script", "style", "template", "svg", "canvas", "iframe", "object"}
    | {"audio", "video", "select", "input", "textarea", "dialog", "map", "rt", "rp"}
    | {"annotation", "annotation-xml", "del", "s", "strike"}
)
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_HIDING_CLASS = re.compile(r"(?:^|\s)(?:hidden|d-none|headerlink|mw-editsection|linenos?)(?:\s|$)")
_SHOWN_WHEN_WIDE = re.compile(r"\b(?:sm|md|lg|xl)[:-](?:block|flex|grid|inline|table)")
_PERMALINK_SIGNS = frozenset({"¶", "#", "§", "🔗", "↩", "↩\ufe0e", "↑", "^"})

_ROLES = frozenset(
    {"navigation", "banner", "contentinfo", "search", "menu", "menubar", "toolbar"}
    | {"dialog", "alertdialog", "doc-toc"}
)
_CONTAINERS = frozenset(
    {"div", "section", "ul", "ol", "dl", "table", "td", "p", "form", "header", "aside", "details"}
)
_SURE_NAMES = re.compile(
    r"\b(?:(?:top|main|sub|side|site|search)?(?:nav|menu)(?:bar|box|header|footer)?|navigation"
    r"|footer|breadcrumbs?|toc|pagination|pager|tagline|skip ?(?:link|to)|advert\w*|ads"
    r"|(?:cookies?|consent|gdpr) ?(?:banner|bar|notice|consent|popup|modal|dialog|law|message))\b"
)
_DOUBTFUL_NAMES = re.compile(
    r"\b(?:header|masthead|sidebar|related|share|sharing|social|promo|newsletter|toolbar)\b"
)
_CONSENT_NAMES = re.compile(r"\b(?:cookies?|consent|gdpr)\b")
_NOTE_NAMES = re.compile(r"note|admonition|callout|warning")
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")


def is_hidden(element: Element, tag: str) -> bool:
    if tag in _NEVER_SHOWN:
        return True
    pairs = element.items()
    if not pairs or tag in ("body", "html"):
        return False
    if len(pairs) == 1 and pairs[0][0] == "class":
        return _hides(pairs[0][1])
    attributes = dict(pairs)
    if attributes.get("hidden", "until-found") != "until-found" or (
        _HIDING_STYLE.search(attributes.get("style", ""))
    ):
        # A tab that is not selected is one click away.
        return attributes.get("role") != "tabpanel"
    if tag == "a" and "#" in attributes.get("href", "") and _is_permalink(element):
        return True
    if attributes.get("aria-hidden") == "true":
        return letters_in(element) < 200 and attributes.get("role") != "tabpanel"
    return _hides(attributes.get("class", ""))


def _is_permalink(link: Element) -> bool:
    return (text_in(link) if len(link) else link.text or "").strip() in _PERMALINK_SIGNS


@lru_cache(maxsize=4096)
def _hides(classes: str) -> bool:
    return bool(_HIDING_CLASS.search(classes)) and not _SHOWN_WHEN_WIDE.search(classes)


@lru_cache(maxsize=4096)
def _words(names: str) -> str:
    # Utility classes such as `lg:top-nav` and `has-sidebar` describe layout, not purpose.
    kept = [n for n in names.split() if not re.search(r"[:\[]|^(?:has|with|no)[-_]", n)]
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", " ".join(kept)).lower()


@lru_cache(maxsize=4096)
def _is_suspect(names: str) -> bool:
    words = _words(names)
    return any(known.search(words) for known in (_SURE_NAMES, _DOUBTFUL_NAMES, _CONSENT_NAMES))


class Furniture:
    """Recognises menus, banners and footers by their tags, roles, names and links."""

    def __init__(self, content: Element) -> None:
        self._content = content

    def includes(self, element: Element, tag: str) -> bool:
        if tag not in _CONTAINERS and tag not in ("button", "nav", "noscript", "footer"):
            return False
        if tag == "button":
            # An accordion's button holds its question.
            return element.get("aria-expanded") is None or len(text_in(element).split()) < 3
        if tag in ("nav", "noscript") or element.get("role") in _ROLES:
            return not self._holds_the_page(element)
        if tag == "footer":
            return not _NOTE_NAMES.search(element.get("class", "")) and not _is_quoted(element)
        return _is_named_as_furniture(element, tag) and not self._holds_the_page(element)

    def _holds_the_page(self, element: Element) -> bool:
        if element is self._content or next(element.iter("main"), None) is not None:
            return True
        prose = letters_in(element) - _linked_letters(element)
        return prose > 500 and prose * 2 > letters_in(self._content)


def _is_named_as_furniture(element: Element, tag: str) -> bool:
    may_be = tag in ("header", "aside", "form") or _is_suspect(element.get("class", ""))
    if not may_be and not _is_suspect(element.get("id", "")):
        return False
    names = f"{_words(element.get('class', ''))} {_telling_id(element, tag)}"
    if _NOTE_NAMES.search(names):
        return False
    if _SURE_NAMES.search(names):
        return True
    if _CONSENT_NAMES.search(names) and next(element.iter("button"), None) is not None:
        return True
    if tag not in ("header", "aside", "form") and not _DOUBTFUL_NAMES.search(names):
        return False
    if _linked_letters(element) * 2 > letters_in(element):
        return tag == "aside" or next(element.iter("h1", "h2", "h3"), None) is None
    return _is_masthead(element, tag)


def _is_masthead(element: Element, tag: str) -> bool:
    return (
        tag == "header"
        and next(element.iterancestors("main", "article", "section"), None) is None
        and next(element.iter(*_HEADINGS), None) is None
    )


def _telling_id(element: Element, tag: str) -> str:
    """A section's id comes from its heading, and says nothing about its purpose."""
    if tag in ("section", "p", "table", "dl") or not _is_suspect(element.get("id", "")):
        return ""
    words = _words(element.get("id", ""))
    heading = next(element.iter(*_HEADINGS), None)
    if heading is None or _linked_letters(element) * 2 > letters_in(element):
        return words
    titled = text_in(element).lstrip().startswith(text_in(heading).strip())
    return "" if titled and next(element.iter("button"), None) is None else words


def _is_quoted(element: Element) -> bool:
    return next(element.iterancestors("blockquote", "figure"), None) is not None


def _linked_letters(element: Element) -> int:
    return sum(letters_in(link) for link in element.iter("a") if link.get("href"))
