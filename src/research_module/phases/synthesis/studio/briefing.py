"""What every prompt of the studio shares: the assignment, and the claims by number."""

import re
from collections.abc import Awaitable, Iterable, Sequence
from functools import cached_property

from research_module.contracts.calls import Caller
from research_module.contracts.errors import LimitError, ServiceError
from research_module.contracts.evidence import Claim, Evidence
from research_module.contracts.report import Statement
from research_module.phases.synthesis.desk import Desk
from research_module.phases.synthesis.shares import in_turns
from research_module.prompting.fence import fence
from research_module.prompting.fitting import fitting_count
from research_module.prompting.replies import Reply
from research_module.prompting.templates import load_prompt

# In bytes, which is how prompts are measured, so that any script fits a small context.
_LINE_BYTES = 700
_TOPIC_BYTES = 2000
_CLAIM_BYTES = 700
_PASSAGE_BYTES = 1500
_MOST_OVERVIEW_TOKENS = 12_000
_FENCE_TOKENS = 20
_CITATION_MARK = re.compile(r"\s+\[\d+(?:\s*,\s*\d+)*\](?:\[\d+\])*")


class CitedSentence(Reply):
    text: str
    claims: list[int]
    inference: bool


def instructions(*names: str, **values: str | int) -> str:
    return "\n\n".join(load_prompt(__file__, name, **values) for name in names)


def clipped(text: str, size: int = _LINE_BYTES) -> str:
    """One line of at most `size` bytes."""
    data = " ".join(text.split()).encode("utf-8", "replace")
    return data[:size].decode("utf-8", "ignore") + ("…" if len(data) > size else "")


def lines(**labelled: str) -> str:
    """`Success criteria: …` for each that is not empty."""
    named = ((name.replace("_", " ").capitalize(), text) for name, text in labelled.items())
    return "\n".join(f"{name}: {clipped(text)}" for name, text in named if text)


def assignment(desk: Desk) -> str:
    brief, settings = desk.dossier.brief, desk.settings
    return f"Question: {clipped(brief.topic, _TOPIC_BYTES)}\n" + lines(
        decision=brief.decision,
        the_reader_added="; ".join(brief.answers),
        domain_notes=settings.domain_notes,
        register=instructions(f"register_{settings.report_register}"),
        inference=instructions(f"inference_{settings.inference_depth}"),
        report_language=brief.language,
    )


def passage_text(evidence: Evidence) -> str:
    """A table row means nothing without its header."""
    header = f"{clipped(' | '.join(evidence.table_header))}\n" if evidence.table_header else ""
    return header + clipped(evidence.quote, _PASSAGE_BYTES)


async def attempt[T](caller: Caller, asking: Awaitable[T]) -> T | None:
    """None after a limit or an outage, and the run goes on as partial."""
    try:
        return await asking
    except (ServiceError, LimitError) as error:
        caller.degrade(error)
        return None


class ClaimSheet:
    """Models see and cite claims by number; code turns the numbers back into links."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._ids = dict(enumerate(desk.claims, 1))
        self._numbers = {claim_id: number for number, claim_id in self._ids.items()}

    def numbers(self, claim_ids: Iterable[str]) -> list[int]:
        return [self._numbers[each] for each in claim_ids]

    def ids(self, numbers: Iterable[int]) -> list[str]:
        return [self._ids[number] for number in dict.fromkeys(numbers) if number in self._ids]

    def line(self, claim_id: str) -> str:
        claim = self._desk.claims[claim_id]
        row = self._desk.dossier.row_quoted(claim, claim.text)
        columns = [f"columns: {clipped(' | '.join(row.table_header), 200)}"] if row else []
        notes = "; ".join(
            [*columns, *self._standing(claim), *self._conflicts.get(claim_id, [])[:3]]
        )
        text = clipped(claim.text, _CLAIM_BYTES)
        return f"[{self._numbers[claim_id]}] {text}" + (f" {{{notes}}}" if notes else "")

    def listing(self, claim_ids: Iterable[str]) -> str:
        return "\n".join(map(self.line, claim_ids))

    def overview(self, room: int) -> str:
        """As many claims as fit in `room` tokens, with every question getting its turn."""
        ordered = [claim.id for claim in in_turns(self._desk.ledger.claims)]
        room = min(room, _MOST_OVERVIEW_TOKENS) - _FENCE_TOKENS
        kept = ordered[: fitting_count([self.line(each) for each in ordered], room)]
        return fence(self.listing(sorted(kept, key=self._numbers.__getitem__)), kind="claims")

    def statement(self, sentence: CitedSentence) -> Statement:
        return Statement(
            text=plain(sentence.text),
            claim_ids=self.ids(sentence.claims),
            inferred=sentence.inference,
        )

    def statements(self, sentences: Sequence[CitedSentence]) -> list[Statement]:
        may_infer = self._desk.settings.inference_depth != "none"
        written = map(self.statement, sentences)
        return [each for each in written if each.text and (may_infer or not each.inferred)]

    def _standing(self, claim: Claim) -> list[str]:
        dates = [s.published for s in self._desk.dossier.sources_of([claim]) if s.published]
        notes = [str(max(dates).year)] if dates else []
        if claim.independent_sources > 1:
            notes.append(f"{claim.independent_sources} sources")
        return notes if claim.tier == "green" else [*notes, "unconfirmed"]

    @cached_property
    def _conflicts(self) -> dict[str, list[str]]:
        notes: dict[str, list[str]] = {}
        for conflict in self._desk.ledger.conflicts:
            first, second = conflict.claim_id, conflict.other_claim_id
            if conflict.kind == "caveat":
                notes.setdefault(first, []).append(f"caveat in {self._numbers[second]}")
            else:
                notes.setdefault(first, []).append(f"contradicts {self._numbers[second]}")
                notes.setdefault(second, []).append(f"contradicts {self._numbers[first]}")
        return notes


def plain(text: str) -> str:
    """One line, without citation marks: those come from code."""
    return " ".join(_CITATION_MARK.sub("", text).split())
