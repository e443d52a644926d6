"""Adds up the journal."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from research_module.contracts.costs import CostReport, Usage
from research_module.engine.attempts import Attempt


def cost_report(attempts: Sequence[Attempt], cap_usd: float) -> CostReport:
    def grouped(name_of: Callable[[Attempt], str]) -> dict[str, Usage]:
        groups: defaultdict[str, list[Attempt]] = defaultdict(list)
        for attempt in attempts:
            groups[name_of(attempt)].append(attempt)
        return {name: _usage(group) for name, group in sorted(groups.items()) if name}

    total = _usage(attempts)
    unseen = [attempt for attempt in attempts if attempt.charge is None or attempt.assumed]
    return CostReport(
        budget_cap_usd=cap_usd,
        total_cost_usd=total.usd,
        assumed_usd=_usage(unseen).usd,
        total=total,
        by_phase=grouped(lambda attempt: attempt.phase),
        by_vendor=grouped(lambda attempt: "pages" if attempt.kind == "fetch" else attempt.vendor),
        by_model=grouped(lambda attempt: attempt.model),
    )


def _usage(attempts: Sequence[Attempt]) -> Usage:
    charges = [attempt.charge for attempt in attempts if attempt.charge]
    return Usage(
        usd=round(sum((attempt.usd for attempt in attempts), 0.0), 6),
        calls=len(attempts),
        input_tokens=sum(charge.input_tokens for charge in charges),
        cached_tokens=sum(charge.cached_tokens for charge in charges),
        output_tokens=sum(charge.output_tokens for charge in charges),
        searches=sum(charge.searches for charge in charges),
    )
