"""`trace.log`: one JSON line per event. It is also how every face follows a run."""

import json
import os
from pathlib import Path
from typing import Any

from pydantic import JsonValue

from research_module.engine.ownership import Owner
from research_module.engine.redaction import Redactor
from research_module.engine.store import write_failure

TRACE_LOG = "trace.log"

type Event = dict[str, Any]


class Trace:
    def __init__(self, owner: Owner, redactor: Redactor, **context: str) -> None:
        import structlog

        self._log = structlog.wrap_logger(
            _TraceFile(owner, redactor),
            wrapper_class=structlog.BoundLogger,
            processors=[
                structlog.processors.TimeStamper(fmt="iso", key="time"),
                structlog.processors.JSONRenderer(ensure_ascii=False),
            ],
        ).bind(**context)

    def emit(self, event: str, /, **fields: JsonValue) -> None:
        self._log.msg(event, **fields)


class _TraceFile:
    def __init__(self, owner: Owner, redactor: Redactor) -> None:
        self._owner = owner
        self._redactor = redactor

    def msg(self, line: str) -> None:
        self._owner.confirm()
        path = self._owner.root / TRACE_LOG
        # Relative paths only, so that a run can be shared.
        line = self._redactor.text(line).replace(f"{self._owner.root}{os.sep}", "")
        try:
            with path.open("a+b", buffering=0) as file:
                size = file.tell()
                torn = size > 0 and os.pread(file.fileno(), 1, size - 1) != b"\n"
                file.write(b"\n" * torn + line.encode() + b"\n")
        except OSError as error:
            raise write_failure(path, error) from None


class TraceReader:
    """Gives each complete line once, and passes over any that a kill tore."""

    def __init__(self, root: Path, offset: int = 0) -> None:
        self._path = root / TRACE_LOG
        self.offset = offset

    def new_events(self) -> list[Event]:
        try:
            with self._path.open("rb") as file:
                file.seek(self.offset)
                data = file.read()
        except FileNotFoundError:
            return []
        complete = data[: data.rfind(b"\n") + 1]
        self.offset += len(complete)
        return [event for line in complete.splitlines() if (event := _parse(line))]


def _parse(line: bytes) -> Event | None:
    try:
        event: Event = json.loads(line)
        return event if isinstance(event["event"], str) else None
    except (ValueError, KeyError, TypeError):
        return None
