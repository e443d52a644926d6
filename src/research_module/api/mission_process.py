"""A mission run that outlives whoever started it. Run as a module, it is that run."""

import json
import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

from research_module.api.configuration import Setup
from research_module.api.missions import run_mission_with
from research_module.api.supervisor import Attendance, Watcher
from research_module.contracts.config import ResearchModuleConfig
from research_module.contracts.errors import BusyError, IntegrityError
from research_module.contracts.state import Failure, RunState
from research_module.engine.failures import error_of

_UNDER_WAY = "{}"


def start(name: str, setup: Setup, research: bool) -> None:
    config = setup.config.model_dump(mode="json", exclude_unset=True)
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=setup.env,
        start_new_session=True,
    )
    threading.Thread(target=process.wait, daemon=True).start()
    assert process.stdin and process.stdout
    with process.stdin as orders:
        orders.write(json.dumps([name, config, research]).encode())
    with process.stdout as replies:
        line = replies.readline()
    if not line:
        raise IntegrityError(f"The process for {name} died", f"research mission run {name}")
    reply = json.loads(line)
    if reply.get("exit_code") == BusyError.exit_code:
        raise BusyError(reply["message"])
    if reply.get("status") == "failed":
        raise error_of(Failure(category=reply["failure_category"], cause=reply["message"]))


class _Announcer(Watcher):
    def opened(self, root: Path, state: RunState) -> None:
        self.tell(_UNDER_WAY)

    def tell(self, line: str) -> None:
        with suppress(OSError):  # the starter reads one line and leaves
            os.write(1, f"{line}\n".encode())


def _main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    name, config, research = json.load(sys.stdin)
    setup, announcer = Setup(ResearchModuleConfig(**config), dict(os.environ)), _Announcer()
    output = run_mission_with(name, setup, Attendance(watcher=announcer), research=research)
    told = {"status", "failure_category", "message", "exit_code"}
    announcer.tell(output.model_dump_json(include=told))


if __name__ == "__main__":
    _main()
