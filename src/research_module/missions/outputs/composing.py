"""Puts together the outputs that a kind's file describes."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby

from research_module.contracts.base import sha256_of
from research_module.contracts.mission import Output, Outputs, Section
from research_module.missions.kind import Builder, OutputPlan, fill
from research_module.missions.outputs import moves, tables
from research_module.missions.outputs.comparison import comparison
from research_module.missions.outputs.digest import changes, digest, without_repeats
from research_module.missions.outputs.fitting import fit, limited
from research_module.missions.outputs.material import Material, Scope
from research_module.missions.outputs.themes import themes
from research_module.missions.outputs.wording import INSUFFICIENT

_BUILDERS: dict[Builder, Callable[[Scope], Section]] = {
    "signals": moves.signals,
    "opportunities": moves.opportunities,
    "quotes": tables.quotes,
    "table": tables.table,
    "tally": tables.tally,
    "dates": tables.dates,
    "themes": themes,
    "comparison": comparison,
}


def compose(material: Material) -> Outputs:
    own = [output for plan in material.kind.outputs for output in outputs_of(material, plan)]
    return Outputs(
        mission=material.name,
        kind=material.mission.kind,
        written=material.today,
        outputs=[digest(material, own), *own, changes(material)],
    )


def outputs_of(material: Material, plan: OutputPlan) -> Iterator[Output]:
    if not plan.per_subject:
        yield _output(material, plan, plan.name, "")
        return
    taken: set[str] = set()
    for subject in material.mission.subjects:
        slug = "-".join(re.findall(r"[^\W_]+", subject.lower()))[:40]
        if not slug or slug in taken:
            slug += sha256_of(subject)[:6]
        taken.add(slug)
        if not material.mission.is_us(subject):
            yield _output(material, plan, f"{plan.name}-{slug}", subject)


def _output(material: Material, plan: OutputPlan, name: str, subject: str) -> Output:
    built = [_built(Scope(material, part, subject)) for part in plan.sections]
    sections = [_joined(list(parts)) for _, parts in groupby(built, lambda part: part.heading)]
    title = f"{fill(plan.title, subject=subject)} ({material.today})"
    output = Output(name=name, role=plan.name, title=title, subject=subject, sections=sections)
    return fit(output, plan.words)


def _built(scope: Scope) -> Section:
    section = limited(_BUILDERS[scope.plan.builder](scope), scope.plan.limit)
    return section if scope.plan.count_rest else section.model_copy(update={"more": 0})


def _joined(parts: list[Section]) -> Section:
    """The entries of all, and the first table that has rows."""
    table = next((part for part in parts if part.rows), None)
    entries = [entry for part in parts for entry in part.entries]
    excuse = next((part.note for part in parts if part.note), INSUFFICIENT)
    joined = Section(
        heading=parts[0].heading,
        entries=entries,
        columns=table.columns if table else [],
        rows=table.rows if table else [],
        more=sum(part.more for part in parts if part.entries or part is table),
        note="" if entries or table else excuse,
    )
    return without_repeats(joined)
