"""The outputs in every format, by file name."""

import base64
import hashlib
from collections.abc import Sequence
from datetime import UTC, datetime, time
from importlib.resources import files
from urllib.parse import quote
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from jinja2 import Environment, PackageLoader, StrictUndefined

from research_module.contracts.mission import Output, Outputs, Signal
from research_module.engine import envelopes
from research_module.missions.outputs import markdown
from research_module.missions.outputs.material import Material
from research_module.render.plain import one_line, printable

JSON_FILE, HTML_FILE, ATOM_FILE = "outputs.json", "outputs.html", "feed.xml"
_FEED_ENTRIES = 200


def files_of(outputs: Outputs, material: Material) -> dict[str, str]:
    return {
        **{f"{output.name}.md": markdown.markdown_of(output) for output in outputs.outputs},
        JSON_FILE: envelopes.encode(outputs).decode(),
        HTML_FILE: html_of(outputs.outputs),
        ATOM_FILE: atom_of(material),
    }


def html_of(outputs: Sequence[Output]) -> str:
    """One page that runs no script and loads nothing."""
    shared = files("research_module.render") / "templates"
    own = files(__package__) / "templates" / "outputs.css"
    style = "".join(
        sheet.read_text("utf-8") for sheet in (shared / "tokens.css", shared / "report.css", own)
    )
    templates = Environment(
        loader=PackageLoader("research_module.missions.outputs"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    digest = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    page = templates.get_template("outputs.html")
    return printable(page.render(outputs=outputs, show=markdown, style=style, style_hash=digest))


def atom_of(material: Material) -> str:
    feed = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    updated = material.memory.last_run or datetime.fromtimestamp(0, UTC)
    _fill(feed, id=f"urn:research:mission:{quote(material.name)}", title=material.name)
    _fill(feed, updated=updated.isoformat(timespec="seconds"))
    _fill(SubElement(feed, "author"), name="research")
    for signal in material.signals[:_FEED_ENTRIES]:
        _add_entry(SubElement(feed, "entry"), signal)
    indent(feed)
    return tostring(feed, encoding="utf-8", xml_declaration=True).decode() + "\n"


def _add_entry(entry: Element, signal: Signal) -> None:
    advice = " ".join(filter(None, [signal.advice.impact, signal.advice.action]))
    parts = {"Was:": signal.before, "Now:": signal.after, "🔵": advice, "Source:": signal.url}
    _fill(
        entry,
        id=f"urn:research:signal:{signal.id}",
        title=one_line(f"{signal.subject}: {signal.summary}"),
        updated=datetime.combine(signal.seen, time(), UTC).isoformat(),
        content="\n\n".join(f"{name} {text}" for name, text in parts.items() if text),
    )
    SubElement(entry, "category", term=one_line(signal.type))
    if link := markdown.link_of(signal.url):
        SubElement(entry, "link", href=link)


def _fill(parent: Element, **children: str) -> None:
    for name, text in children.items():
        SubElement(parent, name).text = printable(text)
