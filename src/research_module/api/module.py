"""The Python API."""

import asyncio
from typing import Any

from research_module.api.configuration import load_setup
from research_module.api.doctor import Health, check_health
from research_module.api.inputs import ResearchModuleInput, parse_input
from research_module.api.outputs import ResearchModuleOutput, refusal
from research_module.api.runs import run_research
from research_module.api.supervisor import Attendance
from research_module.api.verification import verify_run
from research_module.contracts.config import ResearchModuleConfig
from research_module.contracts.errors import IntegrityError, ResearchError


class ResearchModule:
    """Fields set on `config` win over variables, `.env.local` and `research.toml`."""

    def __init__(self, config: ResearchModuleConfig | None = None) -> None:
        self.config = config or ResearchModuleConfig()

    async def execute(self, input: ResearchModuleInput) -> ResearchModuleOutput:
        """Run or resume, asking nothing. Cancelling the task interrupts the run, resumably."""
        attendance = Attendance()
        running = asyncio.ensure_future(asyncio.to_thread(_run, input, self.config, attendance))
        try:
            return await asyncio.shield(running)
        except asyncio.CancelledError:
            attendance.interrupt.set()
            await running
            raise

    def validate(self, output: ResearchModuleOutput) -> bool:
        """Whether the output has a report whose hashes and chain of proof hold."""
        if output.status == "failed" or not (output.run_path and output.plan_path):
            return False
        try:
            return output.plan_path.is_file() and verify_run(output.run_path).ok
        except ResearchError:
            return False

    def health_check(self) -> Health:
        """What `research doctor` reports. It spends nothing."""
        return check_health(self.config)


def research(
    topic: str = "", *, config: ResearchModuleConfig | None = None, **options: Any
) -> ResearchModuleOutput:
    """Research `topic` and block until done. The options are the flags of `research run`."""
    try:
        request = parse_input({"topic": topic, **options})
    except ResearchError as error:
        return refusal(error)
    return _run(request, config, Attendance())


def _run(
    request: ResearchModuleInput, config: ResearchModuleConfig | None, attendance: Attendance
) -> ResearchModuleOutput:
    try:
        return run_research(request, load_setup(config), attendance)
    except ResearchError as error:
        return refusal(error)
    except Exception as error:  # a bug is F5, which also comes back in the output
        return refusal(IntegrityError(f"Internal error: {type(error).__name__}: {error}"))
