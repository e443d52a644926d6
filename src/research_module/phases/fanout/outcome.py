"""What the fan-out hands on, or why it has nothing to hand on."""

from collections.abc import Sequence

from research_module.contracts.base import Slot
from research_module.contracts.errors import (
    LimitError,
    NoEvidenceError,
    ResearchError,
    ServiceError,
)
from research_module.contracts.evidence import EvidenceRegistry
from research_module.contracts.layout import EVIDENCE, INTERVIEW_SOURCES, LIBRARY, PAGES, SOURCES
from research_module.contracts.plan import Coverage, QuestionProgress
from research_module.contracts.settings import RunSettings
from research_module.contracts.sources import Source, SourceRegistry
from research_module.contracts.steps import Run, Step
from research_module.gather.findings import merge_sources, were_read
from research_module.gather.holdings import given_sources
from research_module.phases.fanout.ledger import Ledger
from research_module.phases.fanout.rounds import Round
from research_module.text.counting import counted

OTHER_LANGUAGE = "The sources are in another language"
_USE_FILES = "To research your own files instead, add --source PATH."


async def hand_on(
    run: Run, settings: RunSettings, ledger: Ledger, last: Round, step: Step
) -> Coverage:
    sources = _registry(run, ledger, settings.max_sources)
    step.write(EVIDENCE, EvidenceRegistry(evidence=ledger.evidence))
    step.write(SOURCES, SourceRegistry(sources=sources))
    questions = [_final(entry, ledger) for entry in ledger.questions.values()]
    passages, used = len(ledger.evidence), len({item.source_id for item in ledger.evidence})
    step.summarise(
        f"{counted(passages, 'passage')} from {counted(used, 'source')}",
        evidence=passages,
        sources=used,
        rounds=last.number,
    )
    return Coverage(
        questions=questions,
        rounds=last.number,
        progress=last.progress,
        stop_reason=last.stop_reason or "round_limit",
        unexplored=[question for question in last.emerged if question.id not in ledger.questions],
    )


def why_no_evidence(run: Run, settings: RunSettings, ledger: Ledger) -> ResearchError:
    """Nothing found is claimed only when the looking really worked."""
    shortfalls = run.shortfalls()
    if limit := next((error for error in shortfalls if isinstance(error, LimitError)), None):
        return LimitError(f"No evidence was gathered in time. {limit.cause}", limit.next_step)
    files = run.read(LIBRARY).files
    if shortfalls:
        causes = "; ".join(dict.fromkeys(error.cause.rstrip(".") for error in shortfalls[:3]))
        advice = shortfalls[0].next_step or "Check the network, then resume."
        if not files and "--source" not in advice:
            advice = f"{advice} {_USE_FILES}"
        return ServiceError("unavailable", f"The research could not be done: {causes}", advice)
    met = merge_sources([*given_sources(run), *ledger.sources])
    if met and not were_read(met) and not files:
        return ServiceError(
            "unavailable",
            f"No page could be read ({met[0].name}: {met[0].access_note.rstrip('.')})",
            f"Check the address and the network, then resume. {_USE_FILES}",
        )
    if not settings.web and any(e.reason == OTHER_LANGUAGE for e in ledger.questions.values()):
        return NoEvidenceError(
            f"{OTHER_LANGUAGE} than the question, and without a model nothing is translated",
            "Ask in the language of the sources, or name a model with --model.",
        )
    return _nothing_found(settings, len(files) + len(were_read(met)))


def _nothing_found(settings: RunSettings, searched: int) -> NoEvidenceError:
    if settings.web:
        narrowed = settings.allow_domains or settings.deny_domains or settings.since
        widen = " loosen the domain and date limits," if narrowed else ""
        return NoEvidenceError(
            "The searches worked, but found nothing that bears on the question",
            f"Reword the question,{widen} or name sources with --source.",
        )
    if not searched:
        return NoEvidenceError(
            "None of the sources holds text that could be read",
            "Name other files with --source, or add --web.",
        )
    return NoEvidenceError(
        f"Nothing in the {counted(searched, 'source')} searched bears on the question",
        "Reword it in the sources' terms, name other sources with --source, or add --web.",
    )


def _registry(run: Run, ledger: Ledger, most: int) -> list[Source]:
    """What the tasks met, named pages that failed, and the interview's reading if it fits."""
    unread = [s for s in _sources_in(run, PAGES) if s.access == "unread"]
    sources = merge_sources([*ledger.sources, *unread])
    for source in _sources_in(run, INTERVIEW_SOURCES):
        if len(were_read(merged := merge_sources([*sources, source]))) <= most:
            sources = merged
    return sources


def _sources_in(run: Run, slot: Slot[SourceRegistry]) -> Sequence[Source]:
    return run.read(slot).sources if run.has(slot) else ()


def _final(entry: QuestionProgress, ledger: Ledger) -> QuestionProgress:
    """A planned question that came to nothing is a gap; a lead or challenge that did is not."""
    origin, founded = entry.question.origin, ledger.has_evidence(entry.question)
    if origin in ("topic", "angle") and entry.status == "dropped":
        return entry.model_copy(update={"status": "open"})
    if origin in ("clash", "overturn") and founded:
        return entry.model_copy(update={"status": "answered"})
    if origin in ("clash", "overturn", "lead") and not (founded or entry.failure):
        return entry.model_copy(update={"status": "dropped", "reason": "Nothing was found"})
    return entry
