"""A mission run that a worker may be asked for more than once."""

from collections.abc import Mapping

from research_module.api.configuration import Setup
from research_module.api.inputs import parse_options
from research_module.api.mission_views import mission_status
from research_module.api.missions import OPTIONS, MissionOutput
from research_module.contracts.errors import EXIT_PARTIAL, InputError, ResearchError
from research_module.contracts.settings import RunSettings
from research_module.wiring.selection import select_models


def check_mission(name: str, flags: Mapping[str, object], setup: Setup) -> int:
    """Raises InputError for a wrong mission or flag. Returns how often the mission has run."""
    request = parse_options(flags, (*OPTIONS, "run_id"), "submit")
    status = mission_status(name, setup)
    if status.state == "invalid":
        raise InputError(status.problem)
    if request.model:
        if request.model.split(":", 1)[-1].strip().startswith(("/", "~", ".")):
            raise InputError(
                "That --model is a path, and no path is sent to the Temporal server",
                "Set `model` in the mission's file.",
            )
        settings = RunSettings(topic=name, requested_model=request.model)
        select_models(settings, setup.config, setup.env)
    return status.runs


def finished_since(name: str, runs_before: int, setup: Setup) -> MissionOutput | None:
    """Running it again would replace a digest that nobody has read with an empty one."""
    try:
        status = mission_status(name, setup)
    except ResearchError:  # running it will say what is wrong
        return None
    if status.state != "idle" or status.runs <= runs_before:
        return None
    output = MissionOutput(mission=name, status="success", message="Finished already.")
    if status.pending_deliveries or any(source.failures for source in status.sources):
        output.status, output.failure_category, output.exit_code = "partial", "F2", EXIT_PARTIAL
    return output
