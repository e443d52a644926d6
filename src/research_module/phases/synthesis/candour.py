"""What the report admits: its gaps, its limitations, and how far its answer can be trusted."""

from collections.abc import Iterable, Sequence

from research_module.contracts.errors import ResearchError
from research_module.contracts.evidence import Claim
from research_module.contracts.plan import QuestionProgress
from research_module.contracts.report import Confidence
from research_module.phases.synthesis.balance import conflicts_of
from research_module.phases.synthesis.desk import Desk
from research_module.phases.synthesis.labels import LabelCheck
from research_module.phases.synthesis.phrases import phrase
from research_module.phases.synthesis.sections import claim_ids_in, statements_of

_SHORTFALL_PHRASES = {"F4": "limit_reached", "F2": "service_failed"}
_MOST_OPEN_QUESTIONS = 6


class Candour:
    def __init__(self, desk: Desk, shortfalls: Sequence[ResearchError]) -> None:
        self._desk = desk
        self._shortfalls = shortfalls
        self._language = desk.dossier.brief.language
        self._labels = LabelCheck(desk.dossier)
        shown = [desk.claims[each] for each in claim_ids_in(desk.draft.sections)]
        self._shown = self._questions_served(shown)
        self._usable = self._questions_served([*desk.ledger.claims, *desk.ledger.cut])
        self._found = {q for evidence in desk.dossier.evidence.values() for q in evidence.relevance}
        pursued = [e for e in desk.dossier.coverage.questions if e.status != "dropped"]
        self._asked = [e for e in pursued if e.question.origin in ("topic", "angle")]
        self._followed = [e for e in pursued if e not in self._asked]

    def gaps(self) -> list[str]:
        entries = [*self._asked, *(entry for entry in self._followed if entry.failure)]
        gaps = [
            phrase(self._language, kind, question=self._labels.made_safe(entry.question.text))
            for entry in entries
            if (kind := self._gap_in(entry))
        ]
        # The writer cannot know why a question has no answer, so our word on it stands.
        covered = [entry.question.text for entry in entries if self._gap_in(entry)]
        noticed = [g for g in self._desk.draft.gaps if not any(text in g for text in covered)]
        return list(dict.fromkeys([*gaps, *noticed]))

    def open_questions(self) -> list[str]:
        unsettled = [e.question for e in self._followed if e.status == "open" and not e.failure]
        emerged = [
            question.text
            for question in (*unsettled, *self._desk.dossier.coverage.unexplored)
            if question.origin in ("emerged", "clash") and self._labels.allows(question.text)
        ]
        questions = dict.fromkeys([*self._desk.draft.open_questions, *emerged])
        return list(questions)[:_MOST_OPEN_QUESTIONS]

    def limitations(self) -> list[str]:
        """By kind only: causes hold amounts and times, which would differ from run to run."""
        kinds = {_SHORTFALL_PHRASES.get(e.category, "work_incomplete") for e in self._shortfalls}
        limitations = [phrase(self._language, kind) for kind in sorted(kinds)]
        if cut := len(self._desk.ledger.cut):
            limitations.append(phrase(self._language, "claims_cut", count=cut))
        return limitations

    def confidence(self) -> tuple[Confidence, str]:
        """High with no doubt, moderate with one or two, and low with more or with a grave one."""
        opening = [section for section in self._desk.draft.sections if section.role == "answer"]
        ids = {each for statement in statements_of(opening) for each in statement.claim_ids}
        tiers = {self._desk.claims[each].tier for each in ids}
        unanswered = sum(self._gap_in(entry) not in (None, "left_out") for entry in self._asked)
        doubts = {
            "only_secondary": "green" not in tiers,
            "partly_secondary": tiers == {"green", "yellow"},
            "contested": any(
                conflict.kind == "contradiction"
                and ids & {conflict.claim_id, conflict.other_claim_id}
                for conflict in conflicts_of(self._desk)
            ),
            "questions_open": unanswered > 0,
            "cut_short": bool(self._shortfalls),
            "only_quoted": self._desk.draft.extractive,
        }
        held = [name for name, holds in doubts.items() if holds]
        grave = unanswered * 2 > len(self._asked) or (doubts["only_secondary"] and len(held) > 1)
        level: Confidence = "low" if grave or len(held) > 2 else "moderate" if held else "high"
        names = ["well_sourced", *held] if tiers == {"green"} else held
        said = [phrase(self._language, n, count=unanswered, total=len(self._asked)) for n in names]
        return level, ("" if self._language in ("zh", "ja") else " ").join(said)

    def _gap_in(self, entry: QuestionProgress) -> str | None:
        question_id = entry.question.id
        if question_id in self._shown:
            return "partly_answered" if entry.status == "open" else None
        if question_id in self._usable:
            return "left_out"
        if entry.failure:
            return "not_researched"
        return "nothing_verified" if question_id in self._found else "nothing_found"

    def _questions_served(self, claims: Iterable[Claim]) -> set[str]:
        """What answers a follow-up question also serves the question that it came from."""
        dossier = self._desk.dossier
        served = {q for evidence in dossier.evidence_for(claims) for q in evidence.relevance}
        for question in reversed(dossier.questions.values()):
            if question.id in served and question.parent_id:
                served.add(question.parent_id)
        return served
