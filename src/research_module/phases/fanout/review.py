"""The state of the research as a judgement sees it, whole or with all that is private left out."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass

from research_module.contracts.brief import ResearchBriefV1
from research_module.contracts.evidence import Evidence
from research_module.contracts.plan import QuestionProgress
from research_module.contracts.sources import SourceText
from research_module.gather.findings import best_first
from research_module.gather.privacy import is_public, public_brief
from research_module.gather.proposals import one_line
from research_module.gather.scouting import interleave
from research_module.prompting.fence import fence
from research_module.sources.index.corpus import Corpus

_QUOTE_LENGTH = 300


async def _no_corpus() -> None:
    return None


@dataclass(frozen=True, kw_only=True)
class Review:
    brief: ResearchBriefV1
    questions: Sequence[QuestionProgress]
    evidence: Sequence[Evidence]
    texts: Mapping[str, SourceText]
    notes: Mapping[str, Sequence[str]]  # by question id
    corpus: Callable[[], Awaitable[Corpus | None]] = _no_corpus  # a model does without it
    private: bool  # some of it may come from a local file

    def public(self) -> "Review":
        """What may shape a question for the web. Reasons and notes go: their author saw more."""
        if not self.private:
            return self
        questions = [
            QuestionProgress(question=entry.question, status=entry.status)
            for entry in self.questions
            if not entry.question.private
        ]
        ids = {entry.question.id for entry in questions}
        texts = {key: text for key, text in self.texts.items() if is_public(text.source)}
        return Review(
            brief=public_brief(self.brief),
            questions=questions,
            evidence=[e for e in self.evidence if e.source_id in texts and ids & set(e.relevance)],
            texts=texts,
            notes={},
            private=False,
        )

    def digest(self, entries: Sequence[QuestionProgress], quotes: int) -> list[str]:
        """Each question's notes and best quotes, fenced, dealt so that a cut falls on all alike."""
        return interleave(
            self._digest_of(entry.question.id, number, quotes)
            for number, entry in enumerate(entries, 1)
        )

    def _digest_of(self, question_id: str, number: int, quotes: int) -> list[str]:
        notes = " ".join(self.notes.get(question_id, ()))
        best = [
            fence(
                item.quote,
                limit=_QUOTE_LENGTH,
                question=number,
                at=one_line(self.texts[item.source_id].source.title, 40),
            )
            for item in best_first(self.evidence, question_id)[:quotes]
        ]
        return [fence(notes, limit=2 * _QUOTE_LENGTH, notes_on=number), *best] if notes else best


def list_questions(entries: Sequence[QuestionProgress]) -> str:
    return "\n".join(
        f"Question {number}: {one_line(entry.question.text, 250)}"
        for number, entry in enumerate(entries, 1)
    )
