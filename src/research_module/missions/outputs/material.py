"""Everything that an output may be built from."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from functools import cached_property
from itertools import groupby

from research_module.contracts.errors import IntegrityError
from research_module.contracts.mission import FactHistory, Review, Signal
from research_module.missions.definition import Mission
from research_module.missions.facts.fact import Fact
from research_module.missions.history import fact_id, first_history
from research_module.missions.home import Home
from research_module.missions.kind import Kind, SectionPlan
from research_module.missions.matching import Match, place_of
from research_module.missions.memory import Memory, strongest_first
from research_module.missions.packs.watch import Watch
from research_module.text.terms import terms


@dataclass(frozen=True)
class Known:
    """A fact of a source's present baseline."""

    watch: Watch
    place: str
    since: date
    fact: Fact

    @property
    def subject(self) -> str:
        return self.watch.subject

    @property
    def url(self) -> str:
        return self.fact.url or self.watch.target


@dataclass(frozen=True)
class Material:
    name: str
    mission: Mission
    kind: Kind
    memory: Memory
    home: Home
    _matched: dict[tuple[str, str], list[Known]] = field(
        default_factory=dict[tuple[str, str], list[Known]]
    )
    _vocabularies: dict[str, set[str]] = field(default_factory=dict[str, set[str]])

    @property
    def today(self) -> date:
        return self.memory.last_run.date() if self.memory.last_run else date.min

    @cached_property
    def reviews(self) -> Mapping[str, Review]:
        return self.home.reviews()

    @cached_property
    def signals(self) -> list[Signal]:
        """With their reviews: the latest run first, and in a run the strongest."""
        ordered = sorted(strongest_first(self.memory.signals), key=lambda s: -s.sequence)
        return [s.model_copy(update={"review": self.reviews.get(s.id, "new")}) for s in ordered]

    @cached_property
    def known(self) -> Mapping[str, list[Known]]:
        """By subject."""
        known: dict[str, list[Known]] = {subject: [] for subject in self.mission.subjects}
        for watch in self.mission.watch:
            known[watch.subject] += self._known_of(watch)
        return known

    def matching(self, subject: str, match: Match) -> list[Known]:
        """Remembered, because every battlecard asks for the same facts several times."""
        key = (subject, match.model_dump_json(include=set(Match.model_fields)))
        if key not in self._matched:
            known = self.known[subject]
            self._matched[key] = [
                k for k in known if match.fits(k.fact.nature, k.fact.quote, k.place)
            ]
        return self._matched[key]

    def vocabulary(self, subject: str) -> set[str]:
        if subject not in self._vocabularies:
            self._vocabularies[subject] = set(
                terms(" ".join(k.fact.quote for k in self.known[subject]))
            )
        return self._vocabularies[subject]

    def history(self, known: Known) -> FactHistory:
        stored = self.memory.histories.get(fact_id(known.watch, known.fact))
        return stored or first_history(known.watch, known.fact, known.since)

    def _known_of(self, watch: Watch) -> Iterator[Known]:
        baseline = self.memory.baseline_of(watch.id)
        try:
            sheet = self.home.sheet(baseline.copy_id) if baseline else None
        except IntegrityError:  # the next run reports the loss
            return
        if baseline and sheet:
            for section, facts in groupby(sheet.facts, lambda fact: fact.section):
                place = place_of(watch.target, sheet.title, section)
                yield from (Known(watch, place, baseline.since, fact) for fact in facts)


@dataclass(frozen=True)
class Scope:
    """One section's view of the material."""

    material: Material
    plan: SectionPlan
    subject: str = ""  # in an output for one subject

    @cached_property
    def subjects(self) -> list[str]:
        mission, whose = self.material.mission, self.plan.whose
        if self.subject and whose != "us":
            return [self.subject]
        return [
            s for s in mission.subjects if whose == "all" or mission.is_us(s) == (whose == "us")
        ]

    def ours(self) -> "Scope":
        return replace(self, plan=self.plan.model_copy(update={"whose": "us"}))

    def facts(self) -> list[Known]:
        return [k for subject in self.subjects for k in self.material.matching(subject, self.plan)]

    def signals(self) -> list[Signal]:
        """Recent, and not dismissed. One that was kept never grows old."""
        period = timedelta(days=self.plan.days)
        return [
            signal
            for signal in self.material.signals
            if signal.subject in self.subjects and signal.review != "dismissed"
            if signal.review == "kept" or self.material.today - signal.seen <= period
            if not self.plan.types or signal.type in self.plan.types
        ]
