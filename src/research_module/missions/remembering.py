"""Works out the next memory from a finished run. Pure: the caller commits it."""

from collections.abc import Sequence
from datetime import datetime

from research_module.contracts.base import content_id
from research_module.contracts.mission import Signal, SourceHealth
from research_module.missions.memory import (
    Delivery,
    Finding,
    Memory,
    Order,
    SourceMemory,
    unread_sources,
)
from research_module.missions.packs.watch import Watch

_FAILING_AFTER = 2


def remember(
    memory: Memory,
    order: Order,
    findings: Sequence[Finding],
    signals: Sequence[Signal],
    *,
    when: datetime,
    digest_after: int,
) -> Memory:
    # A watch that has left the file keeps its baseline, in case that was a slip.
    sources, histories = dict(memory.sources), dict(memory.histories)
    for watch, finding in zip(order.mission.watch, findings, strict=True):
        sources[watch.id] = _source(sources.get(watch.id), watch, finding, when)
        for retired in finding.retired:
            histories.pop(retired, None)
        histories |= {history.id: history for history in finding.histories}
    carried = memory.suppressed if memory.sequence > digest_after else []
    read_any = any(finding.baseline for finding in findings)
    return Memory(
        sequence=order.sequence,
        last_run=when,
        digest_after=digest_after,
        first_baseline=memory.first_baseline or (order.sequence if read_any else 0),
        sources=sources,
        signals=[*memory.signals, *signals],
        histories=histories,
        suppressed=[*carried, *(noise for finding in findings for noise in finding.suppressed)],
        deliveries=memory.deliveries,
    )


def with_delivery(memory: Memory, order: Order) -> Memory:
    """Queues the run's news. A source that stays unread raises the alarm once."""
    signal_ids = [signal.id for signal in memory.signals if signal.sequence == order.sequence]
    failing = [u for u in unread_sources(memory, order.mission) if u.times >= _FAILING_AFTER]
    if not signal_ids and not any(unread.times == _FAILING_AFTER for unread in failing):
        return memory
    identifier = content_id("d", order.name, order.sequence, *signal_ids)
    delivery = Delivery(id=identifier, signal_ids=signal_ids, unread=failing)
    return memory.model_copy(update={"deliveries": [*memory.deliveries, delivery]})


def unknown_health(watch: Watch) -> SourceHealth:
    return SourceHealth(id=watch.id, subject=watch.subject, url=watch.target, pack=watch.pack)


def _source(
    known: SourceMemory | None, watch: Watch, finding: Finding, when: datetime
) -> SourceMemory:
    known = known or SourceMemory(health=unknown_health(watch))
    health = known.health
    failures = health.failures + 1 if finding.unread else 0
    update = {
        "pack": finding.pack or health.pack,
        "health": "failing" if failures >= _FAILING_AFTER else "unread" if failures else "ok",
        "note": finding.unread,
        "failures": failures,
        "last_tried": when,
        "last_read": health.last_read if failures else when,
        "last_changed": when if finding.signals else health.last_changed,
    }
    return SourceMemory(
        health=health.model_copy(update=update), baseline=finding.baseline or known.baseline
    )
