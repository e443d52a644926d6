"""Parses HTML into a tree."""

import re
from typing import cast

from lxml import etree

from research_module.sources.read import limits

type Element = etree._Element  # pyright: ignore[reportPrivateUsage]

# Browsers read on past these; libxml2 may not.
_EARLY_END = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)


def parse_html(markup: str) -> Element:
    limits.check_count(markup.count("<"), limits.MAX_TAGS, "tags")
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    parser.feed(_EARLY_END.sub("", markup).replace("\x00", "").encode("utf-8", "ignore") + b"<p>")
    root = cast("Element | None", parser.close())
    if any("depth" in error.message for error in parser.feed_error_log):
        raise limits.too_deep(limits.MAX_HTML_NESTING)
    return etree.Element("html") if root is None else root  # all of it was a comment


def text_in(element: Element) -> str:
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)


def letters_in(element: Element) -> int:
    return sum(map(len, text_in(element).split()))
