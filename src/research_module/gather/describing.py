"""Briefs and passages as a model is shown them."""

from collections.abc import Mapping, Sequence
from itertools import batched

from research_module.contracts.brief import ResearchBriefV1
from research_module.contracts.evidence import Evidence
from research_module.contracts.models import Lead
from research_module.contracts.sources import SourceText
from research_module.gather.proposals import one_line
from research_module.prompting.fence import fence

_TOPIC_LENGTH = 1500
_FIELD_LENGTH = 700
_PASSAGE_LENGTH = 900
_EXCERPT_LENGTH = 350
_PASSAGES_PER_FENCE = 6  # so that any one fence fits the smallest context


def topic_line(topic: str) -> str:
    return f"Topic: {one_line(topic, _TOPIC_LENGTH)}"


def describe_brief(brief: ResearchBriefV1) -> str:
    fields = {
        "Decision": [brief.decision],
        "Key questions": [text for text in brief.key_questions if text != brief.topic],
        "Scope": brief.scope,
        "Out of scope": brief.out_of_scope,
        "Success criteria": brief.success_criteria,
        "The user said": brief.answers,
    }
    described = [
        f"{name}: {one_line(' | '.join(texts), _FIELD_LENGTH)}"
        for name, texts in fields.items()
        if texts
    ]
    return "\n".join([topic_line(brief.topic), *described])


def number_passages(evidence: Sequence[Evidence], texts: Mapping[str, SourceText]) -> list[str]:
    """Fenced by the section they stand in, in reading order, and numbered from 1 by rank."""
    sections: dict[tuple[str, str, str], list[tuple[int, str]]] = {}
    for number, item in enumerate(evidence, 1):
        key = (item.source_id, _place(item, texts[item.source_id]), " | ".join(item.table_header))
        line = f"[{number}] {one_line(item.quote, _PASSAGE_LENGTH)}"
        sections.setdefault(key, []).append((item.start, line))
    return [
        fence("\n".join(line for _, line in part), at=place, columns=columns)
        for (_, place, columns), lines in sections.items()
        for part in batched(sorted(lines), _PASSAGES_PER_FENCE)
    ]


def number_leads(leads: Sequence[Lead]) -> list[str]:
    """Search results, fenced and numbered from 1."""
    return [
        fence(" ".join(lead.excerpts), limit=_EXCERPT_LENGTH, n=n, title=lead.title, url=lead.url)
        for n, lead in enumerate(leads, 1)
    ]


def _place(item: Evidence, text: SourceText) -> str:
    trail = dict.fromkeys(one_line(part, 50) for part in [text.source.title, *item.headings[-1:]])
    published = f" ({text.source.published})" if text.source.published else ""
    return " / ".join(trail) + published
