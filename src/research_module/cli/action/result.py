"""What the command printed, as the job's summary and outputs."""

from pathlib import Path

from pydantic import BaseModel, JsonValue

from research_module.contracts.audit import AuditedStatement
from research_module.render.markdown_text import escape, escape_cell


class Result(BaseModel):
    """The keys of `run`, `mission run` and `audit` that the action uses."""

    status: str
    failure_category: str | None = None
    message: str = ""
    run_id: str | None = None
    total_cost_usd: float = 0.0
    warnings: list[str] = []
    plan_path: Path | None = None
    digest_path: Path | None = None
    signals: list[JsonValue] = []
    statements: list[AuditedStatement] = []

    def summary(self) -> str:
        outcome = " ".join(filter(None, [self.status.title(), self.failure_category]))
        head = f"**{outcome}** (${self.total_cost_usd:.2f}). {escape(self.message)}"
        warnings = "\n".join(f"- Warning: {escape(warning)}" for warning in self.warnings)
        return "\n\n".join(filter(None, [head, warnings, self._body()]))

    def _body(self) -> str:
        if path := self.plan_path or self.digest_path:
            return path.read_text(encoding="utf-8")
        if not self.statements:
            return ""
        rows = [
            f"| {s.line} | {s.verdict} | {escape_cell(s.text)} | {escape_cell(s.reason)} |"
            for s in self.statements
        ]
        return "\n".join(["| Line | Verdict | Statement | Reason |", "|---|---|---|---|", *rows])
