"""The run's own copies of the sources it uses."""

from research_module.contracts.base import Slot
from research_module.contracts.document import Document
from research_module.contracts.sources import Source, SourceText
from research_module.contracts.steps import Run, Step


def keep(step: Step, text: SourceText) -> Source:
    """Copy a source into the run. Steps may keep the same one: its id comes from its content."""
    step.write_text(_text_path(text.source), text.document.text)
    step.write(structure_slot(text.source), text.document.model_copy(update={"text": ""}))
    return text.source


def load(run: Run, source: Source) -> SourceText:
    """A source that a finished step kept."""
    text = run.read_text(_text_path(source))
    return SourceText(source, run.read(structure_slot(source)).model_copy(update={"text": text}))


def structure_slot(source: Source) -> Slot[Document]:
    return Slot(f"sources/{source.id}.json", Document)


def _text_path(source: Source) -> str:
    if source.text_path is None:
        raise ValueError(f"{source.name} was not read, so it has no text")
    return source.text_path
