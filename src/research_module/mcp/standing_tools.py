"""Tools for what outlasts a run: the vault and missions. The calling model reads the docstrings."""

from dataclasses import asdict
from typing import Annotated

from pydantic import Field

from research_module.api import mission_views, vault
from research_module.api.limits import Limits
from research_module.api.missions import run_mission_with
from research_module.api.supervisor import Attendance
from research_module.contracts.state import Failure
from research_module.engine.failures import error_of
from research_module.mcp.replies import Reply


class StandingTools:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._setup = limits.setup

    def search_vault(self, query: str, limit: Annotated[int, Field(ge=1, le=50)] = 10) -> Reply:
        """Search what earlier runs read and verified. It costs nothing, so look here first."""
        return asdict(vault.search_vault(self._setup, query, limit=limit))

    def list_missions(self) -> Reply:
        """The missions that the user has set up, and the health of their sources."""
        return {"missions": mission_views.list_missions(self._setup)}

    def run_mission(self, name: str) -> Reply:
        """Read a mission's sources and return what changed. The first run only stores a baseline.

        If this call times out, the mission goes on: call read_digest later.
        """
        self._limits.check_mission(name)
        output = run_mission_with(name, self._setup, Attendance())
        if output.status == "failed" and output.failure_category:
            raise error_of(Failure(category=output.failure_category, cause=output.message))
        return output.model_dump(exclude={"exit_code", "run_path", "digest_path", "output_paths"})

    def read_digest(self, name: str) -> Reply:
        """The digest of a mission's last run."""
        return {"digest": mission_views.show_output(name, self._setup)}
