"""Tools for what outlasts a run: the vault and missions. The calling model reads the docstrings."""

from dataclasses import asdict
from typing import Annotated

from pydantic import Field

from research_module.api import mission_views, vault
from research_module.api.detached import start_mission_detached
from research_module.api.limits import Limits
from research_module.contracts.errors import InputError
from research_module.engine.failures import error_of
from research_module.mcp.replies import Reply
from research_module.mcp.waiting import USUAL_WAIT, Wait, wait_until_free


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

    def run_mission(self, name: str, wait_seconds: Wait = USUAL_WAIT) -> Reply:
        """Read a mission's sources and return what changed. The first run only stores a baseline.

        If `state` is still `running`, call read_digest until it is not.
        """
        self._limits.check_mission(name)
        start_mission_detached(name, self._setup)
        return self.read_digest(name, wait_seconds)

    def read_digest(self, name: str, wait_seconds: Wait = 0) -> Reply:
        """The signals and digest of a mission's last run. An `unread` source may have changed."""
        home = mission_views.home_of(name, self._setup)
        wait_until_free(home.root, wait_seconds)
        mission = mission_views.mission_status(name, self._setup)
        if mission.state == "invalid":
            raise InputError(mission.problem)
        reply: Reply = {"mission": name, "state": mission.state}
        if mission.state in ("running", "interrupted"):
            return reply  # the stored digest is an earlier run's
        if run := mission_views.newest_run(name, self._setup):
            if run.status == "failed" and run.failure:
                raise error_of(run.failure)
            reply |= run.model_dump(include={"run_id", "status", "total_cost_usd"})
        memory = home.memory()
        return reply | {
            "digest": mission_views.show_output(name, self._setup),
            "last_run": mission.last_run,
            "baseline": memory.is_baseline,
            "signals": memory.latest_signals,
            "unread": [source for source in mission.sources if source.failures],
            "pending_deliveries": mission.pending_deliveries,
        }
