"""Reads what a run has finished, without owning it."""

from collections.abc import Iterable
from pathlib import Path

from research_module.api.workspace import read_state
from research_module.contracts import layout
from research_module.contracts.base import Artifact, Slot
from research_module.contracts.errors import InputError
from research_module.contracts.report import Report
from research_module.contracts.sources import Source
from research_module.engine import envelopes
from research_module.engine.files import HashedFiles


class StoredRun:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.state = read_state(root)
        self.files = HashedFiles(root, self.state.recorded_hashes())

    def has(self, path: str) -> bool:
        return path in self.files.hashes

    @property
    def has_report(self) -> bool:
        return self.has(layout.REPORT.path) and not self.state.unfinished_phases()

    def read[T: Artifact](self, slot: Slot[T], what: str) -> T:
        if not self.has(slot.path):
            raise self.lacks(what)
        # A person's edit shows before it is accepted.
        return envelopes.load(self.root, slot) if slot in layout.EDITABLE else self.files.read(slot)

    def report(self) -> Report:
        if not self.has_report:
            raise self.lacks("report")
        return self.files.read(layout.REPORT)

    def texts(self, sources: Iterable[Source]) -> dict[str, str]:
        """Stored text by source id."""
        return {s.id: self.files.read_text(s.text_path) for s in sources if s.text_path}

    def lacks(self, what: str) -> InputError:
        name = self.root.name
        return InputError(f"The run {name} has no {what}", f"To see why: research status {name}")
