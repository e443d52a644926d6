"""A kind of mission, read from a data file: its sources, signal types, scoring and outputs."""

from collections.abc import Callable, Iterator
from pathlib import Path
from string import Template
from typing import Annotated, Literal

from pydantic import Field

from research_module.contracts.errors import InputError
from research_module.missions.matching import Match
from research_module.missions.packs.watch import Pack, Watch
from research_module.missions.toml_files import Place, Table, TomlFile

type Builder = Literal[
    "signals", "quotes", "table", "tally", "themes", "dates", "comparison", "opportunities"
]
type Turn = Literal["up", "down", "added", "removed"]

Share = Annotated[float, Field(gt=0, le=1)]

_BUILT_IN = Path(__file__).with_name("kinds")
_COMMON = Path(__file__).with_name("signal_types.toml")
_RESERVED_OUTPUTS = ("digest", "changes", "all")


class _SourceIdea(Table):
    why: str
    pack: Pack = "auto"
    target: str = Field(min_length=1)

    @property
    def needs_only_a_subject(self) -> bool:
        return "$subject" in self.target

    def watch_for(self, subject: str) -> Watch:
        return Watch(subject=subject, pack=self.pack, target=fill(self.target, subject=subject))


class Rule(Match):
    type: str
    confidence: Share = 0.8


class Wording(Table):
    """Inferences, in which `$subject` is filled in."""

    impact: str = ""
    action: str = ""
    say: str = ""
    opportunity: str = ""
    unless: str = ""


class SignalType(Wording):
    weight: Share = 0.5
    owner: str = "product"
    when: dict[Turn, Wording] = {}


class SectionPlan(Match):
    builder: Builder
    heading: str  # neighbours with the same heading become one section
    whose: Literal["all", "them", "us"] = "all"
    limit: int = Field(default=10, ge=1)
    count_rest: bool = True  # say how many were over the limit
    types: list[str] = []
    days: int = Field(default=90, ge=1, le=36500)
    show: Literal["advice", "say", "facts"] = "advice"
    # A heading, and the field that fills the column. `team|department` takes the first there is.
    columns: dict[str, str] = {}
    themes: dict[str, list[str]] = {}
    side: Literal["both", "ours", "theirs"] = "both"
    impact: str = ""
    action: str = ""
    say: str = ""


class OutputPlan(Table):
    name: str = Field(pattern=r"^[a-z0-9][a-z0-9-]{0,39}$")
    title: str
    per_subject: bool = False
    words: int | None = Field(default=None, ge=100)
    sections: list[SectionPlan] = Field(min_length=1)


class _Common(Table):
    rules: list[Rule]
    types: dict[str, SignalType]
    ours: SignalType


class Kind(Table):
    description: str
    reader: str = "an analyst"
    pages: list[Literal["pricing", "changelog", "blog", "jobs", "status"]] = []
    sources: list[_SourceIdea] = []
    rules: list[Rule] = []
    types: dict[str, SignalType] = Field(min_length=1)
    fallback: str = ""  # the type of a change that fits no other; by default the first
    ignores: list[str] = []  # types that are noise to this kind
    ours: SignalType | None = None  # the advice when the change is our own
    outputs: list[OutputPlan] = []


def fill(template: str, **values: str | int) -> str:
    return Template(template).safe_substitute(values)


def kind_files(missions: Path) -> dict[str, Path]:
    """A file of the user's replaces a built-in one of the same name."""
    paths = [*_BUILT_IN.glob("*.toml"), *(missions / "kinds").glob("*.toml")]
    return dict(sorted({path.stem: path for path in paths}.items()))


def find_kind(
    missions: Path, name: str, unknown: Callable[[str, str], InputError] = InputError
) -> Kind:
    files = kind_files(missions)
    if name not in files:
        raise unknown(f"There is no kind {name!r}", f"The kinds are: {', '.join(files)}.")
    return load_kind(files[name])


def load_kind(path: Path) -> Kind:
    """With the common rules after its own, and the common wording wherever it gives none."""
    file, common = TomlFile(path), TomlFile(_COMMON).read(_Common)
    kind = file.read(Kind)
    for place, problem in _faults(kind, common):
        raise file.wrong(place, problem)
    types = {
        name: common.types.get(name, common.types["other"]).model_copy(
            update={field: getattr(own, field) for field in own.model_fields_set}
        )
        for name, own in kind.types.items()
    }
    merged = {
        "rules": [*kind.rules, *common.rules],
        "types": types,
        "fallback": kind.fallback or next(iter(types)),
        "ours": kind.ours or common.ours,
    }
    return kind.model_copy(update=merged)


def _faults(kind: Kind, common: _Common) -> Iterator[tuple[Place, str]]:
    named: list[tuple[Place, str]] = [(("fallback",), kind.fallback)] if kind.fallback else []
    named += [(("rules", n, "type"), rule.type) for n, rule in enumerate(kind.rules)]
    taken = set[str](_RESERVED_OUTPUTS)
    for n, output in enumerate(kind.outputs):
        if output.name in taken:
            yield ("outputs", n, "name"), "this name is taken"
        taken.add(output.name)
        for m, section in enumerate(output.sections):
            named += [(("outputs", n, "sections", m, "types"), name) for name in section.types]
            if section.builder in ("table", "tally") and not section.columns:
                yield ("outputs", n, "sections", m, "columns"), "this builder needs columns"
    for place, name in named:
        if name not in kind.types:
            yield place, f"{name!r} has no [types.{name}] table"
    for name in kind.ignores:
        if name not in common.types:
            yield ("ignores",), f"{name!r} is not one of {', '.join(common.types)}"
