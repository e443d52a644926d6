"""Parses XML without fetching or expanding anything."""

import html
import re
from html.entities import html5

from lxml import etree

from research_module.contracts.errors import UnreadableError
from research_module.sources.read import limits
from research_module.sources.read.html.tree import Element
from research_module.sources.read.sniff import damaged

_ENTITY = re.compile(r"""<!ENTITY\s+([^\s%]+)\s+(?:"([^"]*)"|'([^']*)')""")
_REFERENCE = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&([A-Za-z_][\w.-]*);", re.DOTALL)


def parse_xml(content: str | bytes) -> Element:
    is_text = isinstance(content, str)
    parser = etree.XMLParser(
        encoding="utf-8" if is_text else None,
        resolve_entities=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    data = expand_entities(content).lstrip().encode("utf-8", "ignore") if is_text else content
    limits.check_count(data.count(b"<"), limits.MAX_TAGS, "tags")
    try:
        return etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        if "depth" in str(error):
            raise limits.too_deep() from error
        raise damaged(f"its XML is not well formed at line {error.lineno}") from error


def expand_entities(text: str) -> str:
    """Expands HTML's entities and the document's own, one level deep and within a limit."""
    declared = {name: double or single for name, double, single in _ENTITY.findall(text)}
    uses = 0

    def expand(reference: re.Match[str]) -> str:
        nonlocal uses
        name = reference[1]
        if name not in declared:
            return html.escape(html5.get(f"{name};", "")) if name else reference[0]
        uses += 1 + len(declared[name]) // 100
        nested = any(inner in declared for inner in _REFERENCE.findall(declared[name]))
        if nested or uses > limits.MAX_XML_ENTITIES:
            raise UnreadableError(
                "too large: its XML entities refer to each other, or are used more than "
                f"{limits.MAX_XML_ENTITIES:,} times"
            )
        return html.escape(html.unescape(declared[name]))

    return _REFERENCE.sub(expand, text)


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element | None, name: str) -> str | None:
    """An attribute's value, in whichever namespace."""
    items = [] if element is None else element.items()
    return next((value for key, value in items if key.rpartition("}")[2] == name), None)
