"""An output as Markdown, in which a source's text stays text."""

from collections.abc import Iterator
from urllib.parse import quote, urlsplit

from research_module.contracts.mission import Entry, Output, Section
from research_module.render.markdown_text import escape, escape_cell


def markdown_of(output: Output) -> str:
    blocks = [f"# {escape(output.title)}", *(b for s in output.sections for b in _blocks(s))]
    return "\n\n".join(blocks) + "\n"


def link_of(url: str) -> str:
    """Empty for a path, and for an address that a browser would run."""
    is_web = url.lower().startswith(("http://", "https://"))
    return quote(url, safe="%/:?#@!$&+,;=~") if is_web else ""


def site_of(url: str) -> str:
    try:
        return urlsplit(url).hostname or url
    except ValueError:
        return url


def _blocks(section: Section) -> Iterator[str]:
    yield f"## {escape(section.heading)}"
    if section.rows:
        head, *body = (list(map(escape_cell, row)) for row in [section.columns, *section.rows])
        yield "\n".join(f"| {' | '.join(row)} |" for row in [head, ["---"] * len(head), *body])
    if section.entries:
        yield "\n".join(map(_item, section.entries))
    if section.more:
        yield f"And {section.more} more."
    if section.note:
        yield escape(section.note)


def _item(entry: Entry) -> str:
    link = link_of(entry.url)
    source = f"[{escape(site_of(entry.url), in_link=True)}]({link})" if link else escape(entry.url)
    details = ", ".join(filter(None, [source, escape(entry.detail)]))
    lead = entry.lead and f"**{escape(entry.lead)}**{':' if entry.text else ''}"
    opening = " ".join(filter(None, [lead, escape(entry.text)]))
    quotes = [_quotation(name, text) for name, text in quotations(entry)]
    lines = [*filter(None, [opening]), *quotes, *(f"🔵 {escape(s)}" for s in inferences(entry))]
    if details:
        lines[0] += f" ({details})"
    return "- " + "\n  - ".join(lines)


def _quotation(name: str, text: str) -> str:
    # Two spaces end a line without ending the list item.
    return f"{name}“" + "  \n    ".join(escape(line) for line in text.split("\n") if line) + "”"


def quotations(entry: Entry) -> Iterator[tuple[str, str]]:
    if entry.before:
        yield "Was: ", entry.before
    if entry.after:
        yield "Now: " if entry.before else "", entry.after
    yield from (("", text) for text in entry.quotes)


def inferences(entry: Entry) -> list[str]:
    say = entry.say and f"Say: {entry.say}"
    unless = entry.unless and f"What would change this advice: {entry.unless}"
    return list(filter(None, [entry.impact, entry.action, say, unless]))
