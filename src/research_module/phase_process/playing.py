"""Plays one phase, and turns whatever happens into an ending."""

import asyncio
import traceback
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from research_module.contracts.config import ResearchModuleConfig
from research_module.contracts.errors import BusyError, IntegrityError, ResearchError
from research_module.contracts.layout import SETTINGS
from research_module.contracts.steps import Phase, StopRequested
from research_module.engine import envelopes
from research_module.engine.failures import failure_of
from research_module.engine.ownership import Owner, OwnershipLost
from research_module.engine.redaction import Redactor
from research_module.engine.run import OpenRun
from research_module.engine.session import PhaseOptions, Session
from research_module.engine.store import write_failure
from research_module.phase_process.orders import Ending, Order
from research_module.wiring import warming
from research_module.wiring.pipelines import build_phase
from research_module.wiring.services import Services


def import_shared(order: Order, env: Mapping[str, str]) -> None:
    with suppress(Exception):  # it fails again in a phase, where it can be reported
        warming.import_shared(_services(order, env))


class PreparedPhase:
    """Making one does the slow imports, and touches nothing that an earlier phase may write."""

    def __init__(self, order: Order, name: str, env: Mapping[str, str]) -> None:
        self._order = order
        self._name = name
        self._env = env
        self._owner = Owner(Path(order.root), order.owner_token, order.lock_fd)
        self._ready: tuple[Phase, PhaseOptions] | None = None
        with suppress(Exception):  # it fails again in play(), where it can be reported
            self._ready = self._prepare()

    def warm_up(self) -> None:
        with suppress(Exception):
            warming.warm_up(self._name, _services(self._order, self._env))

    def play(self, late_by: float = 0) -> Ending:
        """`late_by` is how long the run has waited for this process, which is working time."""
        # Not asyncio.run(): it would wait for threads that the process is about to take with it.
        loop = asyncio.new_event_loop()
        try:
            return loop.run_until_complete(self._play(late_by))
        finally:
            loop.run_until_complete(loop.shutdown_asyncgens())
            loop.close()

    def _prepare(self) -> tuple[Phase, PhaseOptions]:
        services = _services(self._order, self._env)
        return build_phase(self._name, services), PhaseOptions(
            name=self._name,
            env=self._env,
            interactive=self._order.interactive,
            max_retries=services.settings.max_retries,
            concurrency=services.settings.concurrency,
        )

    async def _play(self, late_by: float) -> Ending:
        session = None
        try:
            phase, options = self._ready or self._prepare()
            session = Session(self._owner, options)
            session.clock.add(late_by)
            await OpenRun(session).play(phase)
        except StopRequested:
            ending = Ending(stopped=True)
        except OwnershipLost:
            ending = self._failed(BusyError("Another process took the run over"))
        except Exception as error:
            ending = self._failed(_explained(error, session))
        else:
            return Ending()
        await _cancel_other_tasks()
        if session:
            with suppress(ResearchError, OwnershipLost):
                session.save_state()
        return ending

    def _failed(self, error: ResearchError) -> Ending:
        failure = failure_of(error)
        cause = Redactor(self._env).text(failure.cause)
        return Ending(failure=failure.model_copy(update={"cause": cause}))


def _services(order: Order, env: Mapping[str, str]) -> Services:
    settings = envelopes.load(Path(order.root), SETTINGS)
    return Services(settings, ResearchModuleConfig.model_validate(order.config), env)


def _explained(error: Exception, session: Session | None) -> ResearchError:
    if isinstance(error, ResearchError):
        return error
    if isinstance(error, OSError) and error.filename and error.strerror:
        return write_failure(Path(str(error.filename)), error)
    if session:
        with suppress(ResearchError, OwnershipLost):
            frames = traceback.extract_tb(error.__traceback__)
            places = [f"{Path(f.filename).name}:{f.lineno} {f.name}" for f in frames]
            session.trace.emit("bug", error=repr(error), stack=list(places))
    return IntegrityError(
        f"Internal error: {type(error).__name__}: {error}", "trace.log says where it happened."
    )


async def _cancel_other_tasks() -> None:
    others = asyncio.all_tasks() - {asyncio.current_task()}
    for task in others:
        task.cancel()
    if others:
        await asyncio.wait(others, timeout=1)
