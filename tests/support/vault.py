"""A vault in a folder of its own, and pages to put in it."""

from datetime import date, timedelta

from research_module.api.configuration import load_setup
from research_module.contracts.sources import SourceText
from research_module.sources.read.formats import read_document
from research_module.vault.source_notes import source_draft
from research_module.vault.writing import put
from research_module.wiring.vault import build_vault


class Shelf:
    def __init__(self, workspace):
        self.setup = load_setup().with_workspace(workspace)
        self.vault = build_vault(self.setup.config, None)

    def write(self, name, content):
        path = self.vault.notes / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode("utf-8") if isinstance(content, str) else content)
        return path

    def keep(self, text, primary=False):
        """Gives the note's path."""
        draft = source_draft(text, run_id="earlier", primary=primary)
        put(self.vault, draft)
        return self.vault.notes / f"{draft.id}.md"


def web_page(url, html="<p>Tides turn twice a day.</p>", *, days_old=0, **fields):
    document = read_document(html.encode(), "page.html")
    text = SourceText.of(
        document, url=url, origin="web", fetched=date.today() - timedelta(days_old)
    )
    return SourceText(text.source.model_copy(update=fields), document)
