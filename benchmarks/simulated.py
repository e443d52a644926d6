"""What the vendor benchmarks share: a measured command, run against the stand-in."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import pytest

from tests.stand_in import registry
from tests.stand_in.exchange import Request
from tests.stand_in.server import StandIn
from tests.support.stand_in import raising

DELAY = 0.5
TOPIC = (
    "How should we set up replication, backups and vacuum for a busy PostgreSQL database, "
    "and what can go wrong?"
)
SUBJECTS = [
    *("replication slots", "synchronous commit", "point-in-time recovery", "base backups"),
    *("autovacuum thresholds", "transaction ID wraparound", "hot standby conflicts", "failover"),
    *("logical replication", "checkpoints", "WAL archiving", "table bloat", "data checksums"),
]
_PROGRAM = str(Path(sys.executable).with_name("research"))
_SAMPLE_SECONDS = 0.05


@dataclass(frozen=True)
class Measured:
    calls: list[Request]  # to models and researchers
    pages: int
    start_up: float  # seconds until its first request
    seconds: float  # after that
    mebibytes: float  # the peak of its largest process
    printed: str
    costs: dict[str, Any] = field(default_factory=dict)
    sources: int = 0

    @property
    def prompt_characters(self) -> int:
        return sum(len(call.text) for call in self.calls)


def parser(description: str | None) -> argparse.ArgumentParser:
    options = argparse.ArgumentParser(description=description)
    options.add_argument("pages", type=Path, help="the HTML folder of PostgreSQL 15's manual")
    return options


def measure(stand_in: StandIn, command: Sequence[str], env: Mapping[str, str], cwd: Path):
    stand_in.site.index()
    stand_in.requests.clear()
    # Nobody's own keys or settings may play a part.
    bare = {name: os.environ[name] for name in ("PATH", "HOME")}
    with tempfile.TemporaryFile("w+") as printed, tempfile.TemporaryFile("w+") as said:
        started, peak = time.monotonic(), 0.0
        process = subprocess.Popen(
            command, cwd=cwd, env=bare | env, stdin=subprocess.DEVNULL, stdout=printed, stderr=said
        )
        while process.returncode is None:
            peak = max([peak, *_peaks(process.pid)])
            with suppress(subprocess.TimeoutExpired):
                process.wait(_SAMPLE_SECONDS)
        ended = time.monotonic()
        printed.seek(0)
        said.seek(0)
        if process.returncode:
            raise SystemExit(f"{command[0]} failed:\n{said.read()[-2000:]}")
        first = min(request.arrived for request in stand_in.requests)
        calls = [r for r in stand_in.requests if r.action in ("model", "research")]
        pages = len({r.path for r in stand_in.seen(action="page")} - {"/robots.txt"})
        return Measured(calls, pages, first - started, ended - first, peak, printed.read())


def research(stand_in: StandIn, vendor: str, *flags: str) -> Measured:
    with tempfile.TemporaryDirectory() as folder:
        env = {**stand_in.env(vendor), "RESEARCH_CACHE_DIR": folder}
        command = [_PROGRAM, "run", TOPIC, "--yes", "--json", *flags]
        run = measure(stand_in, command, env, Path(folder))
        costs = Path(json.loads(run.printed)["cost_report_path"])
        sources = len(list(costs.parent.glob("sources/*.txt")))
        return replace(run, costs=json.loads(costs.read_bytes())["data"], sources=sources)


@contextmanager
def never_satisfied() -> Generator[None]:
    """The stand-in finds new questions in every round, so a run goes on to its bounds."""
    registry._import_answers()
    usual = registry._registered["RoundReview"]
    asked = (f"What {what} {subject}?" for what in ("limits", "breaks") for subject in SUBJECTS)
    raise_one = raising(asked)

    def review(prompt):
        reviews = [raise_one(prompt, usual(prompt)) for _ in range(3)]
        return reviews[0] | {"emerged": [q for each in reviews for q in each["emerged"]]}

    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(registry._registered, "RoundReview", review)
        yield


def _peaks(pid: int) -> Iterator[float]:
    with suppress(OSError, IndexError):
        status = Path(f"/proc/{pid}/status").read_text(encoding="utf-8")
        yield int(status.split("VmHWM:")[1].split()[0]) / 1024
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            for child in children.read_text(encoding="ascii").split():
                yield from _peaks(int(child))
