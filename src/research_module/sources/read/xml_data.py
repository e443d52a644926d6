"""Reads XML of no known kind as labelled text."""

from research_module.contracts.document import Document
from research_module.sources.read.builder import DocumentBuilder
from research_module.sources.read.html.tree import Element, text_in
from research_module.sources.read.xml_tree import local_name, parse_xml


def read_xml(text: str) -> Document:
    builder = DocumentBuilder()
    _write(parse_xml(text), builder)
    return builder.build()


def _write(element: Element, builder: DocumentBuilder) -> None:
    own_text = "".join([element.text or "", *(child.tail or "" for child in element)])
    if not own_text.strip():
        for child in element:
            _write(child, builder)
    elif (name := local_name(element)) in ("p", "para"):
        builder.add("paragraph", text_in(element))
    else:
        builder.add("paragraph", f"{name}: {text_in(element)}")
