"""Reads JATS, the XML of journal articles, by renaming its elements to HTML's."""

from research_module.contracts.document import Document
from research_module.sources.read.builder import About, DocumentBuilder
from research_module.sources.read.html.tree import Element, text_in
from research_module.sources.read.html.walk import write_blocks
from research_module.sources.read.metadata import parse_date, parse_doi
from research_module.sources.read.xml_tree import attribute, local_name, parse_xml

_AS_HTML = {
    **dict.fromkeys(("sec", "abstract", "app", "ack", "boxed-text"), "section"),
    **dict.fromkeys(("fig", "table-wrap", "table-wrap-foot", "fn", "caption"), "div"),
    **dict.fromkeys(("ext-link", "uri"), "a"),
    **dict.fromkeys(("ref-list", "object-id", "tex-math", "alt-text"), "template"),
    "preformat": "pre",
    "list": "ul",
    "list-item": "li",
    "term": "dt",
    "def": "dd",
    "disp-quote": "blockquote",
    "break": "br",
    "bold": "b",
}


def read_jats(text: str) -> Document:
    root = parse_xml(text)
    for element in root.iter("*"):
        element.tag = local_name(element)
    article = next(root.iter("article"))
    about = _describe(article)
    builder = DocumentBuilder()
    builder.add("heading", about.title, level=1)
    for path in ("front/article-meta/abstract", "body", "floats-group", "back"):
        for part in article.findall(path):
            if part.tag == "abstract" and part.find("title") is None:
                builder.add("heading", "Abstract", level=2)
            _rename(part)
            write_blocks(part, builder)
    return builder.build(about)


def _rename(part: Element) -> None:
    for element in list(part.iter("*")):
        parent = next(element.iterancestors())
        if element.tag == "title" and parent.tag == "section":
            element.tag = f"h{min(len(list(element.iterancestors('section'))) + 1, 6)}"
        elif element.tag == "title":
            element.tag = "p"
        elif element.tag == "label":
            element.tag = "template" if parent.tag in ("section", "li") else "span"
            element.tail = f" {element.tail or ''}"
        elif element.tag == "xref" and element.get("ref-type") in ("bibr", "fn", "table-fn"):
            element.tag = "a"
        else:
            element.tag = _AS_HTML.get(str(element.tag), element.tag)
            if element.tag == "a":
                element.set("href", attribute(element, "href") or "")


def _describe(article: Element) -> About:
    def found(path: str) -> list[Element]:
        return article.findall(f"front/article-meta/{path}")

    def joined(element: Element, separator: str, *fields: str) -> str:
        return separator.join(filter(None, map(element.findtext, fields)))

    dates = [joined(when, "-", "year", "month", "day") for when in found("pub-date")]
    names = found("contrib-group/contrib[@contrib-type='author']//name")
    return About(
        title="".join(map(text_in, found("title-group/article-title")[:1])),
        published=parse_date(max(dates, key=len, default="")),
        doi=parse_doi(" ".join(map(text_in, found("article-id[@pub-id-type='doi']")))),
        authors=[joined(name, " ", "given-names", "surname") for name in names],
    )
