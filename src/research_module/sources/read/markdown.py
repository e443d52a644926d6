"""Reads Markdown by way of HTML, so that both mean the same thing by a table or a list."""

import re
import textwrap
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

from research_module.contracts.document import Document
from research_module.sources.read import limits
from research_module.sources.read.builder import DocumentBuilder
from research_module.sources.read.front_matter import split_front_matter
from research_module.sources.read.html.tree import parse_html
from research_module.sources.read.html.walk import write_blocks
from research_module.sources.read.plain_text import read_plain_text

# Any other tag in a line of prose is a placeholder, as in "run <command>".
_INLINE_TAG = re.compile(
    r"<!--|</?(?:a|abbr|b|big|br|cite|code|del|details|div|em|font|i|img|ins|kbd|li|mark|ol|p"
    r"|picture|q|s|samp|small|span|strike|strong|sub|summary|sup|tt|u|ul|var|wbr)[\s/>]",
    re.IGNORECASE,
)
_FENCED = re.compile(r"(^[ \t]*(?:```|~~~).*?^[ \t]*(?:```|~~~))", re.MULTILINE | re.DOTALL)
_INDENTED_NOTE = re.compile(
    r'^(?:!!!|\?\?\?\+?) +(\w+)(?: +"(.*)")? *\n((?:(?: {4}.*|\t.*| *)\n)*)', re.MULTILINE
)
_NOTE_FENCE = re.compile(r"^:{3,} *(?:\{?(\w+)\}?)?(.*)$", re.MULTILINE)
_FOOTNOTE = re.compile(r"^\[\^([^\]\s]+)\]:", re.MULTILINE)
_EXPLICIT_ID = re.compile(r"\{ ?#([\w:.-]+) ?\}$")
_WIKI_LINK = re.compile(r"\[\[(?:[^\[\]|]+\|)?([^\[\]|]+)\]\]")
_ROLE = re.compile(r"\{[a-z][\w:-]{0,40}\}$")
_ROLE_TARGET = re.compile(r"(?<=\S) <[^<>]+>$")
_ALERT = re.compile(r"^\[!(\w+)\]")


def read_markdown(text: str) -> Document:
    about, body = split_front_matter(text)
    if len(body) > limits.MAX_MARKDOWN_CHARACTERS or body.count("\n") > limits.MAX_MARKDOWN_LINES:
        return read_plain_text(body, about)
    parser = _parser()
    tokens = parser.parse(_to_commonmark(body.replace("\0", "")))
    if any(token.level > limits.MAX_NESTING + 1 for token in tokens):
        raise limits.too_deep()
    for token in tokens:
        _drop_roles(token.children or [])
    _anchor_headings(tokens)
    for token in tokens:
        _tidy_inline(token.children or [])
    markup: str = parser.renderer.render(tokens, parser.options, {})
    builder = DocumentBuilder()
    write_blocks(parse_html(f"<body>{markup}"), builder)
    return builder.build(about)


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("js-default", {"html": True, "maxNesting": limits.MAX_NESTING + 3})


def _to_commonmark(text: str) -> str:
    """Rewrites the notes and footnotes of documentation tools, outside fenced code."""
    text = _INDENTED_NOTE.sub(
        lambda note: f"{note[2] or note[1].title()}:\n{textwrap.dedent(note[3])}\n", text + "\n"
    )
    parts = _FENCED.split(text)
    for number in range(0, len(parts), 2):
        prose = _FOOTNOTE.sub(r"\n\\[\1\\]", parts[number])
        parts[number] = _NOTE_FENCE.sub(lambda n: f"{n[1].title()}:{n[2]}" if n[1] else "", prose)
    return "".join(parts)


def _anchor_headings(tokens: Sequence[Token]) -> None:
    seen: Counter[str] = Counter()
    for opening, inline in pairwise(tokens):
        if opening.type != "heading_open":
            continue
        words = [child for child in inline.children or [] if child.type in ("text", "code_inline")]
        if words and (explicit := _EXPLICIT_ID.search(words[-1].content)):
            words[-1].content = words[-1].content[: explicit.start()]
            opening.attrSet("id", explicit[1])
            continue
        title = "".join(child.content for child in words)
        slug = re.sub(r"[^\w -]", "", title.strip().lower()).replace(" ", "-")
        opening.attrSet("id", f"{slug}-{seen[slug]}" if seen[slug] else slug)
        seen[slug] += 1


def _drop_roles(children: Sequence[Token]) -> None:
    """MyST writes a cross-reference as {ref}`its words <its-target>`."""
    for before, code in pairwise(children):
        if (before.type, code.type) == ("text", "code_inline") and _ROLE.search(before.content):
            before.content = _ROLE.sub("", before.content)
            code.content = _ROLE_TARGET.sub("", code.content)


def _tidy_inline(children: Sequence[Token]) -> None:
    for child in children:
        if child.type == "html_inline" and not _INLINE_TAG.match(child.content):
            child.type = "text"
        elif child.type == "text" and "[" in child.content:
            text = _WIKI_LINK.sub(r"\1", child.content.replace("[^", "["))
            child.content = _ALERT.sub(lambda alert: f"{alert[1].title()}:", text)
