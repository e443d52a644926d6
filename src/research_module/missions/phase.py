"""A mission's run: read every source, compare it with its baseline, and interpret the changes.

It only reads the mission's memory. The caller commits the findings once the run has finished.
"""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial
from pathlib import Path

from research_module.contracts.errors import (
    InputError,
    IntegrityError,
    LimitError,
    ResearchError,
    ServiceError,
)
from research_module.contracts.mission import Signal
from research_module.contracts.models import Model
from research_module.contracts.steps import Run, Step
from research_module.missions.home import Home
from research_module.missions.memory import (
    BATCH_SIZE,
    ORDER,
    SIGNALS,
    Finding,
    Findings,
    Memory,
    Order,
    Signals,
    findings_slots,
)
from research_module.missions.noticing import Comparing, quiet_finding
from research_module.missions.packs.reading import read_watch
from research_module.missions.packs.snapshot import Snapshot, Unchanged, Unread
from research_module.missions.packs.tools import Tools
from research_module.missions.packs.watch import Watch


@dataclass(frozen=True)
class MissionPhase:
    tools_for: Callable[[Path, date], Tools]
    model: Model | None

    async def __call__(self, run: Run) -> None:
        order, home = run.read(ORDER), Home(run.root.parents[1])
        memory = home.memory()
        if memory.sequence + 1 != order.sequence:
            raise InputError(
                "The mission has moved on since this run", f"Use: research mission run {order.name}"
            )
        tools = self.tools_for((run.root / order.folder).resolve(), run.today)
        reader = _Reader(order, home, memory, tools)
        slots = findings_slots(order)
        signals: list[Signal] = []
        for n, slot in enumerate(slots):
            work = partial(reader.read, order.mission.watch[n * BATCH_SIZE : (n + 1) * BATCH_SIZE])
            batch = await run.step(
                f"read-{n + 1}", slot, work, inputs=[ORDER], title="Read sources"
            )
            signals += [signal for finding in batch.findings for signal in finding.signals]
        work = partial(self._weigh, order, signals)
        await run.step("weigh", SIGNALS, work, inputs=slots, title="Weigh changes")

    async def _weigh(self, order: Order, signals: list[Signal], step: Step) -> Signals:
        if self.model and signals:
            from research_module.missions.interpreting import interpret

            signals = await interpret(step, self.model, order, signals)
        step.summarise(f"{len(signals)} to report", signals=len(signals))
        return Signals(signals=signals)


@dataclass(frozen=True)
class _Reader:
    order: Order
    home: Home
    memory: Memory
    tools: Tools

    async def read(self, watches: Sequence[Watch], step: Step) -> Findings:
        done = 0

        async def read_one(watch: Watch) -> Finding:
            nonlocal done
            try:
                finding = await self._read(step, watch)
            except LimitError as error:
                finding = _unread(step, watch, error.cause, error)
            done += 1
            step.progress("sources", done, len(watches))
            return finding

        findings = await asyncio.gather(*map(read_one, watches))
        read = sum(not finding.unread for finding in findings)
        step.summarise(f"{read} of {len(watches)}", read=read, unread=len(watches) - read)
        return Findings(findings=findings)

    async def _read(self, step: Step, watch: Watch) -> Finding:
        step.check_time()
        baseline = self.memory.baseline_of(watch.id)
        kept = baseline and self.home.has_copy(baseline.copy_id)
        reading = await read_watch(
            step, watch, baseline.validators if baseline and kept else None, self.tools
        )
        if isinstance(reading, Unread):
            error = ServiceError("unavailable", f"{watch.target} is unread: {reading.reason}")
            return _unread(step, watch, reading.reason, error)
        if isinstance(reading, Unchanged):
            assert baseline
            renewed = baseline.model_copy(update={"validators": reading.validators})
            return Finding(watch_id=watch.id, baseline=renewed)
        return self._compare(step, watch, reading)

    def _compare(self, step: Step, watch: Watch, snapshot: Snapshot) -> Finding:
        baseline, today = self.memory.baseline_of(watch.id), self.tools.today
        if baseline is None:
            return quiet_finding(watch, snapshot, today, None)
        try:
            before = self.home.copy(baseline.copy_id)
        except IntegrityError:
            cause = f"The stored copy of {watch.target} is lost, so a change may have been missed"
            step.degrade(IntegrityError(cause, "It has a new baseline."))
            return quiet_finding(watch, snapshot, today, baseline)
        return Comparing(
            self.order, self.memory, today, watch, baseline, before, snapshot
        ).finding()


def _unread(step: Step, watch: Watch, reason: str, error: ResearchError) -> Finding:
    step.degrade(error)
    return Finding(watch_id=watch.id, unread=reason)
