"""The supervisor's hold on the processes that play a run's phases."""

import os
import select
import signal
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress

from research_module.contracts.state import Failure
from research_module.phase_process.orders import Death, Ending, Order

_STDERR_KEPT_BYTES = 2000


class PhaseProcesses:
    def __init__(self, order: Order, env: Mapping[str, str]) -> None:
        self._stderr = b""
        self._process = subprocess.Popen(
            # -P keeps a `json.py` among the user's documents from being imported.
            [sys.executable, "-P", "-X", "utf8", "-m", "research_module.phase_process"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            # glibc would give each thread a heap of its own, and never hand one's room to another.
            env={"MALLOC_ARENA_MAX": "1", **env},
            pass_fds=[order.lock_fd],
            # Ctrl-C goes to the parent alone, which then ends the whole group.
            start_new_session=True,
        )
        assert self._process.stdin
        with suppress(BrokenPipeError):  # wait() reports the death
            self._process.stdin.write(f"{order.as_line()}\n".encode())
            self._process.stdin.flush()

    def wait(self, seconds: float) -> Ending | None:
        stdout, stderr = self._process.stdout, self._process.stderr
        assert stdout and stderr
        readable = select.select([stdout, stderr], [], [], seconds)[0]
        if stderr in readable:
            self._stderr = (self._stderr + os.read(stderr.fileno(), 65536))[-_STDERR_KEPT_BYTES:]
        if stdout not in readable and self._process.poll() is None:
            return None
        self._kill()
        line = stdout.readline()
        if not line.endswith(b"\n"):
            return self._mourn(Death(name="phase", code=self._process.wait()))
        ending = Ending.model_validate_json(line)
        return self._mourn(ending.death) if ending.death else ending

    def close(self) -> None:
        self._kill()
        assert self._process.stdout
        self._process.stdout.read()  # it ends when the last of them is gone
        for pipe in (self._process.stdin, self._process.stdout, self._process.stderr):
            with suppress(OSError):
                assert pipe
                pipe.close()
        self._process.wait()

    def _kill(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)

    def _mourn(self, death: Death) -> Ending:
        code = death.code
        how = signal.strsignal(-code) if code < 0 else f"exit status {code}"
        last_words = self._stderr.decode("utf-8", "replace").strip().rpartition("\n")[2]
        cause = f"The {death.name} process died ({'; '.join(filter(None, [how, last_words]))})"
        return Ending(failure=Failure(category="F5", cause=cause))
