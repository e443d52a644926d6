"""A report's reference list and footnotes: what each number or label points to."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field

from research_module.audit.lines import Lines
from research_module.audit.targets import FILE_NAME, target_of, written_targets
from research_module.contracts.document import Block, Document, Link

_HEADING = re.compile(
    r"(?:[0-9]+\.? )?(?:references?|sources?(?: cited)?|bibliography|works cited|citations"
    r"|(?:foot|end)notes|(?P<maybe>notes)|quellen|literatur(?:verzeichnis)?"
    r"|参考文献|参考资料|出典) ?[:：]?",
    re.IGNORECASE,
)
_BRACKETED = re.compile(r"(?:^|(?<=\s))\[\^?([\w.-]{1,40})\]:?(?=\s|$)")
_NUMBERED = re.compile(r"(?:^|(?<=\s))\^?([0-9]{1,3})(?:[.)]\s|\s(?=\D))")
_PAGE_NOTE = re.compile(r"([0-9]{1,3})(?: ?(?=https?://|www\.|doi:)|(?=[A-Z][a-z]))")
_RUN_IN = re.compile(rf"(?:{_HEADING.pattern})\s*(?=\[1\] )", re.IGNORECASE)
_SAME_AGAIN = re.compile(r"(?:\S{1,8} )?(?:ibid|id|ebd)\.", re.IGNORECASE)
_AUTHORED = re.compile(r"([^\W\d][\w'’-]++)[^()]{0,300}?[( ]([12][0-9]{3}[a-z]?)\b")
_FLATTENED = re.compile(r"[a-z]{3}\.[0-9]{1,3}(?= [A-Z]|$)", re.MULTILINE)
_FEWEST_FLATTENED = 2


@dataclass
class References:
    targets: dict[str, list[str]] = field(default_factory=dict[str, list[str]])
    blocks: set[int] = field(default_factory=set[int])  # by start; they hold no statements
    flattened: bool = False  # raised marks were exported as plain digits


def find_references(document: Document, lines: Lines) -> References:
    references = References()
    listed = 0
    latest: list[str] = []
    for block, in_list in _blocks(document):
        entries = list(_entries(document, block, in_list))
        if in_list and not entries:
            listed += 1
            written = lines.item_number(block.start)
            label = written if written and written not in references.targets else str(listed)
            entries = [(label, _targets(document, block.start, block.end))]
        text = document.text_of(block)
        if len(entries) == 1 and _SAME_AGAIN.match(text):
            entries = [(entries[0][0], latest)]
        if in_list and len(entries) == 1 and (authored := _AUTHORED.match(text)):
            entries.append((f"{authored[1]} {authored[2]}", entries[0][1]))
        if in_list or any(targets for _, targets in entries):
            references.blocks.add(block.start)
            for label, latest in entries:
                references.targets[label] = references.targets.get(label) or latest
    references.flattened = len(_FLATTENED.findall(document.text)) >= _FEWEST_FLATTENED
    return references


def links_in(document: Document, start: int, end: int) -> list[Link]:
    first, last = (bisect_left(document.links, at, key=lambda k: k.start) for at in (start, end))
    return document.links[first:last]


def _blocks(document: Document) -> Iterator[tuple[Block, bool]]:
    """Each block that might be a reference, and whether it stands under such a heading."""
    opened: re.Match[str] | None = None
    for block in document.blocks:
        text = document.text_of(block)
        heading = _HEADING.fullmatch(text) if block.kind in ("heading", "paragraph") else None
        if heading or block.kind == "heading":
            opened = heading
        elif block.kind != "code":
            yield block, bool(opened and not opened["maybe"] and _is_entry(document, block))


def _is_entry(document: Document, block: Block) -> bool:
    """A section called "Sources" may also hold prose, which must still be checked."""
    text = document.text_of(block)
    if block.kind != "paragraph" or _BRACKETED.match(text) or _NUMBERED.match(text):
        return True
    return not re.search(r"\[[0-9]+\]", text)


def _entries(document: Document, block: Block, in_list: bool) -> Iterator[tuple[str, list[str]]]:
    """Lines that follow each other come as one block, so it may hold several."""
    text = document.text_of(block)
    if _BRACKETED.match(text) or _RUN_IN.match(text):
        labels = list(_BRACKETED.finditer(text))
    elif page_note := _PAGE_NOTE.match(text) if block.page else None:
        labels = [page_note]
    elif in_list and block.kind != "list_item" and _NUMBERED.match(text):
        labels = _counting_up(list(_NUMBERED.finditer(text)))
    else:
        return
    for label, end in zip(labels, [*(m.start() for m in labels[1:]), len(text)], strict=True):
        yield label[1], _targets(document, block.start + label.start(), block.start + end)


def _counting_up(labels: list[re.Match[str]]) -> list[re.Match[str]]:
    kept = labels[:1]
    for label in labels[1:]:
        if int(label[1]) == int(kept[-1][1]) + 1:
            kept.append(label)
    return kept


def _targets(document: Document, start: int, end: int) -> list[str]:
    text = document.text[start:end]
    linked = filter(None, (target_of(link.target) for link in links_in(document, start, end)))
    found = [*linked, *(target for _, _, target in written_targets(text))]
    return list(dict.fromkeys(found or FILE_NAME.findall(text)))
