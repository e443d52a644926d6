"""What `submit` says of each run, and of all of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from research_module.api.outputs import ResearchModuleOutput
from research_module.contracts.errors import EXIT_PARTIAL
from research_module.contracts.state import RunState

SUBMITTED = "submitted"


@dataclass(frozen=True, kw_only=True)
class Receipt:
    run_id: str
    topic: str
    status: str = SUBMITTED  # or how it ended
    failure_category: str | None = None
    exit_code: int = 0
    message: str = ""
    budget_cap_usd: float | None = None
    total_cost_usd: float | None = None
    plan_path: Path | None = None


def receipt_of(state: RunState, output: ResearchModuleOutput | None = None) -> Receipt:
    if output is None:
        return Receipt(run_id=state.run_id, topic=state.topic, budget_cap_usd=state.budget_cap_usd)
    return Receipt(
        run_id=state.run_id,
        topic=state.topic,
        status=output.status,
        failure_category=output.failure_category,
        exit_code=output.exit_code,
        message=output.message,
        budget_cap_usd=state.budget_cap_usd,
        total_cost_usd=output.total_cost_usd,
        plan_path=output.plan_path,
    )


def verdict_on(receipts: Sequence[Receipt]) -> tuple[str, int]:
    """The batch's status and exit status. One failed run fails it."""
    statuses = {receipt.status for receipt in receipts}
    status = next(s for s in ("failed", SUBMITTED, "partial", "success") if s in statuses)
    codes = {receipt.exit_code for receipt in receipts} - {0}
    if len(codes) > 1:
        codes.discard(EXIT_PARTIAL)
    return status, 1 if len(codes) > 1 else max(codes, default=0)
