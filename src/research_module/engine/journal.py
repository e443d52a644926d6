"""Every outside call goes through here: look up, reserve, call, record, settle, trace."""

import asyncio
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from pydantic import JsonValue

from research_module.contracts.calls import Call, Charge
from research_module.contracts.errors import LimitError, ServiceError
from research_module.engine.attempts import Attempt, AttemptLog, StoredError, call_key
from research_module.engine.budget import Budget
from research_module.engine.clock import Clock
from research_module.engine.redaction import Redactor
from research_module.engine.retries import retry_policy
from research_module.engine.throttle import Throttle
from research_module.engine.trace import Trace

_CANCEL_SECONDS = 5.0
_MALFORMED = (KeyError, IndexError, TypeError, ValueError, AttributeError)


@dataclass(frozen=True)
class CallPolicy:
    phase: str
    generation: int
    max_retries: int
    concurrency: int


class _StoredJob:
    def __init__(self, log: AttemptLog, attempt: Attempt) -> None:
        self._log = log
        self.attempt = attempt

    @property
    def id(self) -> str | None:
        return self.attempt.job_id

    def started(self, job_id: str) -> None:
        self.attempt = self._log.save(self.attempt.model_copy(update={"job_id": job_id}))


class Journal:
    def __init__(
        self,
        log: AttemptLog,
        budget: Budget,
        clock: Clock,
        trace: Trace,
        redactor: Redactor,
        policy: CallPolicy,
    ) -> None:
        self._log = log
        self._budget = budget
        self._clock = clock
        self._trace = trace
        self._redactor = redactor
        self._policy = policy
        self._throttle = Throttle(policy.concurrency, policy.generation, log.all())
        self._locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def call[T](self, call: Call[T], label: str, step: str) -> T:
        key = call_key(call, label)
        async with self._locks[key]:  # the second of two identical calls replays the first
            attempts = self._attempts_left(call, key)
            policy = retry_policy(call.kind, attempts, self._clock, lambda: self._log.replied)
            try:
                return await policy(self._replay_or_send, call, key, step)
            except LimitError:
                await self._cancel_job(call, key)
                raise

    def reject[T](self, call: Call[T], label: str) -> None:
        for last in self._log.of(call_key(call, label))[-1:]:
            self._save(last, rejected=True, generation=self._policy.generation)

    async def _replay_or_send[T](self, call: Call[T], key: str, step: str) -> T:
        last = next(reversed(self._log.of(key)), None)
        if last and last.charge is None:
            if self._log.has_reply(last):
                return self._settle_reply(call, last, *self._log.reply(last), seconds=0)
            if last.job_id:
                return await self._send(call, key, step, running=last)
        elif last and self._stands(call, last):
            self._trace.emit("call.replayed", step=step, key=key)
            if last.failure:
                raise self._error_of(last, last.failure.error())
            return call.parse(self._log.reply(last)[0])
        return await self._send(call, key, step, running=None)

    def _stands[T](self, call: Call[T], last: Attempt) -> bool:
        """Whether a settled attempt is the call's final word, for now."""
        failure = last.failure
        if last.generation == self._policy.generation:
            retry = failure and failure.error().retryable and self._attempts_left(call, last.key)
            return not retry
        if last.rejected:
            return False
        # A model's spoilt reply may have been repaired by a later call, which must replay too.
        spoilt = (
            failure and call.kind == "model" and failure.fault in ("truncated", "invalid_reply")
        )
        return not failure or bool(spoilt and not last.shrunk)

    def _attempts_left[T](self, call: Call[T], key: str) -> int:
        retries = self._policy.max_retries
        if call.max_retries is not None:
            retries = min(retries, call.max_retries)
        failed = sum(
            attempt.failure is not None and attempt.generation == self._policy.generation
            for attempt in self._log.of(key)
        )
        return max(retries + 1 - failed, 0)

    async def _send[T](self, call: Call[T], key: str, step: str, running: Attempt | None) -> T:
        self._clock.check()
        try:
            async with (
                asyncio.timeout(self._clock.left),
                self._throttle.turn(call.vendor, call.kind),
            ):
                sent = call if running else await self._budget.admit(call)
                if (
                    sent is not call
                    and call.kind == "research"
                    and (twin := self._answered(call_key(sent, "")))
                ):
                    return sent.parse(self._log.reply(twin)[0])  # shrunk to what the canary asked
                attempt = running or self._reserve(sent, key, step, shrunk=sent is not call)
                with self._budget.in_flight(attempt.ceiling_usd):
                    return await self._attempt(sent, _StoredJob(self._log, attempt))
        except TimeoutError:
            raise self._clock.limit_error() from None

    def _answered(self, key: str) -> Attempt | None:
        usable = (a for a in self._log.of(key) if a.reply_sha256 and not (a.failure or a.rejected))
        return next(usable, None)

    def _reserve[T](self, call: Call[T], key: str, step: str, *, shrunk: bool) -> Attempt:
        attempt = Attempt(
            key=key,
            number=max((earlier.number for earlier in self._log.of(key)), default=0) + 1,
            generation=self._policy.generation,
            phase=self._policy.phase,
            step=step,
            kind=call.kind,
            vendor=call.vendor,
            model=call.model,
            ceiling_usd=self._budget.ceiling_of(call),
            shrunk=shrunk,
            worked_seconds=self._clock.worked,
        )
        self._log.save_request(attempt, self._redactor.json(call.request))
        return self._log.save(attempt)

    async def _attempt[T](self, call: Call[T], job: _StoredJob) -> T:
        started = time.monotonic()
        try:
            raw = self._redactor.json(await call.send(job))
        except TimeoutError:  # an adapter's own, not the time cap's
            error = ServiceError("timeout", f"{call.vendor} timed out", maybe_billed=True)
        except ServiceError as raised:
            error = raised
        else:
            digest = self._log.save_reply(job.attempt, raw)
            return self._settle_reply(call, job.attempt, raw, digest, time.monotonic() - started)
        # A failed poll says nothing of the job, which stays open to be polled again.
        if not job.id or error.fault in ("job_lost", "not_found"):
            charge = None if error.maybe_billed or job.id else Charge()
            self._settle(job.attempt, charge, error, time.monotonic() - started)
        raise error

    def _settle_reply[T](
        self, call: Call[T], attempt: Attempt, raw: JsonValue, digest: str, seconds: float
    ) -> T:
        attempt = attempt.model_copy(update={"reply_sha256": digest})
        charge = None
        try:
            charge = call.charge(raw)
            result = call.parse(raw)
        except ServiceError as raised:
            error = raised
        except _MALFORMED as raised:
            cause = f"{call.vendor} sent a reply of an unknown shape ({type(raised).__name__})"
            error = ServiceError("invalid_reply", cause)
        else:
            self._settle(attempt, charge, None, seconds)
            return result
        self._settle(attempt, charge, error, seconds)
        raise self._error_of(attempt, error)

    def _error_of(self, attempt: Attempt, error: ServiceError) -> Exception:
        cut_by_budget = attempt.shrunk and error.fault == "truncated"
        return self._budget.limit_error() if cut_by_budget else error

    def _settle(
        self, attempt: Attempt, charge: Charge | None, error: ServiceError | None, seconds: float
    ) -> None:
        failure = error and StoredError(
            fault=error.fault, cause=self._redactor.text(error.cause), next_step=error.next_step
        )
        attempt = self._save(
            attempt,
            charge=charge or Charge(usd=attempt.ceiling_usd),
            assumed=charge is None,
            failure=failure,
            generation=self._policy.generation,
        )
        self._throttle.observe(attempt)
        self._trace.emit(
            "call",
            step=attempt.step,
            key=attempt.key,
            attempt=attempt.number,
            kind=attempt.kind,
            vendor=attempt.vendor,
            model=attempt.model,
            usd=round(attempt.usd, 6),
            seconds=round(seconds, 3),
            fault=failure.fault if failure else None,
            cause=failure.cause if failure else None,
            request=attempt.request_slot.path,
            reply=attempt.reply_slot.path if attempt.reply_sha256 else None,
        )

    async def _cancel_job[T](self, call: Call[T], key: str) -> None:
        for last in self._log.of(key)[-1:]:
            if last.charge is None and last.job_id and call.cancel:
                # If the vendor cannot be told, the job stays open for a resume to poll.
                with suppress(ServiceError, TimeoutError):
                    await asyncio.wait_for(call.cancel(last.job_id), _CANCEL_SECONDS)
                    cancelled = ServiceError("job_lost", "The job was cancelled at the time cap")
                    self._settle(last, None, cancelled, 0)

    def _save(self, attempt: Attempt, **changes: Any) -> Attempt:
        changes["worked_seconds"] = self._clock.worked
        return self._log.save(attempt.model_copy(update=changes))
