"""One step while it runs: its outputs, calls, warnings and questions."""

import asyncio
import time

from pydantic import JsonValue

from research_module.contracts.base import Artifact, Slot, content_id, sha256_of
from research_module.contracts.calls import Call
from research_module.contracts.errors import LimitError, ResearchError, ServiceError
from research_module.contracts.state import Failure, Question, StepRecord
from research_module.engine import envelopes, mailbox
from research_module.engine.session import Session

_ANSWER_POLL_SECONDS = 0.05
_PROGRESS_SECONDS = 0.2


class RunningStep:
    """Fills a record that reaches `state.json` only when the step has finished."""

    def __init__(self, session: Session, name: str, record: StepRecord) -> None:
        self._session = session
        self._name = name
        self._record = record
        self._progress_at = 0.0
        self.question_ids: list[str] = []

    def write[T: Artifact](self, slot: Slot[T], artifact: T) -> None:
        if not self._already_stored(slot.path, envelopes.encode(artifact)):
            self._add_output(slot.path, self._session.store.write(slot, artifact))

    def write_text(self, path: str, text: str) -> None:
        if not self._already_stored(path, data := text.encode()):
            self._add_output(path, self._session.store.write_bytes(path, data))

    def write_view(self, path: str, text: str) -> None:
        self._session.store.write_bytes(path, self._session.redactor.text(text).encode())

    async def call[T](self, call: Call[T], label: str = "") -> T:
        try:
            return await self._session.journal.call(call, label, self._name)
        except (ServiceError, LimitError) as error:
            self._record.failed_calls += 1
            error.cause = self._session.redactor.text(error.cause)
            raise

    def reject[T](self, call: Call[T], label: str = "") -> None:
        self._record.failed_calls += 1
        self._session.journal.reject(call, label)

    def degrade(self, error: ResearchError) -> None:
        cause = self._session.redactor.text(error.cause)
        failure = Failure(category=error.category, cause=cause, next_step=error.next_step)
        if failure not in self._record.shortfalls:
            self._record.shortfalls.append(failure)
            self._record.shortfalls.sort(key=lambda found: (found.category, found.cause))
            self._emit("shortfall", category=failure.category, message=cause)

    def warn(self, message: str) -> None:
        message = self._session.redactor.text(message)
        if message not in self._record.warnings:
            self._record.warnings.append(message)
            self._emit("warning", message=message)

    def note(self, message: str, **details: JsonValue) -> None:
        self._emit("note", message=message, details=details)

    def progress(self, what: str, done: int, total: int) -> None:
        now = time.monotonic()
        if done >= total or now - self._progress_at > _PROGRESS_SECONDS:
            self._progress_at = now
            self._emit("progress", what=what, done=done, total=total)

    def summarise(self, summary: str, **counts: int) -> None:
        self._record.summary = self._session.redactor.text(summary)
        self._record.counts = counts

    def check_time(self) -> None:
        self._session.clock.check()

    async def ask(
        self, question: str, *, default: str = "", context: str = "", yes_no: bool = False
    ) -> str:
        session = self._session
        identifier = content_id(
            "q", session.phase.name, self._name, len(self.question_ids), question
        )
        self.question_ids.append(identifier)
        answer = mailbox.read_answer(session.store.root, identifier)
        if answer is None and session.options.interactive:
            answer = await self._wait_for_answer(
                Question(
                    id=identifier, text=question, default=default, context=context, yes_no=yes_no
                )
            )
        answer = session.redactor.text(answer or "").strip() or default
        if yes_no:
            return "yes" if answer.lower() in ("", "y", "yes") else "no"
        return answer

    async def _wait_for_answer(self, question: Question) -> str:
        session = self._session
        session.store.write(mailbox.question_slot(question.id), question)
        session.state.state, session.state.question_id = "waiting", question.id
        session.save_state()
        self._emit("question", question_id=question.id)
        with session.clock.paused():
            while (answer := mailbox.read_answer(session.store.root, question.id)) is None:
                await asyncio.sleep(_ANSWER_POLL_SECONDS)
        session.state.state, session.state.question_id = "running", None
        session.save_state()
        self._emit("answered", question_id=question.id)
        return answer

    def _already_stored(self, path: str, data: bytes) -> bool:
        """Several steps may keep the same source."""
        digest = sha256_of(data)
        if self._session.files.hashes.get(path) != digest:
            return False
        self._add_output(path, digest)
        return True

    def _add_output(self, path: str, digest: str) -> None:
        self._record.outputs[path] = self._session.files.hashes[path] = digest

    def _emit(self, event: str, **fields: JsonValue) -> None:
        self._session.trace.emit(event, step=self._name, **fields)
