"""Builders that list, count and date the facts as they stand."""

from collections import Counter
from datetime import date

from research_module.contracts.mission import Entry, Section
from research_module.missions.history import FIGURES, fact_id
from research_module.missions.kind import fill
from research_module.missions.outputs.fields import field_of, is_prose
from research_module.missions.outputs.material import Known, Scope
from research_module.missions.outputs.wording import word_count
from research_module.text.counting import counted

_NOT_STATED = "Not stated"
_FEWEST_QUOTED_WORDS = 4


def table(scope: Scope) -> Section:
    material, columns = scope.material, scope.plan.columns
    facts = _fairly(scope)
    shown = facts[: scope.plan.limit]
    rows = list(
        dict.fromkeys(tuple(field_of(material, k, f) for f in columns.values()) for k in shown)
    )
    used = [n for n in range(len(columns)) if any(row[n] for row in rows)]
    headings = list(columns)
    return Section(
        heading=scope.plan.heading,
        columns=[headings[n] for n in used],
        rows=[[row[n] for n in used] for row in rows],
        more=len(facts) - len(shown),
    )


def quotes(scope: Scope) -> Section:
    plan = scope.plan
    facts = [k for k in _fairly(scope) if word_count(k.fact.quote) >= _FEWEST_QUOTED_WORDS]
    entries = [
        Entry(
            lead="" if scope.subject else known.subject,
            after=known.fact.quote,
            url=known.url,
            detail=str(known.fact.when or ""),
            impact=fill(plan.impact, subject=known.subject),
            action=fill(plan.action, subject=known.subject),
            say=fill(plan.say, subject=known.subject),
        )
        for known in {known.fact.quote: known for known in facts}.values()
    ]
    return Section(heading=plan.heading, entries=entries)


def tally(scope: Scope) -> Section:
    material, columns = scope.material, scope.plan.columns
    added = [s.after for s in material.memory.latest_signals if s.movement == "added"]
    totals, fresh = Counter[tuple[str, ...]](), Counter[tuple[str, ...]]()
    for known in scope.facts():
        group = tuple(field_of(material, known, f) or _NOT_STATED for f in columns.values())
        totals[group] += 1
        fresh[group] += any(known.fact.quote in quote for quote in added)
    stated = any(_NOT_STATED not in group for group in totals)
    rows = [[*group, str(n), str(fresh[group] or "")] for group, n in totals.most_common()]
    return Section(
        heading=scope.plan.heading, columns=[*columns, "Count", "New"], rows=rows if stated else []
    )


def dates(scope: Scope) -> Section:
    """What is to come, soonest first, and then what has just passed."""
    today = scope.material.today
    found: dict[tuple[date, str, str], Known] = {}
    for known in scope.facts():
        what = known.fact.label if known.fact.fields else known.fact.quote
        for meaning, names in scope.plan.columns.items():
            day = _day(field_of(scope.material, known, names))
            if day and (today - day).days <= scope.plan.days:
                found.setdefault((day, meaning, what), known)
    rows = [
        [str(day), _distance((day - today).days), meaning, known.subject, what, known.url]
        for (day, meaning, what), known in sorted(
            found.items(), key=lambda item: (item[0][0] < today, abs(item[0][0] - today))
        )
    ]
    columns = ["Date", "Due", "Event", "Subject", "What", "Source"]
    return Section(heading=scope.plan.heading, columns=columns, rows=rows)


def _fairly(scope: Scope) -> list[Known]:
    """When there are too many: what has changed first, prose last, and each subject in turn."""
    facts, histories = scope.facts(), scope.material.memory.histories
    turns = Counter[str]()
    ranks: list[tuple[bool, bool, int, int]] = []
    for position, known in enumerate(facts):
        turns[known.subject] += 1
        history = histories.get(fact_id(known.watch, known.fact)) if histories else None
        steady = not history or len(history.readings) == 1 or known.fact.nature not in FIGURES
        buried = known.fact.nature in FIGURES and is_prose(known.fact)
        ranks.append((steady, buried, turns[known.subject], position))
    order = [position for *_, position in sorted(ranks)]
    limit = scope.plan.limit
    shown = sorted(order[:limit], key=lambda position: (ranks[position][1], position))
    return [facts[position] for position in [*shown, *order[limit:]]]


def _day(text: str) -> date | None:
    try:
        return date.fromisoformat(text[:10])
    except ValueError:
        return None


def _distance(days: int) -> str:
    if days == 0:
        return "today"
    return f"in {counted(days, 'day')}" if days > 0 else f"{counted(-days, 'day')} ago"
