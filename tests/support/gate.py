"""Puts statements about small Markdown sources to the gate."""

from research_module.contracts.base import content_id
from research_module.contracts.evidence import Evidence
from research_module.contracts.gate import Assertion, Cited, Ruling
from research_module.contracts.sources import SourceText
from research_module.evidence.examiner import Examiner
from research_module.sources.read.formats import read_document


def source(markdown, name="source.md", **details):
    document = read_document(markdown.encode(), "source.md")
    text = SourceText.of(document, url=name, origin="web" if "://" in name else "file")
    return SourceText(text.source.model_copy(update=details), document)


def cite(text, quote):
    start = text.document.text.index(quote)
    return Cited(text, (start, start + len(quote)))


def evidence_in(text, quote, **details):
    start, end = cite(text, quote).span
    identifier = content_id("e", text.source.id, start, end)
    return Evidence(
        id=identifier, source_id=text.source.id, quote=quote, start=start, end=end, **details
    )


def by_code(statement, *cites, others=()):
    """The ruling with no model of either kind. Each of `cites` is Markdown, a source or a Cited."""
    texts = [source(item) if isinstance(item, str) else item for item in cites]
    cited = [item if isinstance(item, Cited) else Cited(item) for item in texts]
    outcome = Examiner().examine(Assertion(statement, cited), others)
    return outcome if isinstance(outcome, Ruling) else outcome.by_code
