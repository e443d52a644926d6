"""Runs the job's command, and tells the runner how it went."""

import io
import os
from contextlib import redirect_stdout

from research_module.cli.action import runner
from research_module.cli.action.job import Job
from research_module.cli.action.result import Result
from research_module.cli.main import run_command
from research_module.contracts.errors import EXIT_PARTIAL


def run_job(job: Job) -> int:
    os.environ["RESEARCH_WORKSPACE"] = str(job.workspace)
    with runner.commands_ignored():
        _captured(["prune", "--resumable", "--yes"])  # or the cached workspace would only grow
        code, printed = _captured(job.command())
    result = Result.model_validate_json(printed)
    summary = result.summary()
    result_path, summary_path = job.folder / "result.json", job.folder / "summary.md"
    result_path.write_text(printed, encoding="utf-8")
    summary_path.write_text(summary, encoding="utf-8")
    runner.add_summary(summary)
    audit_table = summary_path if result.statements else None
    runner.set_outputs(
        {
            "status": result.status,
            "exit-code": code,
            "failure-category": result.failure_category,
            "run-id": result.run_id,
            "cost-usd": result.total_cost_usd,
            "signals": len(result.signals),
            "report-path": result.plan_path or result.digest_path or audit_table,
            "result-path": result_path,
        }
    )
    if code:
        runner.annotate("warning" if code == EXIT_PARTIAL else "error", result.message)
    return 0 if code == EXIT_PARTIAL else code


def _captured(arguments: list[str]) -> tuple[int, str]:
    with redirect_stdout(io.StringIO()) as printed:
        return run_command(arguments), printed.getvalue()
