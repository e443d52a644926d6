"""Reads text that has only the structure people type: blank lines, bullets, underlines."""

import re
from collections.abc import Sequence

from research_module.contracts.document import Document
from research_module.sources.read.builder import About, DocumentBuilder
from research_module.sources.read.cleaning import LineJoiner

RULE = re.compile(r"\s*([-=~^\"'`#*+_.:])\1{2,}\s*")
BULLET = re.compile(r"(\s*)(?:[-*+•]|\(?(?:\d{1,3}|#)[.)])\s+(?=\S)")
_CODE_SIGNS = re.compile(r"[{};]$|^\s*(?:\$|>>>) |\S {3,}\S| = ")
_NARROWEST_WRAP = 30
_WIDEST_WRAP = 130


def read_plain_text(text: str, about: About | None = None) -> Document:
    builder = DocumentBuilder()
    joiner = LineJoiner(text, hyphenated=False)
    underlines: list[str] = []
    pages = text.expandtabs().rstrip().split("\f")
    for number, page in enumerate(pages, start=1):
        builder.page = number if len(pages) > 1 else None
        for chunk in re.split(r"\n\s*\n", page):
            lines = [line.rstrip() for line in chunk.split("\n") if line.strip()]
            lines = _after_heading(lines, underlines, builder)
            _write([line for line in lines if not RULE.fullmatch(line)], joiner, builder)
    return builder.build(about)


def rank_of(style: str, styles: list[str]) -> int:
    """Heading styles rank in the order that they first appear."""
    if style not in styles:
        styles.append(style)
    return styles.index(style) + 1


def _after_heading(lines: list[str], underlines: list[str], builder: DocumentBuilder) -> list[str]:
    start = int(bool(lines and RULE.fullmatch(lines[0])))
    if len(lines) > start + 1 and (rule := RULE.fullmatch(lines[start + 1])):
        builder.add("heading", lines[start], level=rank_of(rule[1], underlines))
        return lines[start + 2 :]
    if lines and (marked := re.match(r"(#{1,6}) (.+)", lines[0])):
        builder.add("heading", marked[2], level=len(marked[1]))
        return lines[1:]
    return lines


def _write(lines: Sequence[str], joiner: LineJoiner, builder: DocumentBuilder) -> None:
    if lines and all(line.startswith("    ") for line in lines) and _is_code(lines):
        builder.add("code", "\n".join(lines))
        return
    indents = sorted({len(bullet[1]) for line in lines if (bullet := BULLET.match(line))})
    for group in _unwrapped(lines):
        if bullet := BULLET.match(group[0]):
            text = joiner.join([group[0][bullet.end() :], *group[1:]])
            builder.add("list_item", text, level=indents.index(len(bullet[1])) + 1)
        else:
            builder.add("paragraph", joiner.join(group))


def _is_code(lines: Sequence[str]) -> bool:
    return sum(bool(_CODE_SIGNS.search(line)) for line in lines) * 2 >= len(lines)


def _unwrapped(lines: Sequence[str]) -> list[list[str]]:
    """Groups lines that were broken only because they reached the margin."""
    margin = max([_NARROWEST_WRAP, *map(len, lines)])
    groups: list[list[str]] = []
    for line in lines:
        if groups and not BULLET.match(line) and _wraps(groups[-1][-1], line, margin):
            groups[-1].append(line)
        else:
            groups.append([line])
    return groups


def _wraps(line: str, following: str, margin: int) -> bool:
    word = following.split()[0]
    if word.endswith(":") and re.match(r"\s*\S+: ", line):
        return False
    if word[0].islower() and not line.endswith((".", "!", "?")):
        return True
    return margin <= _WIDEST_WRAP and len(line) + min(len(word), 20) >= margin * 0.8
