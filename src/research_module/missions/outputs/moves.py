"""Builders that report signals, and the opportunities that follow from them."""

from collections import defaultdict
from collections.abc import Sequence

from research_module.contracts.document import CELL_SEPARATOR
from research_module.contracts.mission import Entry, Opportunity, Section, Signal
from research_module.missions.memory import strongest_first
from research_module.missions.outputs.material import Scope
from research_module.text.counting import counted

_UNQUOTED = ". Also: "  # in a summary, what changed outside the quotation
# An opportunity is an inference, so one source alone leaves it less sure than its signals.
_CONFIDENCE_BY_SOURCES = (0.7, 0.85, 1.0)


def headline(signal: Signal) -> str:
    return signal.summary.partition(_UNQUOTED)[0]


def entry_of(signal: Signal, *, with_subject: bool = True, brief: bool = False) -> Entry:
    """The facts of a signal, each said once: its summary, or else its quotations."""
    entry = Entry(
        lead=f"{signal.subject}, {signal.type}" if with_subject else signal.type.capitalize(),
        text=headline(signal) if brief else signal.summary,
        url=signal.url,
        detail=str(signal.seen),
        signal_ids=[signal.id],
    )
    if brief or _summary_says_it_all(signal):
        return entry
    quoted = signal.after or signal.before
    title = {"added": "new", "removed": "removed", "changed": "changed"}[signal.movement]
    if signal.label and signal.label not in quoted:
        title = f"{signal.label}, {title}"
    unquoted = "".join(signal.summary.partition(_UNQUOTED)[1:])
    update = {"text": title + unquoted, "before": signal.before, "after": signal.after}
    return entry.model_copy(update=update)


def _summary_says_it_all(signal: Signal) -> bool:
    quotes = [" ".join(quote.split()) for quote in (signal.before, signal.after) if quote]
    if all(quote in signal.summary for quote in quotes):
        return True
    # A changed row says little without its columns' names, which only the summary has.
    is_row = all(CELL_SEPARATOR in quote for quote in quotes)
    return signal.movement == "changed" and is_row and "…" not in signal.summary


def advised(entry: Entry, signal: Signal) -> Entry:
    advice = signal.advice
    action = advice.action and f"{advice.owner.capitalize()}: {advice.action}"
    return entry.model_copy(update={"impact": advice.impact, "action": action})


def signals(scope: Scope) -> Section:
    entries: list[Entry] = []
    said: set[str] = set()
    for signal in scope.signals():
        brief = bool(scope.subject) or scope.plan.show == "say"
        entry = entry_of(signal, with_subject=not scope.subject, brief=brief)
        line = signal.advice.talk_track
        if scope.plan.show == "advice":
            entries.append(advised(entry, signal))
        elif scope.plan.show == "facts":
            entries.append(entry)
        elif line and line not in said:
            said.add(line)
            entries.append(entry.model_copy(update={"say": line}))
    return Section(heading=scope.plan.heading, entries=entries)


def rank_opportunities(found: Sequence[Signal]) -> list[Opportunity]:
    groups: defaultdict[str, list[Signal]] = defaultdict(list)
    for signal in strongest_first(list(found)):
        if signal.advice.opportunity and signal.review != "dismissed":
            groups[signal.advice.opportunity].append(signal)
    ranked = [_opportunity(title, group) for title, group in groups.items()]
    return sorted(ranked, key=lambda item: -item.impact * item.confidence)


def opportunities(scope: Scope) -> Section:
    found = {signal.id: signal for signal in scope.signals()}
    entries = [
        Entry(
            lead=f"Rank {rank}, {item.subject}",
            text=headline(found[item.signal_ids[0]]),
            url=found[item.signal_ids[0]].url,
            detail=f"impact {item.impact:.2f}, confidence {item.confidence:.2f}, "
            + counted(len(item.signal_ids), "signal"),
            impact=item.title,
            action=f"{item.owner.capitalize()}: {item.action}",
            signal_ids=item.signal_ids,
        )
        for rank, item in enumerate(rank_opportunities(list(found.values())), 1)
    ]
    return Section(heading=scope.plan.heading, entries=entries)


def _opportunity(title: str, group: Sequence[Signal]) -> Opportunity:
    sources = len({signal.source_id for signal in group})
    breadth = _CONFIDENCE_BY_SOURCES[min(sources, len(_CONFIDENCE_BY_SOURCES)) - 1]
    return Opportunity(
        subject=", ".join(dict.fromkeys(signal.subject for signal in group)),
        title=title,
        action=group[0].advice.action,
        owner=group[0].advice.owner,
        impact=max(signal.score.impact for signal in group),
        confidence=round(breadth * max(signal.score.confidence for signal in group), 2),
        signal_ids=[signal.id for signal in group],
    )
