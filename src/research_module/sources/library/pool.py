"""Works on files in worker processes, so that a crash or a hang costs only one file."""

import json
import os
import selectors
import signal
import subprocess
import sys
from collections import deque
from collections.abc import Generator, Sequence
from contextlib import closing, suppress
from pathlib import Path

from research_module.contracts.errors import IntegrityError
from research_module.sources.library.cache import Outcome
from research_module.sources.library.walk import Found
from research_module.sources.read import limits

WORKER_COMMAND = (sys.executable, "-P", "-m", "research_module.sources.library.worker")
_MOST_WORKERS = 16


def most_workers() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_WORKERS)


def extract_in_workers(
    files: Sequence[Found], cache_dir: Path, workers: int
) -> Generator[tuple[Found, Outcome]]:
    """Yields outcomes as they come. Closing the generator ends the workers."""
    requests = [(str(cache_dir), file.path, file.name) for file in files]
    with closing(run_in_workers(WORKER_COMMAND, requests, workers)) as replies:
        for number, reply in replies:
            if isinstance(reply, int):
                yield files[number], Outcome(cause=_cause_of_death(reply))
            else:
                yield files[number], Outcome.model_validate_json(reply)


def run_in_workers(
    command: Sequence[str], requests: Sequence[Sequence[str]], workers: int
) -> Generator[tuple[int, str | int]]:
    """Each request's number with its reply, or with the exit status of the worker it killed."""
    waiting = deque(enumerate(requests))
    started: list[_Worker] = []
    with selectors.DefaultSelector() as selector:
        try:
            while waiting or selector.get_map():
                while waiting and len(selector.get_map()) < workers:
                    started.append(worker := _Worker(command))
                    selector.register(worker.replies, selectors.EVENT_READ, worker)
                for key, _ in selector.select():
                    worker: _Worker = key.data
                    finished = worker.receive()
                    if waiting and worker.is_alive():
                        worker.send(*waiting.popleft())
                    else:
                        selector.unregister(worker.replies)
                        worker.stop()
                    if finished:
                        yield finished
        finally:
            for worker in started:
                worker.stop()


class _Worker:
    def __init__(self, command: Sequence[str]) -> None:
        arguments = (os.getpid(), limits.MAX_SECONDS_PER_FILE)
        try:
            self._process = subprocess.Popen(
                [*command, *map(str, arguments)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                # Ctrl-C is for the parent, which must not mistake it for a crash.
                process_group=0,
            )
        except OSError as error:
            raise _cannot_start(str(error)) from error
        assert self._process.stdin and self._process.stdout
        self._requests, self.replies = self._process.stdin, self._process.stdout
        self._number: int | None = None

    def is_alive(self) -> bool:
        return self._process.returncode is None

    def send(self, number: int, request: Sequence[str]) -> None:
        self._number = number
        with suppress(BrokenPipeError):  # `receive` reports the death.
            self._requests.write(json.dumps(request).encode("ascii") + b"\n")
            self._requests.flush()

    def receive(self) -> tuple[int, str | int] | None:
        """None for the first reply, which only says that the worker is ready."""
        line = self.replies.readline()
        if not line.endswith(b"\n"):
            status = self._process.wait()
            if self._number is None:
                raise _cannot_start(f"it ended with status {status}")
            return self._number, status
        if self._number is None:
            return None
        reply = json.loads(line)
        if "failure" in reply:
            raise IntegrityError(*reply["failure"])
        return self._number, reply["result"]

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()
        self.replies.close()
        with suppress(BrokenPipeError):
            self._requests.close()


def _cannot_start(detail: str) -> IntegrityError:
    return IntegrityError(
        f"A process for reading files could not start: {detail}", "Run `research doctor`."
    )


def _cause_of_death(status: int) -> str:
    if status == -signal.SIGALRM:
        return f"reading it took longer than the limit of {limits.MAX_SECONDS_PER_FILE} seconds"
    return "the parser crashed on it: it is damaged, or too large for this machine's memory"
