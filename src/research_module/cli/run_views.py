"""The text of `runs` and `status`."""

from collections.abc import Sequence

from research_module.api.status import RunStatus
from research_module.api.workspace import RunSummary

_MARKS = {"pending": "○", "running": "●", "done": "✓", "degraded": "!"}
_TOPIC_WIDTH = 60


def runs_table(runs: Sequence[RunSummary]) -> str:
    if not runs:
        return 'No runs yet. Start one: research run "QUESTION" --source FOLDER'
    width = max(len(run.run_id) for run in runs)
    lines = [f"{'RUN':<{width}}  {'STARTED':<16}  {'OUTCOME':<11}  {'USD':>6}  TOPIC"]
    for run in runs:
        topic = " ".join(run.topic.split()) or run.message
        lines.append(
            f"{run.run_id:<{width}}  {run.created.astimezone():%Y-%m-%d %H:%M}  "
            f"{_outcome(run.state, run.status, run.failure_category):<11}  "
            f"{run.total_cost_usd:>6.2f}  "
            f"{topic if len(topic) <= _TOPIC_WIDTH else topic[: _TOPIC_WIDTH - 1] + '…'}"
        )
    return "\n".join(lines)


def status_text(run: RunStatus) -> str:
    lines = [
        f"{run.run_id}: {_outcome(run.state, run.status, run.failure_category)}",
        run.topic,
        f"${run.total_cost_usd:.2f} of ${run.budget_cap_usd:g}; "
        f"{run.duration_seconds:.0f} s of {run.time_cap_minutes:g} min",
        "",
    ]
    for phase in run.phases:
        lines.append(f"{_MARKS[phase.status]} {phase.name}")
        for step in phase.steps:
            counts = ", ".join(f"{n} {name.replace('_', ' ')}" for name, n in step.counts.items())
            line = ": ".join(filter(None, [step.title, step.summary or counts]))
            lines.append(f"    {_MARKS[step.status]} {' '.join(line.split())}")
    lines += ["", *(f"Warning: {warning}" for warning in run.warnings)]
    if run.question:
        lines.append(f"Waiting for an answer to: {run.question.text}")
    elif run.status != "success":
        lines.append(run.message)
    if run.plan_path:
        lines.append(f"Report: {run.plan_path}")
    return "\n".join(lines)


def _outcome(state: str, status: str | None, category: str | None) -> str:
    return " ".join(filter(None, [status, category])) if state == "finished" else state
