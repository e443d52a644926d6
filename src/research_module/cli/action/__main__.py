"""`python -m research_module.cli.action STEP`."""

import os
import signal
import sys
from collections.abc import Callable

from research_module.cli import terminal
from research_module.cli.action import runner
from research_module.cli.action.job import Job
from research_module.cli.action.state_branch import StateBranch
from research_module.contracts.errors import ResearchError
from research_module.render.markdown_text import escape


def _prepare(job: Job) -> int:
    job.command()  # a wrong input fails here, before anything is fetched
    job.workspace.mkdir(parents=True, exist_ok=True)
    runner.set_outputs({"workspace": job.workspace, "key": job.key})
    return 0


def _restore(job: Job) -> int:
    _state_branch(job).restore()
    return 0


def _run(job: Job) -> int:
    from research_module.cli.action.running import run_job

    return run_job(job)


def _save(job: Job) -> int:
    _state_branch(job).save()
    return 0


def _state_branch(job: Job) -> StateBranch:
    return StateBranch(job.workspace, job.input("mission"), job.input("state-branch"))


def main(step: Callable[[Job], int]) -> int:
    terminal.use_utf8()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return step(Job(os.environ))
    except ResearchError as error:
        runner.annotate("error", str(error))
        runner.add_summary(f"**Failed {error.category}**. {escape(str(error))}")
        return error.exit_code


if __name__ == "__main__":
    steps = {"prepare": _prepare, "restore": _restore, "run": _run, "save": _save}
    sys.exit(main(steps[sys.argv[1]]))
