"""A real Temporal development server on loopback, and real workers."""

import os
import shutil
import signal
import socket
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from tests.support.command import PROGRAM, wait_until


@contextmanager
def closed_port():
    """An address of ours on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{held.getsockname()[1]}"


class TemporalServer:
    def __init__(self, folder):
        if not shutil.which("temporal"):
            pytest.skip("temporal is not on PATH (conda-forge: temporalio-cli)")
        self._folder = folder
        with closed_port() as self.address:
            self._port = int(self.address.rpartition(":")[2])

    def start(self):
        self._process = subprocess.Popen(
            [
                *("temporal", "server", "start-dev", "--headless", "--ip", "127.0.0.1"),
                *("--port", str(self._port), "--db-filename", self._folder / "temporal.db"),
                *("--dynamic-config-value", "frontend.enableServerVersionCheck=false"),
                *("--log-level", "never"),
            ],
            env={**os.environ, "HOME": str(self._folder), "TEMPORAL_VERSION_CHECK_DISABLED": "1"},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        wait_until(self._has_its_namespace)

    def kill(self):
        self._process.kill()
        self._process.wait()

    def ask(self, *arguments):
        command = ["temporal", *arguments, "--address", self.address, "--output", "json"]
        return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)

    def _has_its_namespace(self):
        assert self._process.poll() is None, "the server died"
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", self._port)):
                return False
        return self.ask("workflow", "count").returncode == 0


class Worker:
    def __init__(self, research, log, slots, **env):
        self._log = log
        with log.open("wb") as file:
            self.process = subprocess.Popen(
                [PROGRAM, "worker", "--slots", str(slots)],
                cwd=research.folder,
                env={**os.environ, **research.env, **env},
                stdin=subprocess.DEVNULL,
                stdout=file,
                stderr=file,
            )

    @property
    def said(self):
        return self._log.read_text(encoding="utf-8")

    def children(self):
        lists = Path(f"/proc/{self.process.pid}/task").glob("*/children")
        found = []
        for path in lists:
            with suppress(OSError):
                found += map(int, path.read_text(encoding="utf-8").split())
        return found

    def signal(self, number, *, children=False):
        for pid in [self.process.pid, *(self.children() if children else [])]:
            with suppress(ProcessLookupError):
                os.kill(pid, number)

    def kill(self):
        if self.process.poll() is None:
            self.signal(signal.SIGKILL, children=True)
        self.process.wait()
