"""Which of the retrieved passages are evidence: by their rank, or by a model's reading."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from research_module.contracts.briefings import Lens
from research_module.contracts.calls import Caller
from research_module.contracts.evidence import Evidence
from research_module.contracts.models import Model
from research_module.contracts.sources import SourceText
from research_module.gather import proposals
from research_module.gather.assignment import Assignment
from research_module.gather.describing import number_passages, topic_line
from research_module.gather.findings import best_first, merge_evidence
from research_module.gather.skills import describe_methods
from research_module.prompting.ask import Prompt, ask_in_batches
from research_module.prompting.replies import Reply
from research_module.prompting.templates import load_prompt
from research_module.text.sentences import count_words
from research_module.text.terms import terms

PICK_OUTPUT_TOKENS = 900
_MOST_NOTES = 4
_TOP_SCORE = 3
_WORDS_PER_SOURCE = 250
_FEWEST_WORDS = 400
_MOST_WORDS = 4000
_MOST_DIGEST_WORDS = 1500


@dataclass(frozen=True)
class Shortlist:
    assignment: Assignment
    passages: Sequence[Evidence]  # best first
    texts: Mapping[str, SourceText]
    lens: Lens | None = None


@dataclass(frozen=True)
class Picked:
    evidence: list[Evidence]
    notes: list[str] = field(default_factory=list[str])


class Picker(Protocol):
    def words_wanted(self, new_sources: int) -> int:
        """How long a shortlist to retrieve."""
        ...

    async def pick(self, caller: Caller, shortlist: Shortlist) -> Picked: ...


@dataclass(frozen=True)
class RankPicker:
    report_words: int

    def words_wanted(self, new_sources: int) -> int:
        return min(max(self.report_words, _FEWEST_WORDS), _MOST_DIGEST_WORDS)

    async def pick(self, caller: Caller, shortlist: Shortlist) -> Picked:
        return Picked(_in_scope(shortlist))


class PassagePick(Reply):
    n: int
    score: int


class PassagePicks(Reply):
    picks: list[PassagePick]
    notes: list[str]


@dataclass(frozen=True)
class ModelPicker:
    model: Model

    def words_wanted(self, new_sources: int) -> int:
        return shortlist_words(new_sources)

    async def pick(self, caller: Caller, shortlist: Shortlist) -> Picked:
        passages, question = shortlist.passages, shortlist.assignment.question
        replies = await ask_in_batches(caller, self.model, _prompt(shortlist), PassagePicks)
        if not replies:  # a limit or an outage: what was read is still worth ranking
            return Picked(_in_scope(shortlist))
        picked = [
            passages[pick.n - 1].model_copy(
                update={"relevance": {question.id: proposals.share(pick.score, _TOP_SCORE)}}
            )
            for reply in replies
            for pick in sorted(reply.picks, key=lambda pick: pick.n)
            if 1 <= pick.n <= len(passages) and pick.score > 0
        ]
        notes = proposals.lines((note for reply in replies for note in reply.notes), _MOST_NOTES)
        return Picked(best_first(merge_evidence(picked), question.id), notes)


def shortlist_words(new_sources: int) -> int:
    return min(max(_WORDS_PER_SOURCE * new_sources, _FEWEST_WORDS), _MOST_WORDS)


def leading_words(passages: Sequence[Evidence], words: int) -> list[Evidence]:
    """The leading passages, until they hold this many words."""
    kept: list[Evidence] = []
    for passage in passages:
        if words <= 0:
            break
        kept.append(passage)
        words -= count_words(passage.quote)
    return kept


def _in_scope(shortlist: Shortlist) -> list[Evidence]:
    """Without passages that hold every word of an exclusion. The topic's own words do not count."""
    brief = shortlist.assignment.brief
    asked = set(terms(brief.topic, brief.language))
    exclusions = [set(terms(text, brief.language)) - asked for text in brief.out_of_scope]

    def is_excluded(passage: Evidence) -> bool:
        said = set(terms(" ".join([*passage.headings, passage.quote]), brief.language))
        return any(words and words <= said for words in exclusions)

    return [passage for passage in shortlist.passages if not (exclusions and is_excluded(passage))]


def _prompt(shortlist: Shortlist) -> Prompt:
    assignment, lens = shortlist.assignment, shortlist.lens
    task = [topic_line(assignment.brief.topic), f"Question: {assignment.question.text}"]
    if assignment.brief.out_of_scope:
        task.append(f"Out of scope: {proposals.one_line('; '.join(assignment.brief.out_of_scope))}")
    if lens:
        task.append(f"Lens: {load_prompt(__file__, f'lens_{lens}')}")
    return Prompt(
        system=load_prompt(__file__, "pick"),
        material=number_passages(shortlist.passages, shortlist.texts),
        task="\n".join([*task, *describe_methods(assignment.skills)]),
        max_output_tokens=PICK_OUTPUT_TOKENS,
    )
