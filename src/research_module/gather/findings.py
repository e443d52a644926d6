"""What researching one question brought, and how several such results are merged."""

from collections.abc import Iterable, Sequence

from research_module.contracts.base import Artifact, Record
from research_module.contracts.evidence import Evidence
from research_module.contracts.models import ResearchAnswer
from research_module.contracts.plan import SubQuestion
from research_module.contracts.sources import Source


class VendorAnswer(Record):
    researcher: str
    answer: ResearchAnswer


class Findings(Artifact):
    artifact_kind = "findings"

    question: SubQuestion
    evidence: list[Evidence] = []  # best first
    sources: list[Source] = []  # unread ones too
    notes: list[str] = []  # for people and for planning; never evidence
    queries: list[str] = []  # those sent to a search engine
    answers: list[VendorAnswer] = []
    failed_researchers: list[str] = []
    failure: str = ""  # why it could not be researched


def merge_evidence(evidence: Iterable[Evidence]) -> list[Evidence]:
    """Each passage once, in order of first appearance, with its best score for every question."""
    merged: dict[str, Evidence] = {}
    for item in evidence:
        first = merged.setdefault(item.id, item)
        if first is item:
            continue
        relevance = dict(first.relevance)
        for question_id, score in item.relevance.items():
            relevance[question_id] = max(score, relevance.get(question_id, 0.0))
        merged[item.id] = first.model_copy(update={"relevance": relevance})
    return list(merged.values())


def merge_sources(sources: Iterable[Source]) -> list[Source]:
    """Each source once, with all who found it. A page that anyone read is not listed as unread."""
    merged: dict[str, Source] = {}
    for source in sources:
        first = merged.setdefault(source.id, source)
        found_by = sorted({*first.found_by, *source.found_by})
        supplied = first.supplied or source.supplied
        merged[source.id] = first.model_copy(update={"found_by": found_by, "supplied": supplied})
    read_urls = {source.url for source in were_read(merged.values())}
    return [s for s in merged.values() if s.access != "unread" or s.url not in read_urls]


def were_read(sources: Iterable[Source]) -> list[Source]:
    return [source for source in sources if source.access != "unread"]


def best_first(evidence: Iterable[Evidence], question_id: str) -> list[Evidence]:
    """The evidence for one question."""
    relevant = (item for item in evidence if question_id in item.relevance)
    return sorted(relevant, key=lambda item: -item.relevance[question_id])


def within_quota(evidence: Sequence[Evidence], known: set[str], quota: int) -> list[Evidence]:
    """Evidence from known sources and from the first `quota` new ones."""
    new = dict.fromkeys(item.source_id for item in evidence if item.source_id not in known)
    allowed = known | set(list(new)[:quota])
    return [item for item in evidence if item.source_id in allowed]
