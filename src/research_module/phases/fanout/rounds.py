"""A round's record, the coverage gate over a reflection, and the rule that stops the loop."""

from research_module.contracts.base import Artifact, Slot
from research_module.contracts.plan import QuestionProgress, Reflection, StopReason, SubQuestion
from research_module.gather.proposals import distinct
from research_module.gather.scouting import interleave
from research_module.phases.fanout.ledger import Ledger

COVERED = 0.9


class Round(Artifact):
    artifact_kind = "round"

    number: int
    questions: list[QuestionProgress]
    emerged: list[SubQuestion]
    progress: float
    new_evidence: int
    next_questions: list[SubQuestion]  # what a further round would research
    stop_reason: StopReason | None


def round_slot(number: int) -> Slot[Round]:
    return Slot(f"02-dossier/rounds/{number}.json", Round)


def gated(reflection: Reflection, ledger: Ledger, limit: int) -> Reflection:
    """Whatever a judgement says, nothing is answered without evidence, and nothing is lost."""
    judged = {entry.question.id: entry for entry in reflection.questions}
    entries: list[QuestionProgress] = []
    for question_id, before in ledger.questions.items():
        entry = judged.get(question_id, before).model_copy(update={"failure": before.failure})
        unfounded = entry.status == "answered" and not ledger.has_evidence(entry.question)
        if unfounded or before.failure:
            reason = before.failure or "No evidence was found"
            entry = entry.model_copy(update={"status": "open", "reason": reason})
        entries.append(entry)
    asked = [entry.question for entry in entries]
    emerged = [q for q in distinct([*asked, *reflection.emerged]) if q.id not in ledger.questions]
    alive = [entry.question for entry in entries if entry.status != "dropped"]
    founded = sum(map(ledger.has_evidence, alive)) / len(alive) if alive else 0.0
    return Reflection(
        questions=entries, emerged=emerged[:limit], progress=min(reflection.progress, founded)
    )


def next_questions(reflection: Reflection, ledger: Ledger, limit: int) -> list[SubQuestion]:
    still_open = (entry.question for entry in reflection.questions if entry.status == "open")
    retried = [question for question in still_open if not ledger.was_tried(question)]
    return interleave([reflection.emerged, retried])[:limit]


def stop_reason(
    progress: float, *, number: int, most_rounds: int, new_evidence: int, next_tasks: int
) -> StopReason | None:
    if progress >= COVERED:
        return "covered"
    if number >= most_rounds:
        return "round_limit"
    # An empty first round still earns a second, if the questions can be put another way.
    if not next_tasks or (not new_evidence and number > 1):
        return "nothing_new"
    return None
