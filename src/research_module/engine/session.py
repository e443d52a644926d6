"""The engine's parts, assembled for one phase of one run."""

from collections.abc import Mapping
from dataclasses import dataclass

from research_module.contracts.state import STATE
from research_module.engine import envelopes
from research_module.engine.attempts import AttemptLog
from research_module.engine.budget import Budget
from research_module.engine.clock import Clock
from research_module.engine.files import HashedFiles
from research_module.engine.journal import CallPolicy, Journal
from research_module.engine.ownership import Owner
from research_module.engine.redaction import Redactor
from research_module.engine.store import Store
from research_module.engine.trace import Trace


@dataclass(frozen=True, kw_only=True)
class PhaseOptions:
    name: str
    env: Mapping[str, str]  # only to learn which strings are secret
    interactive: bool = False
    max_retries: int = 3
    concurrency: int = 4


class Session:
    def __init__(self, owner: Owner, options: PhaseOptions) -> None:
        self.options = options
        self.store = Store(owner)
        self.state = envelopes.load(owner.root, STATE)
        self.phase = self.state.phase(options.name)
        self.redactor = Redactor(options.env)
        self.trace = Trace(owner, self.redactor, phase=options.name)
        self.log = AttemptLog(self.store)

        position = self.state.phases.index(self.phase)
        self.earlier = self.state.model_copy(update={"phases": self.state.phases[:position]})
        self.files = HashedFiles(owner.root, self.earlier.recorded_hashes())

        # The last phase writes, so it may use the shares that the others must leave.
        closing = self.phase is self.state.phases[-1]
        worked = max([self.state.worked_seconds, *(a.worked_seconds for a in self.log.all())])
        self.clock = Clock(worked, self.state.time_cap_minutes, closing=closing)
        self.journal = Journal(
            self.log,
            Budget(self.log, self.state.budget_cap_usd, closing=closing),
            self.clock,
            self.trace,
            self.redactor,
            CallPolicy(
                options.name, self.state.generation, options.max_retries, options.concurrency
            ),
        )

    def save_state(self) -> None:
        self.state.worked_seconds = round(self.clock.worked, 3)
        self.store.write(STATE, self.state)
