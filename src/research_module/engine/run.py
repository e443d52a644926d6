"""Runs a phase's steps, skipping those that are done and whose inputs are unchanged."""

import time
from collections.abc import Awaitable, Callable, Sequence
from datetime import date
from pathlib import Path
from typing import Any

from research_module.contracts.base import Artifact, Slot, sha256_of
from research_module.contracts.errors import IntegrityError, ResearchError
from research_module.contracts.state import Failure, StepRecord
from research_module.contracts.steps import Phase, Step, StopRequested
from research_module.engine import mailbox
from research_module.engine.failures import error_of
from research_module.engine.session import Session
from research_module.engine.step import RunningStep


class OpenRun:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._visited: set[str] = set()
        self._shortfalls_were_read = False

    @property
    def root(self) -> Path:
        return self._session.store.root

    @property
    def today(self) -> date:
        return self._session.state.today

    @property
    def interactive(self) -> bool:
        return self._session.options.interactive

    @property
    def budget_cap_usd(self) -> float:
        return self._session.state.budget_cap_usd

    @property
    def spent_usd(self) -> float:
        return self._session.log.committed_usd

    def has(self, slot: Slot[Any]) -> bool:
        return slot.path in self._session.files.hashes

    def read[T: Artifact](self, slot: Slot[T]) -> T:
        return self._session.files.read(slot)

    def read_text(self, path: str) -> str:
        return self._session.files.read_text(path)

    def shortfalls(self) -> list[ResearchError]:
        self._shortfalls_were_read = True
        return [error_of(failure) for failure in self._shortfalls()]

    async def step[T: Artifact](
        self,
        name: str,
        output: Slot[T],
        work: Callable[[Step], Awaitable[T]],
        *,
        inputs: Sequence[Slot[Any]] = (),
        title: str = "",
    ) -> T:
        if name in self._visited:
            raise IntegrityError(f"Internal error: two steps are named {name!r}")
        for slot in inputs:
            self.read(slot)
        hashes = {slot.path: self._session.files.hash_of(slot.path) for slot in inputs}
        shortfalls = sha256_of(repr(self._shortfalls()))[:16]
        self._visited.add(name)

        record = self._session.phase.steps.get(name)
        if record and _is_current(record, hashes, shortfalls):
            self._session.files.hashes |= record.outputs
            self._session.trace.emit("step.skipped", step=name, title=record.title)
            return self.read(output)
        fresh = StepRecord(status="running", title=title or name, inputs=hashes)
        return await self._run_step(name, fresh, output, work, shortfalls)

    async def view(
        self, path: str, render: Callable[[], str], *, inputs: Sequence[Slot[Any]]
    ) -> None:
        for slot in inputs:
            self.read(slot)
        self._session.store.write_bytes(path, self._session.redactor.text(render()).encode())

    async def play(self, phase: Phase) -> None:
        session = self._session
        session.phase.status = "running"
        session.trace.emit("phase.started")
        await phase(self)
        # Steps that an earlier pass took and this one did not are no longer part of the run.
        steps = session.phase.steps
        session.phase.steps = {name: steps[name] for name in steps if name in self._visited}
        degraded = any(step.status == "degraded" for step in session.phase.steps.values())
        session.phase.status = "degraded" if degraded else "done"
        session.save_state()
        session.trace.emit("phase.finished", status=session.phase.status)

    async def _run_step[T: Artifact](
        self,
        name: str,
        record: StepRecord,
        output: Slot[T],
        work: Callable[[Step], Awaitable[T]],
        shortfalls: str,
    ) -> T:
        session = self._session
        for other in session.phase.steps.values():
            if output.path in other.outputs:  # its writer in an earlier pass, about to be replaced
                other.status = "pending"
        session.phase.steps[name] = record.model_copy(deep=True)
        session.save_state()
        session.trace.emit("step.started", step=name, title=record.title)
        started = time.monotonic()
        step = RunningStep(session, name, record)
        try:
            result = await work(step)
        except StopRequested:
            for question_id in step.question_ids[-1:]:
                mailbox.withdraw_answer(self.root, question_id)
            raise
        except ResearchError:
            session.phase.steps[name].warnings = record.warnings
            raise
        step.write(output, result)

        record.outputs = dict(sorted(record.outputs.items()))
        record.saw_shortfalls = shortfalls if self._shortfalls_were_read else None
        record.status = "degraded" if record.shortfalls else "done"
        session.phase.steps[name] = record
        session.save_state()
        session.trace.emit(
            "step.finished",
            step=name,
            title=record.title,
            status=record.status,
            summary=record.summary,
            counts=dict(record.counts),
            outputs=list(record.outputs),
            seconds=round(time.monotonic() - started, 3),
        )
        return result

    def _shortfalls(self) -> list[Failure]:
        steps = self._session.phase.steps
        own = [steps[name] for name in sorted(self._visited) if name in steps]
        records = [*self._session.earlier.finished_steps(), *own]
        return list(dict.fromkeys(failure for step in records for failure in step.shortfalls))


def _is_current(record: StepRecord, inputs: dict[str, str], shortfalls: str) -> bool:
    unchanged = record.inputs == inputs and record.saw_shortfalls in (None, shortfalls)
    return record.finished and (record.edited or unchanged)
