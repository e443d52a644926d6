"""`research show`: each part of a run, as data and as text."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from pydantic import JsonValue

from research_module.api.stored import StoredRun
from research_module.contracts import layout
from research_module.contracts.errors import InputError
from research_module.contracts.evidence import TIER_MARKS
from research_module.contracts.sources import Source
from research_module.engine import envelopes
from research_module.engine.attempts import read_attempts
from research_module.engine.costs import cost_report
from research_module.engine.trace import Event, TraceReader
from research_module.text.counting import counted


@dataclass(frozen=True)
class Shown:
    data: JsonValue
    text: str
    markdown: bool = False


def show(root: Path, part: str) -> Shown:
    if part not in _PARTS:
        raise InputError(f"There is no part {part!r} to show", f"Choose from {', '.join(_PARTS)}.")
    return _PARTS[part](StoredRun(root))


def _report(run: StoredRun) -> Shown:
    data = run.report().model_dump(mode="json")
    return Shown(data, run.files.read_text(layout.REPORT_VIEW), markdown=True)


def _brief(run: StoredRun) -> Shown:
    data = run.read(layout.BRIEF, "brief").model_dump(mode="json")
    return Shown(data, _view(run.root / layout.BRIEF_VIEW), markdown=True)


def _plan(run: StoredRun) -> Shown:
    data = run.read(layout.PLAN, "plan").model_dump(mode="json")
    return Shown(data, _view(run.root / layout.PLAN_VIEW), markdown=True)


def _dossier(run: StoredRun) -> Shown:
    paths = sorted((run.root / "02-dossier").glob("*.md"))
    if not paths:
        raise run.lacks("dossier")
    texts = {path.relative_to(run.root).as_posix(): _view(path) for path in paths}
    files: list[JsonValue] = [{"path": path, "text": text} for path, text in texts.items()]
    listed = run.root / layout.CHECKLIST_VIEW
    checklist = _view(listed) if listed.exists() else None
    text = "\n\n".join(filter(None, [checklist, *texts.values()]))
    return Shown({"checklist": checklist, "dossiers": files}, text, markdown=True)


def _sources(run: StoredRun) -> Shown:
    cited = {source.id: source for source in run.report().sources} if run.has_report else {}
    found = run.read(layout.SOURCES, "sources").sources
    sources = [*cited.values(), *(source for source in found if source.id not in cited)]
    return Shown(
        {"sources": [source.model_dump(mode="json") for source in sources]},
        "\n".join(_source_entry(source, source.id in cited) for source in sources),
    )


def _source_entry(source: Source, cited: bool) -> str:
    facts = [
        source.access + (f" ({source.access_note})" if source.access_note else ""),
        "cited" if cited and source.access != "unread" else "",
        f"published {source.published}" if source.published else "",
        f"found by {', '.join(source.found_by)}" if source.found_by else "",
        f"stored in {source.text_path}" if source.text_path else "",
    ]
    return f"{source.title}\n    {source.name}\n    {'; '.join(filter(None, facts))}"


def _claims(run: StoredRun) -> Shown:
    report = run.report()
    evidence = {item.id: item for item in report.evidence}
    names = {source.id: source.name for source in report.sources}
    lines: list[str] = []
    for claim in report.claims:
        lines.append(f"{TIER_MARKS[claim.tier]} {claim.id}  {claim.text}")
        for item in map(evidence.__getitem__, claim.evidence_ids):
            quote = "" if item.quote == claim.text else f": “{item.quote}”"
            lines.append(f"     {names[item.source_id]}, characters {item.start}-{item.end}{quote}")
        if claim.premise_ids:
            lines.append(f"     rests on {', '.join(claim.premise_ids)}")
    lines += [f"✗ {item.verdict}: {item.text}\n     {item.reason}" for item in report.rejected]
    data = report.model_dump(mode="json", include={"claims", "evidence", "rejected"})
    return Shown(data, "\n".join(lines))


def _cost(run: StoredRun) -> Shown:
    costs = cost_report(read_attempts(run.root), run.state.budget_cap_usd)
    calls = counted(costs.total.calls, "call")
    lines = [f"${costs.total_cost_usd:.4f} of ${costs.budget_cap_usd:g}, {calls}"]
    if costs.assumed_usd:
        lines.append(f"${costs.assumed_usd:.4f} of it is ceilings of calls with no known outcome")
    groups = {"Phase": costs.by_phase, "Vendor": costs.by_vendor, "Model": costs.by_model}
    for heading, group in groups.items():
        if group:
            lines.append(f"\n{heading:<32}{'USD':>9}{'Calls':>7}{'Tokens in':>11}{'Out':>9}")
        lines += [
            f"{name:<32}{use.usd:>9.4f}{use.calls:>7}{use.input_tokens:>11,}{use.output_tokens:>9,}"
            for name, use in group.items()
        ]
    return Shown(costs.model_dump(mode="json"), "\n".join(lines))


def _trace(run: StoredRun) -> Shown:
    events = TraceReader(run.root).new_events()
    return Shown({"events": list(events)}, "\n".join(map(_trace_line, events)))


def _trace_line(event: Event) -> str:
    shown = ("time", "event", "phase")
    details = " ".join(f"{k}={v}" for k, v in event.items() if v and k not in shown)
    when = str(event.get("time", ""))[11:23]
    return f"{when} {event.get('phase', ''):<9} {event['event']:<14} {details}".rstrip()


def _view(path: Path) -> str:
    return envelopes.read_bytes(path).decode("utf-8", "replace")


_PARTS: dict[str, Callable[[StoredRun], Shown]] = {
    "report": _report,
    "brief": _brief,
    "aar": _plan,
    "dossier": _dossier,
    "sources": _sources,
    "claims": _claims,
    "cost": _cost,
    "trace": _trace,
}
