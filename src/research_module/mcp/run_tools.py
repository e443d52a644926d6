"""Tools for runs and audits. Their docstrings are what the calling model reads."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from research_module.api import workspace
from research_module.api.audits import audit_output, create_audit
from research_module.api.control import cancel_run
from research_module.api.detached import start_detached, supervise_detached
from research_module.api.limits import Limits
from research_module.api.pasted import keep_text
from research_module.api.proofs import EvidenceBoard, Passage
from research_module.api.showing import show
from research_module.api.status import run_status
from research_module.api.stored import StoredRun
from research_module.contracts.settings import Depth
from research_module.mcp.replies import Reply
from research_module.mcp.waiting import LONGEST_WAIT, USUAL_WAIT, Wait, wait_until_free

_STATUS_FIELDS = {
    *("run_id", "kind", "state", "status", "failure_category", "message", "warnings"),
    *("total_cost_usd", "budget_cap_usd", "duration_seconds", "evidence_tiers"),
}

RunId = Annotated[str, Field(description="A run's whole id, or 'latest'.")]
Budget = Annotated[float | None, Field(description="The most to spend, up to the server's cap.")]
Minutes = Annotated[float | None, Field(description="The most working time.")]


class RunTools:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits

    def start_research(
        self,
        topic: Annotated[str, Field(description="The question, with the decision it serves.")],
        sources: Annotated[
            list[str] | None,
            Field(description="Files, folders, pages or URL/*. With none, the web is searched."),
        ] = None,
        web: Annotated[bool, Field(description="Search the web as well as the sources.")] = False,
        depth: Depth | None = None,
        budget_cap_usd: Budget = None,
        time_cap_minutes: Minutes = None,
        from_run: Annotated[str | None, Field(description="An earlier run to build on.")] = None,
        run_id: Annotated[
            str | None, Field(description="An id of your own. Repeating the call then resumes.")
        ] = None,
    ) -> Reply:
        """Start researching a question, and return at once. Then call get_status."""
        options = {"topic": topic, "sources": sources, "web": web, "depth": depth}
        options |= {"from": from_run, "id": run_id}
        return self._start(options, budget_cap_usd, time_cap_minutes)

    def resume_run(
        self, run_id: RunId, budget_cap_usd: Budget = None, time_cap_minutes: Minutes = None
    ) -> Reply:
        """Go on with a stopped, interrupted, partial or failed run. Nothing is paid for twice."""
        return self._start(
            {"resume": self._limits.run(run_id).name}, budget_cap_usd, time_cap_minutes
        )

    def stop_run(self, run_id: RunId) -> Reply:
        """Stop a run. It can be resumed."""
        root = self._limits.run(run_id)
        cancel_run(root)
        return _status(root, LONGEST_WAIT)

    def get_status(self, run_id: RunId, wait_seconds: Wait = 0) -> Reply:
        """Where a run stands. Repeat while `state` is `running`, then call read_report."""
        return _status(self._limits.run(run_id), wait_seconds)

    def list_runs(self, limit: Annotated[int, Field(ge=1, le=200)] = 20) -> Reply:
        """The runs in the workspace, newest first."""
        runs = workspace.list_runs(self._limits.setup.config.workspace)
        shown = [run.model_dump(exclude={"run_path"}) for run in runs[:limit]]
        return {"runs": shown, "total": len(runs)}

    def read_report(self, run_id: RunId) -> Reply:
        """A finished run's report with the ids of its claims, or a finished audit's verdicts."""
        return _result(self._limits.run(run_id))

    def get_evidence(self, run_id: RunId, claim_id: str) -> Reply:
        """The passages that a claim rests on, with their surroundings, and what contradicts it."""
        board = EvidenceBoard(self._limits.run(run_id))
        (proof,) = board.proofs([claim_id])
        return {
            "claim": proof.claim,
            "premises": proof.premises,
            "evidence": [_passage(passage, board) for passage in proof.passages],
            "conflicts": [
                {"kind": conflict.kind, "reason": conflict.reason, "claim": other}
                for conflict, other in proof.conflicts
            ],
        }

    def audit_text(
        self,
        text: Annotated[str, Field(description="Markdown, with links to the sources it cites.")],
        files: Annotated[
            list[str] | None,
            Field(description="The local files it cites, by the same relative paths."),
        ] = None,
        budget_cap_usd: Budget = None,
        wait_seconds: Wait = USUAL_WAIT,
    ) -> Reply:
        """Check each statement of a text against the source it cites.

        If `state` is still `running`, call get_status and then read_report.
        """
        self._limits.check_caps(budget_cap_usd)
        report = keep_text(text, files or [], self._limits)
        root, setup, sitting = create_audit(report, {"budget": budget_cap_usd}, self._limits.setup)
        supervise_detached(root, setup, sitting)
        status = _status(root, wait_seconds)
        return _result(root) if status["state"] == "finished" else status

    def _start(self, options: Reply, budget: float | None, minutes: float | None) -> Reply:
        request = self._limits.request({**options, "budget": budget, "time": minutes})
        return _status(start_detached(request, self._limits.setup), 0)


def _status(root: Path, wait_seconds: float) -> Reply:
    wait_until_free(root, wait_seconds)
    found = run_status(root)
    status = found.model_dump(include=_STATUS_FIELDS)
    if found.state in ("queued", "running", "waiting"):
        status["status"] = None
    return status | {"phases": {phase.name: phase.status for phase in found.phases}}


def _result(root: Path) -> Reply:
    run = StoredRun(root)
    if run.state.kind == "audit":
        output = run_status(root)
        return {"state": output.state, **audit_output(output).model_dump(exclude={"exit_code"})}
    claims = [claim.model_dump(include={"id", "tier", "text"}) for claim in run.report().claims]
    return _status(root, 0) | {"report": show(root, "report").text, "claims": claims}


def _passage(passage: Passage, board: EvidenceBoard) -> Reply:
    source = board.text(passage.evidence.source_id).source
    return {
        **passage.evidence.model_dump(include={"quote", "source_id", "start", "end", "page"}),
        **source.model_dump(include={"name", "access", "published", "retraction"}),
        "title": passage.reference.name,
        "url": passage.reference.url or None,
        "context": "\n".join(piece.before + piece.marked + piece.after for piece in passage.pieces),
    }
