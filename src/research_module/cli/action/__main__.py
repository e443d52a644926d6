"""`python -m research_module.cli.action STEP`."""

import io
import os
import signal
import sys
from collections.abc import Callable
from contextlib import redirect_stdout

from research_module.cli import terminal
from research_module.cli.action import runner
from research_module.cli.action.job import Job
from research_module.cli.action.result import Result
from research_module.cli.action.state_branch import StateBranch
from research_module.cli.main import run_command
from research_module.contracts.errors import EXIT_PARTIAL, ResearchError


def _prepare(job: Job) -> int:
    job.command()  # a wrong input fails here, before anything is fetched
    job.workspace.mkdir(parents=True, exist_ok=True)
    runner.set_outputs({"workspace": job.workspace, "key": job.key})
    return 0


def _restore(job: Job) -> int:
    _state_branch(job).restore()
    return 0


def _run(job: Job) -> int:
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


def _save(job: Job) -> int:
    _state_branch(job).save()
    return 0


def _state_branch(job: Job) -> StateBranch:
    return StateBranch(job.workspace, job.input("mission"), job.input("state-branch"))


def _captured(arguments: list[str]) -> tuple[int, str]:
    with redirect_stdout(io.StringIO()) as printed:
        return run_command(arguments), printed.getvalue()


def main(step: Callable[[Job], int]) -> int:
    terminal.use_utf8()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return step(Job(os.environ))
    except ResearchError as error:
        runner.annotate("error", str(error))
        failed = Result(status="failed", failure_category=error.category, message=str(error))
        runner.add_summary(failed.summary())
        return error.exit_code


if __name__ == "__main__":
    steps = {"prepare": _prepare, "restore": _restore, "run": _run, "save": _save}
    sys.exit(main(steps[sys.argv[1]]))
