"""`cost_report.json`: the journal's spend, added up."""

from research_module.contracts.base import Artifact, Record, Slot


class Usage(Record):
    usd: float
    calls: int  # attempts sent
    input_tokens: int
    cached_tokens: int
    output_tokens: int
    searches: int


class CostReport(Artifact):
    artifact_kind = "cost_report"

    budget_cap_usd: float
    total_cost_usd: float
    # The part of the total that stands at its ceiling, because no outcome was seen.
    assumed_usd: float
    total: Usage
    by_phase: dict[str, Usage]
    by_vendor: dict[str, Usage]
    by_model: dict[str, Usage]


COST_REPORT = Slot("cost_report.json", CostReport)
