"""A mission's folder in the workspace: its memory, stored copies, reviews and outputs."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from research_module.contracts.base import Artifact, Slot, content_id, sha256_of
from research_module.contracts.errors import IntegrityError
from research_module.contracts.mission import Review
from research_module.engine import envelopes
from research_module.engine.store import Store, write_atomically
from research_module.missions.memory import MEMORY, FactSheet, Finding, Memory
from research_module.missions.packs.snapshot import Snapshot


class _StoredReview(Artifact):
    artifact_kind = "signal_review"

    review: Review


class _Untold(Artifact):
    """Exists from the start of `mission run` until its result is in the caller's hands."""

    artifact_kind = "mission_untold"

    after: int


_UNTOLD = Slot("untold.json", _Untold)


def copy_id_of(snapshot: Snapshot) -> str:
    return content_id("c", snapshot.model_dump_json())


class Home:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.runs = root / "runs"
        self.outputs = root / "outputs"

    def memory(self) -> Memory:
        if not (self.root / MEMORY.path).exists():
            return Memory()
        try:
            return envelopes.load(self.root, MEMORY)
        except IntegrityError as error:
            hint = "Restore it, or move its folder aside to start from a new baseline."
            raise IntegrityError(error.cause, hint) from None

    def has_copy(self, copy_id: str) -> bool:
        return all((self.root / slot(copy_id).path).is_file() for slot in (_copy, _sheet))

    def copy(self, copy_id: str) -> Snapshot:
        snapshot = envelopes.load(self.root, _copy(copy_id))
        if snapshot.source.sha256 != sha256_of(snapshot.document.text):
            raise envelopes.damaged(_copy(copy_id).path, "it does not match its recorded hash")
        return snapshot

    def sheet(self, copy_id: str) -> FactSheet:
        return envelopes.load(self.root, _sheet(copy_id))

    def commit(self, store: Store, memory: Memory, findings: Sequence[Finding] = ()) -> None:
        """New copies mean nothing until the memory that names them is renamed into place."""
        for finding in findings:
            if finding.baseline and finding.snapshot and finding.sheet:
                store.write(_copy(finding.baseline.copy_id), finding.snapshot)
                store.write(_sheet(finding.baseline.copy_id), finding.sheet)
        store.write(MEMORY, memory)

    def drop_unused_copies(self, memory: Memory) -> None:
        current = [s.baseline.copy_id for s in memory.sources.values() if s.baseline]
        quoted = [p.copy_id for s in memory.signals for p in (s.before_span, s.after_span) if p]
        slots = [*map(_copy, [*current, *quoted]), *map(_sheet, current)]
        self._keep_only("copies/*.json", {slot.path for slot in slots})

    def write_outputs(self, store: Store, files: Mapping[str, str]) -> list[Path]:
        paths = {f"{self.outputs.name}/{name}": text for name, text in files.items()}
        for path, text in paths.items():
            store.write_bytes(path, text.encode("utf-8", "replace"))
        self._keep_only(f"{self.outputs.name}/*.md", set(paths))
        return [self.root / path for path in paths]

    def keep_digest(self, store: Store, name: str, text: str) -> None:
        """The next run replaces the outputs, perhaps before anyone has read them."""
        store.write_bytes(f"digests/{name}.md", text.encode("utf-8", "replace"))

    def reviews(self) -> dict[str, Review]:
        return {
            path.stem: envelopes.decode(envelopes.read_bytes(path), _StoredReview, path).review
            for path in (self.root / "reviews").glob("*.json")
        }

    def review(self, signal_id: str, review: Review) -> None:
        """A file each, so that a person can triage while a run holds the lock."""
        data = envelopes.encode(_StoredReview(review=review))
        write_atomically(self.root / "reviews" / f"{signal_id}.json", data)

    @property
    def has_untold(self) -> bool:
        return (self.root / _UNTOLD.path).exists()

    def begin_telling(self, store: Store, sequence: int) -> int:
        """The last run that anyone was told of."""
        with suppress(IntegrityError):
            return min(envelopes.load(self.root, _UNTOLD).after, sequence)
        store.write(_UNTOLD, _Untold(after=sequence))
        return sequence

    def end_telling(self) -> None:
        (self.root / _UNTOLD.path).unlink(missing_ok=True)

    def _keep_only(self, pattern: str, kept: set[str]) -> None:
        for path in self.root.glob(pattern):
            if f"{path.parent.name}/{path.name}" not in kept:
                with suppress(OSError):
                    path.unlink()


def _copy(copy_id: str) -> Slot[Snapshot]:
    return Slot(f"copies/{copy_id}.json", Snapshot)


def _sheet(copy_id: str) -> Slot[FactSheet]:
    return Slot(f"copies/{copy_id}.facts.json", FactSheet)
