"""Builds the gate's answers."""

from collections.abc import Sequence

from research_module.contracts.evidence import Verdict, Vote
from research_module.contracts.gate import Ruling
from research_module.evidence.passages import Passage


def ruling(
    verdict: Verdict, reason: str, passage: Passage | None = None, votes: Sequence[Vote] = ()
) -> Ruling:
    if passage is None:
        return Ruling(verdict=verdict, reason=reason, votes=list(votes))
    return Ruling(
        verdict=verdict,
        reason=reason,
        source_id=passage.reader.source.id,
        start=passage.start,
        end=passage.end,
        quote=passage.text,
        votes=list(votes),
    )
