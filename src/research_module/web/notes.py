"""A note's Markdown as markup of our own: its HTML stays text, and it loads nothing."""

import re
from collections.abc import Mapping
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import Markup

from research_module.render.plain import printable
from research_module.web.templating import is_web_address

_WIKI_LINK = re.compile(r"\[\[([^\[\]|#\n]+)(?:#[^\[\]|\n]*)?(?:\|([^\[\]\n]*))?\]\]")


def note_html(body: str, addresses: Mapping[str, str]) -> Markup:
    """`addresses` has the page of each note that it links to, by the link's target."""
    parser = MarkdownIt("js-default").disable("image")
    parser.inline.ruler.before("link", "wiki_link", _wiki_link)
    tokens = parser.parse(printable(body))
    if tokens and tokens[0].tag == "h1":  # the page already shows the title
        tokens = tokens[3:]
    for token in tokens:
        token.attrs.pop("style", None)  # a cell's alignment, which the page's policy forbids
        token.tag = "h2" if token.tag == "h1" else token.tag
        for child in token.children or []:
            if child.type == "link_open":
                _aim(child, addresses)
    return Markup(parser.renderer.render(tokens, parser.options, {}))


def _aim(link: Token, addresses: Mapping[str, str]) -> None:
    target = str(link.attrs.get("href", ""))
    address = target if is_web_address(target) else addresses.get(unquote(target))
    link.attrs = {"href": address, "rel": "noreferrer"} if address else {}


def _wiki_link(state: StateInline, silent: bool) -> bool:
    found = _WIKI_LINK.match(state.src, state.pos, state.posMax)
    if found is None:
        return False
    if not silent:
        state.push("link_open", "a", 1).attrs = {"href": found[1].strip()}
        state.push("text", "", 0).content = found[2] or found[1]
        state.push("link_close", "a", -1)
    state.pos = found.end()
    return True
