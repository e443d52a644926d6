"""Builds the server. It keeps no state: runs are detached, and outlive it."""

from importlib.metadata import version
from inspect import getdoc

from mcp.server import MCPServer
from mcp.types import ToolAnnotations

from research_module.api.limits import Limits
from research_module.mcp.replies import fencing
from research_module.mcp.run_tools import RunTools
from research_module.mcp.standing_tools import StandingTools
from research_module.prompting.fence import FENCE_RULE

_INSTRUCTIONS = (
    "Researches a question and checks every statement of the report against stored source text. "
    "Call start_research, then get_status with wait_seconds until the run ends, then read_report. "
    "Green claims have a primary source or two independent ones, yellow claims one secondary "
    f"source, and blue claims are inferences. Pass on the report's citations and gaps. {FENCE_RULE}"
)
_READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
_ACTS = ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=True)


def build_server(limits: Limits) -> MCPServer:
    server = MCPServer(
        "research", instructions=_INSTRUCTIONS, version=version("research"), log_level="WARNING"
    )
    runs, standing = RunTools(limits), StandingTools(limits)
    for tool, annotations in (
        (runs.start_research, _ACTS),
        (runs.get_status, _READS),
        (runs.read_report, _READS),
        (runs.get_evidence, _READS),
        (runs.list_runs, _READS),
        (runs.resume_run, _ACTS),
        (runs.stop_run, _ACTS),
        (runs.audit_text, _ACTS),
        (standing.search_vault, _READS),
        (standing.list_missions, _READS),
        (standing.run_mission, _ACTS),
        (standing.read_digest, _READS),
    ):
        server.add_tool(fencing(tool), description=getdoc(tool), annotations=annotations)
    return server
