"""Runs that outlive whoever started them, for servers. Run as a module, it is their supervisor."""

import json
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from research_module.api.configuration import Setup
from research_module.api.inputs import ResearchModuleInput
from research_module.api.runs import open_run, sitting_of
from research_module.api.supervisor import Attendance, Sitting, Watcher, supervise
from research_module.contracts.config import ResearchModuleConfig
from research_module.contracts.errors import BusyError, IntegrityError
from research_module.contracts.state import Failure, RunState
from research_module.engine.failures import error_of


def start_detached(
    request: ResearchModuleInput, setup: Setup, *, interactive: bool = False
) -> Path:
    """Create or find the run, and return its folder once it is under way."""
    setup = setup.with_workspace(request.workspace_parent)
    root = open_run(request, setup)
    supervise_detached(root, setup, sitting_of(request), interactive=interactive)
    return root


def supervise_detached(
    root: Path, setup: Setup, sitting: Sitting, interactive: bool = False
) -> None:
    """Raises ResearchError if the run cannot start, such as BusyError."""
    order = {"root": root, "sitting": asdict(sitting), "interactive": interactive}
    _start(order, setup, root.name, f"research resume {root.name}")


def start_mission_detached(name: str, setup: Setup, *, research: bool = False) -> None:
    """Returns once the run is under way. Raises ResearchError if it cannot start."""
    _start({"mission": name, "research": research}, setup, name, f"research mission run {name}")


def _start(order: Mapping[str, object], setup: Setup, name: str, again: str) -> None:
    order = {**order, "config": setup.config.model_dump(exclude_unset=True)}
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=setup.env,
        start_new_session=True,
    )
    assert process.stdin and process.stdout
    with process.stdin, process.stdout:
        process.stdin.write(json.dumps(order, default=str).encode() + b"\n")
        process.stdin.flush()
        line = process.stdout.readline()
    threading.Thread(target=process.wait, daemon=True).start()  # or it would stay a zombie
    if not line:
        raise IntegrityError(f"The process for {name} died", again)
    if refusal := json.loads(line):
        if refusal["exit_code"] == BusyError.exit_code:
            raise BusyError(refusal["message"])
        raise error_of(Failure(category=refusal["category"], cause=refusal["message"]))


class _Starter(Watcher):
    def opened(self, root: Path, state: RunState) -> None:
        _reply(None)


def _reply(refusal: dict[str, object] | None) -> None:
    with suppress(OSError):  # only the first reply has a reader
        os.write(1, json.dumps(refusal).encode() + b"\n")


def _main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    order = json.loads(sys.stdin.readline())
    setup = Setup(ResearchModuleConfig.model_validate(order["config"]), dict(os.environ))
    attendance = Attendance(watcher=_Starter(), interactive=order.get("interactive", False))
    if "mission" in order:
        from research_module.api.missions import run_mission_with

        output = run_mission_with(order["mission"], setup, attendance, research=order["research"])
    else:
        output = supervise(Path(order["root"]), setup, Sitting(**order["sitting"]), attendance)
    refusal: dict[str, object] = {
        "category": output.failure_category,
        "message": output.message,
        "exit_code": output.exit_code,
    }
    _reply(refusal if output.status == "failed" else None)


if __name__ == "__main__":
    _main()
