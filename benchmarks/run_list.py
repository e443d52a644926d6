"""How long the run list takes with 100 and 1,000 runs: the web page, the API and the command."""

import os
import resource
import shutil
import tempfile
import time
from pathlib import Path
from statistics import median

from tests.support.command import Command
from tests.support.handbook import QUESTION, write_handbook
from tests.support.served import app_client

SIZES = (100, 1000)
REPEATS = 7
LISTED_FILES = ("state.json", "cost_report.json")  # all that a listing opens


def copy_run(original, count):
    for number in range(1, count):
        copy = original.with_name(f"copy-{number}")
        copy.mkdir(exist_ok=True)
        for name in LISTED_FILES:
            shutil.copy(original / name, copy)


def cpu_seconds():
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def measure(work, *arguments):
    """Median wall and CPU milliseconds, after one call to warm up."""
    work(*arguments)
    samples = []
    for _ in range(REPEATS):
        wall, cpu = time.perf_counter(), cpu_seconds()
        work(*arguments)
        samples.append((time.perf_counter() - wall, cpu_seconds() - cpu))
    return [1000 * median(column) for column in zip(*samples, strict=True)]


def main():
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ.update(RESEARCH_WORKSPACE=f"{folder}/runs", RESEARCH_CACHE_DIR=f"{folder}/cache")
        research = Command(Path(folder), {"RESEARCH_LOCAL_MODELS": "false"})
        research(
            "run", QUESTION, "--source", write_handbook(Path(folder)), "--offline", "--id", "r"
        )
        client = app_client()

        def get(path):
            client.get(path).raise_for_status()

        print("| Runs | Listing | Wall ms | CPU ms |\n|---|---|---|---|")
        for size in SIZES:
            copy_run(research.run_folder("r"), size)
            assert client.get("/api/runs").json()["total"] == size
            timings = {
                "The Runs page": measure(get, "/runs"),
                "GET /api/runs": measure(get, "/api/runs"),
                "research runs --json": measure(research, "runs", "--json"),
            }
            for name, (wall, cpu) in timings.items():
                print(f"| {size:,} | {name} | {wall:.0f} | {cpu:.0f} |", flush=True)


if __name__ == "__main__":
    main()
