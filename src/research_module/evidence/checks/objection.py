"""What a check has against a claim."""

from dataclasses import dataclass
from typing import Literal

from research_module.evidence.passages import Passage

_LONGEST_EXCERPT = 60


@dataclass(frozen=True)
class Objection:
    """An `unchecked` one is only a doubt: code cannot pass the claim, but a model may."""

    verdict: Literal["contradicted", "unsupported", "unchecked"]
    reason: str
    passage: Passage | None = None

    @property
    def is_final(self) -> bool:
        return self.verdict != "unchecked"


def quoted(text: str) -> str:
    short = text if len(text) <= _LONGEST_EXCERPT else f"{text[:_LONGEST_EXCERPT].rstrip()}…"
    return f"“{short}”"
