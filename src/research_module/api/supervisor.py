"""Owns a run while its phases execute, and relays their events to whoever is watching."""

from contextlib import closing, suppress
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from threading import Event as Flag

from research_module.api.configuration import Setup
from research_module.api.outputs import ResearchModuleOutput, describe, refusal
from research_module.api.workspace import read_state
from research_module.contracts.errors import BusyError, ResearchError
from research_module.contracts.layout import EDITABLE
from research_module.contracts.state import STATE, Question, RunState
from research_module.engine import envelopes, lifecycle, mailbox
from research_module.engine.failures import error_of
from research_module.engine.inspection import inspect_files
from research_module.engine.ownership import Owner, OwnershipLost, own
from research_module.engine.redaction import Redactor
from research_module.engine.store import Store
from research_module.engine.trace import Event, Trace, TraceReader
from research_module.phase_process.launcher import PhaseProcesses
from research_module.phase_process.orders import Ending, Order

_POLL_SECONDS = 0.05


class Watcher:
    """A face overrides what it wants to show. This one shows nothing."""

    def opened(self, root: Path, state: RunState) -> None: ...

    def event(self, event: Event) -> None: ...

    def answer(self, question: Question) -> str | None:
        """None leaves the question open for another face."""


@dataclass(frozen=True, kw_only=True)
class Attendance:
    """Who is there for this sitting of a run. None of it is stored."""

    watcher: Watcher = field(default_factory=Watcher)
    interactive: bool = False
    interrupt: Flag = field(default_factory=Flag)  # acts like Ctrl-C
    take_over: bool = False  # displace an owner that is presumed dead


@dataclass(frozen=True, kw_only=True)
class Sitting:
    """What may differ each time a run is started or resumed."""

    budget_cap_usd: float | None = None
    time_cap_minutes: float | None = None
    accept_edits: bool = False
    repair: bool = False
    until_phase: str | None = None
    one_phase: bool = False
    then_queued: bool = False  # a worker will take the next phase


class _Interrupted(Exception):
    pass


def supervise(
    root: Path, setup: Setup, sitting: Sitting, attendance: Attendance
) -> ResearchModuleOutput:
    """Take an existing run as far as it should go. F1 to F5 come back in the output."""
    try:
        read_state(root)  # a folder with no sound state is left as it is
        with suppress(_Interrupted), own(root, take_over=attendance.take_over) as owner:
            _Supervisor(owner, setup, attendance).run(sitting)
        return describe(root, read_state(root))
    except OwnershipLost:
        return refusal(BusyError(f"Another process took over {root.name}"), root)
    except BusyError as error:
        return refusal(BusyError(error.cause, f"To watch it: research status {root.name}"), root)
    except ResearchError as error:
        resume = f"research resume {root.name}"
        if error.category == "F5" and resume not in error.next_step and not _is_fatal(root):
            error.next_step = f"{error.next_step} Then: {resume}".strip()
        return refusal(error, root)


def _is_fatal(root: Path) -> bool:
    try:
        read_state(root)
    except ResearchError:
        return True
    return False


class _Supervisor:
    def __init__(self, owner: Owner, setup: Setup, attendance: Attendance) -> None:
        self._owner = owner
        self._root = owner.root
        self._store = Store(owner)
        self._setup = setup
        self._attendance = attendance
        self._reader = TraceReader(owner.root)
        self._reader.new_events()  # those of earlier sittings

    def run(self, sitting: Sitting) -> None:
        state = read_state(self._root)
        make_ready(self._store, state, sitting)
        phases = _phases_to_run(state, sitting)
        if not phases and state.state == "finished":
            return
        mailbox.take_cancel_request(self._root)
        lifecycle.mark_running(self._store, state)
        self._attendance.watcher.opened(self._root, state)
        try:
            ending = self._run_phases(phases)
        except (KeyboardInterrupt, _Interrupted):
            with suppress(ResearchError):
                lifecycle.save_costs(self._store, state)
            raise
        self._record(ending, sitting)

    def _run_phases(self, phases: list[str]) -> Ending:
        if not phases:
            return Ending()
        with closing(PhaseProcesses(self._order(phases), self._setup.env)) as processes:
            import_module("structlog")  # for the last event, while there is time
            return self._follow(processes)

    def _follow(self, processes: PhaseProcesses) -> Ending:
        while True:
            ending = processes.wait(_POLL_SECONDS)
            self._relay_events()
            if ending:
                return ending
            self._owner.confirm()
            if self._attendance.interrupt.is_set():
                raise _Interrupted
            if mailbox.take_cancel_request(self._root):
                return Ending(stopped=True)

    def _relay_events(self) -> None:
        watcher = self._attendance.watcher
        for event in self._reader.new_events():
            watcher.event(event)
            if event["event"] == "question":
                question = envelopes.load(self._root, mailbox.question_slot(event["question_id"]))
                if (answer := watcher.answer(question)) is not None:
                    answer = Redactor(self._setup.env).text(answer)
                    mailbox.post_answer(self._root, question.id, answer)

    def _record(self, ending: Ending, sitting: Sitting) -> None:
        failure = ending.failure
        if failure:  # a run stores no absolute path
            cause = failure.cause.replace(f"{self._root}/", "")
            failure = failure.model_copy(update={"cause": cause})
        state = read_state(self._root)
        lifecycle.conclude(state, failure)
        if sitting.then_queued and state.state == "stopped" and not ending.stopped:
            state.state = "queued"
        try:
            lifecycle.save_costs(self._store, state)
            Trace(self._owner, Redactor(self._setup.env)).emit(
                "run.ended",
                state=state.state,
                status=state.status,
                category=state.failure.category if state.failure else None,
            )
            self._store.write(STATE, state)
        except ResearchError:
            if ending.failure:  # the first error says more than its echo
                raise error_of(ending.failure) from None
            raise

    def _order(self, phases: list[str]) -> Order:
        return Order(
            root=str(self._root),
            owner_token=self._owner.token,
            lock_fd=self._owner.lock_fd,
            phases=phases,
            config=self._setup.config.model_dump(exclude_unset=True),
            interactive=self._attendance.interactive,
        )


def make_ready(store: Store, state: RunState, sitting: Sitting) -> None:
    """Check the files, apply the caps, and reopen what fell short."""
    inspect_files(store, state, EDITABLE, accept_edits=sitting.accept_edits, repair=sitting.repair)
    caps = (state.budget_cap_usd, state.time_cap_minutes)
    if sitting.budget_cap_usd is not None:
        state.budget_cap_usd = float(sitting.budget_cap_usd)
    if sitting.time_cap_minutes is not None:
        state.time_cap_minutes = float(sitting.time_cap_minutes)
    lifecycle.reopen(state, caps_changed=caps != (state.budget_cap_usd, state.time_cap_minutes))


def _phases_to_run(state: RunState, sitting: Sitting) -> list[str]:
    names = [phase.name for phase in state.phases]
    wanted = names[: names.index(sitting.until_phase) + 1] if sitting.until_phase else names
    phases = [name for name in state.unfinished_phases() if name in wanted]
    return phases[:1] if sitting.one_phase else phases
