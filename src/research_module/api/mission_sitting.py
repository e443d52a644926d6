"""One `mission run`, under the mission's lock: its engine runs, commits and deliveries."""

import secrets
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from research_module.api.configuration import Setup
from research_module.api.mission_research import follow_up_on, worth_research
from research_module.api.outputs import ResearchModuleOutput, describe
from research_module.api.paths import relative_to_run
from research_module.api.stored import StoredRun
from research_module.api.supervisor import Attendance, Sitting, supervise
from research_module.api.workspace import list_runs, read_state
from research_module.contracts.errors import InputError, ResearchError, ServiceError
from research_module.contracts.layout import SETTINGS
from research_module.contracts.settings import RunSettings
from research_module.engine.lifecycle import create_run
from research_module.engine.store import Store
from research_module.missions.definition import DEFAULT_WEBHOOK_VARIABLE, Mission, is_address
from research_module.missions.home import Home
from research_module.missions.kind import Kind
from research_module.missions.memory import ORDER, SIGNALS, Memory, Order, findings_slots
from research_module.missions.outputs.composing import compose
from research_module.missions.outputs.files import files_of
from research_module.missions.outputs.material import Material
from research_module.missions.remembering import remember, with_delivery
from research_module.wiring.pipelines import PIPELINES

_CONCURRENCY = 16


@dataclass
class MissionSitting:
    name: str
    mission: Mission  # with its caps filled in
    kind: Kind
    home: Home
    store: Store
    setup: Setup
    attendance: Attendance
    memory: Memory = field(default_factory=Memory)
    has_committed: bool = False
    spent_usd: float = 0.0
    shortfalls: list[ResearchError] = field(default_factory=list[ResearchError])

    def check_sources(self) -> ResearchModuleOutput:
        """Finish an interrupted run, then make a new one. The digest covers both."""
        self.memory = self.home.memory()
        settings = self._settings()
        told = self.home.begin_telling(self.store, self.memory.sequence)
        if interrupted := self._uncommitted_run():
            run = self._finish(interrupted, told)
            if run.state != "finished" and run.status != "failed":
                return run
        run = self._finish(self._create(settings), told)
        if run.state == "finished" and self.memory.sequence == told:
            self.home.end_telling()  # it failed, and there is nothing to tell
        return run

    def follow_up(self) -> None:
        chosen = worth_research(self.memory.latest_signals, self.mission)
        for position, signal in enumerate(chosen):
            left = max((self.mission.budget_cap_usd or 0) - self.spent_usd, 0)
            share = self.mission.model_copy(
                update={"budget_cap_usd": left / (len(chosen) - position)}
            )
            done = follow_up_on(signal, share, self.setup, self.attendance)
            self.spent_usd += done.spent_usd
            if self.attendance.interrupt.is_set():
                return
            self.shortfalls += filter(None, [done.shortfall])
            signals = [
                s.model_copy(update={"follow_up": done.follow_up}) if s.id == signal.id else s
                for s in self.memory.signals
            ]
            self._save(self.memory.model_copy(update={"signals": signals}))

    def publish(self) -> list[Path]:
        """The digest's path comes first."""
        material = Material(self.name, self.mission, self.kind, self.memory, self.home)
        files = files_of(compose(material), material)
        paths = self.home.write_outputs(self.store, files)
        if self.memory.latest_signals:
            name = f"{self.memory.digest_after + 1:04d}-{material.today}"
            self.home.keep_digest(self.store, name, files["digest.md"])
        self.home.drop_unused_copies(self.memory)
        return paths

    def deliver(self) -> None:
        """A delivery is struck off only after it was accepted, so it may be sent twice."""
        if not self.memory.deliveries:
            return
        from research_module.missions.webhook import payload_of, post

        retry = "The delivery is kept for the next run."
        if not self._webhook:
            self.shortfalls.append(InputError(f"{self._webhook_variable} is not set", retry))
            return
        for delivery in self.memory.deliveries:
            try:
                post(self._webhook, payload_of(self.name, delivery, self.memory.signals))
            except ServiceError as error:
                self.shortfalls.append(ServiceError(error.fault, error.cause, retry))
                return
            self._save(self.memory.model_copy(update={"deliveries": self.memory.deliveries[1:]}))

    @property
    def _webhook_variable(self) -> str:
        return self.mission.webhook_env or DEFAULT_WEBHOOK_VARIABLE

    @property
    def _webhook(self) -> str:
        return self.setup.env.get(self._webhook_variable, "").strip()

    @property
    def _run_prefix(self) -> str:
        return f"{self.name}-{self.memory.sequence + 1:04d}-"

    def _uncommitted_run(self) -> Path | None:
        if not any(self.home.runs.glob(f"{self._run_prefix}*")):
            return None
        runs = (run for run in list_runs(self.home.runs) if run.run_id.startswith(self._run_prefix))
        latest = next(runs, None)
        return latest.run_path if latest and latest.status != "failed" else None

    def _settings(self) -> RunSettings:
        from research_module.wiring.selection import select_models, select_searches

        config, env, watches = self.setup.config, self.setup.env, self.mission.watch
        settings = RunSettings(
            topic=f"Mission {self.name}",
            urls=[watch.target for watch in watches if is_address(watch.target)],
            concurrency=_CONCURRENCY,
            requested_model=self.mission.model,
            max_retries=config.max_retries_per_call,
        )
        models = select_models(settings, config, env)
        searching = any(watch.pack == "search" for watch in watches)
        chosen = {
            "models": {role: spec for role, spec in models.items() if role == "synthesis"},
            "searches": select_searches(settings, config, env) if searching else [],
        }
        return settings.model_copy(update=chosen)

    def _create(self, settings: RunSettings) -> Path:
        root = self.home.runs / f"{self._run_prefix}{secrets.token_hex(3)}"
        order = Order(
            name=self.name,
            sequence=self.memory.sequence + 1,
            folder=relative_to_run(Path.cwd(), root),
            mission=self.mission,
            kind=self.kind,
        )
        create_run(
            root,
            kind="mission",
            topic=settings.topic,
            phases=PIPELINES["mission"],
            inputs=[(SETTINGS, settings), (ORDER, order)],
            budget_cap_usd=max((self.mission.budget_cap_usd or 0) - self.spent_usd, 0),
            time_cap_minutes=self.mission.time_cap_minutes or self.setup.config.time_cap_minutes,
        )
        return root

    def _finish(self, root: Path, told: int) -> ResearchModuleOutput:
        state = read_state(root)
        run = (
            describe(root, state)
            if state.state == "finished"
            else supervise(root, self.setup, Sitting(), self.attendance)
        )
        self.spent_usd += run.total_cost_usd
        if run.state == "finished" and run.status != "failed":
            self._commit(StoredRun(root), told)
        return run

    def _commit(self, run: StoredRun, told: int) -> None:
        order = run.files.read(ORDER)
        findings = [f for slot in findings_slots(order) for f in run.files.read(slot).findings]
        signals = run.files.read(SIGNALS).signals
        now = datetime.now().astimezone()
        memory = remember(self.memory, order, findings, signals, when=now, digest_after=told)
        if self._webhook or self.mission.webhook_env:
            memory = with_delivery(memory, order)
        self.home.commit(self.store, memory, findings)
        self.memory, self.has_committed = memory, True

    def _save(self, memory: Memory) -> None:
        self.home.commit(self.store, memory)
        self.memory = memory
