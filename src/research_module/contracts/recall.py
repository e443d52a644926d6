"""What the vault offered a run when it started."""

from research_module.contracts.base import Artifact
from research_module.contracts.sources import Source


class Recalled(Artifact):
    artifact_kind = "recalled"

    sources: list[Source] = []  # about the topic; their texts are kept in this run
    # Notes that may stand in for a page. Hashed, so that a shared run does not list the vault.
    reusable: list[str] = []
