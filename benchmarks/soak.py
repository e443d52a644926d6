"""Runs under seeded kills, faults and a full disk: `uv run python -m benchmarks.soak [RUNS]`.

Each sitting is a forked process that plays the phases itself, so that a kill is a real SIGKILL
but costs no start-up. A run is struck, then resumed with the faults cleared.
"""

import errno
import itertools
import multiprocessing
import os
import random
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pytest

from research_module import research
from research_module.api.verification import verify_run
from research_module.engine.attempts import read_attempts
from tests.stand_in.server import StandIn
from tests.support.in_process import run_phases_in_process
from tests.support.stand_in import BATTERY_TOPIC, HEAT_PUMP_TOPIC

VENDOR_FAULTS = ("rate_limit", "server_error", "overloaded", "cut", "early_end", "bad_json", "hang")
SIDE_BY_SIDE = 5  # a run spends most of its time waiting to retry
PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload(
    [f"research_module.wiring.{phase}" for phase in ("scoper", "planner", "fanout", "synthesis")]
    + ["research_module.api.module", "tests.stand_in.server", "pytest", "structlog"]
    + ["anthropic", "openai", "genai_prices.data"]
)


def sit(options, env, writes_left, pipe):
    os.environ.update(env)
    run_phases_in_process(pytest.MonkeyPatch())
    if writes_left is not None:
        writes = itertools.count()

        def fsync(_fd):
            if next(writes) >= writes_left:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

        os.fsync = fsync
    pipe.send(research(**options))
    os._exit(0)


def sitting(stand_in, options, env, *, writes_left=None, kill=None):
    """The output, or None if it was killed: `kill` is a number of requests and a further delay."""
    reader, writer = PROCESSES.Pipe(duplex=False)
    process = PROCESSES.Process(target=sit, args=(options, env, writes_left, writer))
    sent = len(stand_in.requests)
    process.start()
    writer.close()
    while kill and not reader.poll(0.002):
        if len(stand_in.requests) - sent >= kill[0]:
            time.sleep(kill[1])
            process.kill()
            process.join()
            return None
    output = reader.recv()  # EOFError here would be a traceback in the product
    process.join()
    return output


def soak(seed, folder, tally):
    chance = random.Random(seed)
    with StandIn(seed=seed, shuffle=0.01) as stand_in:
        vendors = chance.choice([("anthropic",), ("openai",), ("openai", "perplexity")])
        env = {**stand_in.env(*vendors), "RESEARCH_LOCAL_MODELS": "false"}
        env["RESEARCH_CACHE_DIR"] = str(folder / "cache")
        cap = chance.choice([0.5, 2, 50])
        options = {
            "topic": chance.choice([HEAT_PUMP_TOPIC, BATTERY_TOPIC]),
            "depth": chance.choice(["low", "low", "medium"]),
            "id": "job",
            "workspace": folder,
        }
        faults = chance.sample(VENDOR_FAULTS, 2)
        for fault in faults:
            stand_in.fail(fault, rate=0.03 if fault == "hang" else 0.15, retry_after=0.05)
        struck = {**options, "budget": cap, "time": 0.25 if "hang" in faults else 10}
        if chance.random() < 0.25:
            full = sitting(stand_in, struck, env, writes_left=chance.randrange(200))
            tally["full disks"] += full.failure_category == "F5"
        for _ in range(2):
            kill = (chance.randrange(1, 20), chance.random() * 0.03)
            tally["kills"] += sitting(stand_in, struck, env, kill=kill) is None
        output = sitting(stand_in, struck, env)
        tally[f"ended {output.status} {output.failure_category or ''}".strip()] += 1
        tally["faults injected"] += sum(request.fault is not None for request in stand_in.requests)
        broken = {
            "wrong category": output.failure_category not in (None, "F2", "F4"),
            "overspent": output.total_cost_usd > cap,
            "did not verify": not verify_run(output.run_path).ok,
        }
        stand_in.clear_faults()
        healed = sitting(stand_in, {**options, "budget": 100, "time": 10}, env)
        broken["unfinished after a resume"] = healed.status != "success"
        broken["did not verify"] |= not verify_run(healed.run_path).ok
        broken["journalled call paid again"] = paid_again(healed.run_path)
    tally.update(broken)
    for problem in filter(broken.get, broken):
        print(f"seed {seed}: {problem}; {output.message} | {healed.message}", file=sys.stderr)


def paid_again(root):
    attempts = read_attempts(root)
    usable = (a.key for a in attempts if a.reply_sha256 and not (a.failure or a.rejected))
    return any(count > 1 for count in Counter(usable).values())


def tally_of(seed):
    tally = Counter()
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        soak(seed, Path(folder), tally)
    return tally


def main():
    runs = int(sys.argv[1]) if len(sys.argv) > 1 else 200
    # A user's own keys and settings must play no part.
    for name in [n for n in os.environ if n.startswith("RESEARCH_") or n.endswith("_API_KEY")]:
        del os.environ[name]
    tally = Counter()
    with ProcessPoolExecutor(SIDE_BY_SIDE, multiprocessing.get_context("spawn")) as pool:
        for counts in pool.map(tally_of, range(runs)):
            tally.update(counts)
    print(f"{'runs':<32}{runs:>6}")
    for name, count in sorted(tally.items()):
        print(f"{name:<32}{count:>6d}")


if __name__ == "__main__":
    main()
