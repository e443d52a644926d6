"""Turns one source's new copy into signals, noise and history."""

from dataclasses import dataclass
from datetime import date

from research_module.contracts.base import content_id
from research_module.contracts.errors import IntegrityError
from research_module.contracts.mission import FactHistory, Signal, Span, Suppressed
from research_module.missions import history, scoring
from research_module.missions.facts.compare import compare
from research_module.missions.facts.extract import facts_of
from research_module.missions.facts.fact import Change, Fact
from research_module.missions.home import copy_id_of
from research_module.missions.kind import Rule
from research_module.missions.matching import place_of
from research_module.missions.memory import Baseline, FactSheet, Finding, Memory, Order
from research_module.missions.packs.snapshot import Snapshot
from research_module.missions.packs.watch import Watch

_MOST_SEEN_KEYS = 5000


def quiet_finding(watch: Watch, snapshot: Snapshot, today: date, last: Baseline | None) -> Finding:
    """The copy as the next baseline, with no signal."""
    facts = facts_of(snapshot)
    keys = [fact.key for fact in facts] if snapshot.rolling else []
    seen = list(dict.fromkeys(keys + last.seen_keys if last else keys))
    return Finding(
        watch_id=watch.id,
        pack=snapshot.pack,
        snapshot=snapshot,
        sheet=FactSheet(title=snapshot.document.title, facts=facts),
        baseline=Baseline(
            copy_id=copy_id_of(snapshot),
            validators=snapshot.validators,
            since=last.since if last else today,
            revision=last.revision + 1 if last else 0,
            seen_keys=seen[:_MOST_SEEN_KEYS],
        ),
    )


@dataclass(frozen=True)
class Comparing:
    order: Order
    memory: Memory
    today: date
    watch: Watch
    baseline: Baseline
    before: Snapshot
    after: Snapshot

    def finding(self) -> Finding:
        found = quiet_finding(self.watch, self.after, self.today, self.baseline)
        assert found.baseline
        seen = set(self.baseline.seen_keys)
        comparison = compare(self.before, self.after, ignore=self.watch.ignore, seen=seen)
        noise = [self._noise(s.reason, s.before, s.after) for s in comparison.suppressed]
        signals: list[Signal] = []
        histories: list[FactHistory] = []
        for change in comparison.changes:
            followed = self._histories(change)
            histories += followed
            place = place_of(self.watch.target, self.after.document.title, change.section)
            rule = scoring.classify(change, place, self.order.kind)
            if rule.type not in self.order.kind.types:
                reason = f"this kind does not follow {rule.type} changes"
                noise.append(self._noise(reason, change.before, change.after))
            else:
                signals.append(self._signal(change, rule, followed, found.baseline.copy_id))
        edits = [edit for change in comparison.changes for edit in change.edits]
        retired = [history.fact_id(self.watch, e.before) for e in edits if e.before and e.after]
        return found.model_copy(
            update={
                "signals": signals,
                "suppressed": noise,
                "histories": histories,
                "retired": retired,
            }
        )

    def _histories(self, change: Change) -> list[FactHistory]:
        known, since = self.memory.histories, self.baseline.since
        return [
            history.extend_history(known, self.watch, edit, since=since, today=self.today)
            for edit in change.edits
            if history.has_history(edit)
        ]

    def _signal(
        self, change: Change, rule: Rule, histories: list[FactHistory], copy_id: str
    ) -> Signal:
        watch, kind = self.watch, self.order.kind
        ours = kind.ours if self.order.mission.is_us(watch.subject) else None
        returned = bool(histories) and all(map(history.has_returned, histories))
        old = [edit.before for edit in change.edits if edit.before]
        new = [edit.after for edit in change.edits if edit.after]
        return Signal(
            id=content_id(
                "sig", watch.id, self.baseline.revision, change.key, change.before, change.after
            ),
            subject=watch.subject,
            type=rule.type,
            summary=change.summary,
            before=change.before,
            after=change.after,
            url=change.url or watch.target,
            seen=self.today,
            sequence=self.order.sequence,
            score=scoring.score(change, rule, kind, seen_before=returned),
            advice=scoring.advise(change, ours or kind.types[rule.type], watch.subject),
            movement=change.action,
            label=change.label,
            old_value=old[0].value if len(old) == 1 else "",
            new_value=new[0].value if len(new) == 1 else "",
            fact_id=histories[0].id if histories else "",
            source_id=watch.id,
            before_span=_span(change.before, old, self.before, self.baseline.copy_id),
            after_span=_span(change.after, new, self.after, copy_id),
        )

    def _noise(self, reason: str, before: str, after: str) -> Suppressed:
        subject, url = self.watch.subject, self.watch.target
        return Suppressed(subject=subject, url=url, reason=reason, before=before, after=after)


def _span(quote: str, facts: list[Fact], copy: Snapshot, copy_id: str) -> Span | None:
    """The gate of a signal: its quotation stands in the stored copy, letter for letter."""
    if not quote:
        return None
    text = copy.document.text
    # The same words may stand twice, so the search starts where the facts are.
    near = min((fact.start for fact in facts), default=0)
    start = text.find(quote, max(0, near - len(quote)))
    if start < 0 and (start := text.find(quote)) < 0:
        raise IntegrityError(
            f"Internal error: a quotation is not in the copy of {copy.source.name}"
        )
    return Span(copy_id=copy_id, start=start, end=start + len(quote))
