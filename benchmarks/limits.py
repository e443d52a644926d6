"""Each stated limit, at it and over it: `uv run python -m benchmarks.limits [WORD]`.

Every try is a process of its own, with 4 GiB of address space and 90 seconds. Its seconds and
memory include making the input. WORD picks the limits whose names hold it.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from benchmarks import limit_cases as cases
from benchmarks.limit_cases import MB
from research_module.contracts.errors import ResearchError

MEMORY_CAP = 4 * 2**30
SECONDS_CAP = 90


class Limit(NamedTuple):
    name: str
    case: object
    at: int
    over: int = 0  # when it is not one more
    refuses: bool = True


LIMITS = [
    Limit("Cells in a CSV file", cases.csv_cells, 10_000_000),
    Limit("Cells that a sheet spans", cases.sheet_cells, 10_000_000),
    Limit("Bytes in a file", cases.file_size, 500 * MB),
    Limit("Bytes in a text file", cases.text_size, 100 * MB),
    Limit("Bytes in an Office part", cases.part_size, 100 * MB),
    Limit("Bytes of an unpacked Office file", cases.unpacked_size, 1000 * MB),
    Limit("Characters read as Markdown", cases.markdown_size, 4_000_000, refuses=False),
    Limit("Lines read as Markdown", cases.markdown_lines, 200_000, refuses=False),
    Limit("Paragraphs and rows", cases.blocks, 1_100_000),
    Limit("Tags", cases.tags, 5_000_000),
    Limit("Uses of XML entities", cases.entities, 10_000),
    Limit("Nesting in JSON", cases.json_nesting, 250, 260),
    Limit("Nesting in XML", cases.xml_nesting, 250, 260),
    Limit("Nesting in Markdown", cases.markdown_nesting, 250),
    Limit("Nesting in reStructuredText", cases.rst_nesting, 250),
    Limit("Nesting in HTML", cases.html_nesting, 2000, 2050),
    Limit("Seconds to read a file, lowered to 2", cases.reading_time, 1, 3),
    Limit("Bytes in a page", cases.page_size, 25 * MB),
    Limit("Bytes in a page after gzip", cases.inflated_size, 25 * MB, 500 * MB),
    Limit("Redirects", cases.redirects, 8),
    Limit("Pages of a sitemap", cases.sitemap_pages, 20),
    Limit("Characters in a topic", cases.topic_length, 20_000),
    Limit("--concurrency", cases.concurrency, 20),
    Limit("Bytes in a request to the server", cases.request_body, 1_000_000),
    Limit("Skills", cases.skills, 50),
    Limit("Characters in a skill", cases.skill_length, 4000),
]
WAITING = [Limit("Seconds for a request", cases.request_time, 29, 31)]


def try_here(case, size):
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["RESEARCH_CACHE_DIR"] = f"{folder}/cache"
        try:
            kind, outcome = "accepted", getattr(cases, case)(size)
        except ResearchError as error:
            kind, outcome = "refused", error.cause
            if isinstance(error.__cause__, MemoryError):
                kind = "failed"
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    print(json.dumps([kind, outcome, max(usage.ru_maxrss for usage in usages) // 1024]))


def row(limit, size):
    """A line of the table, and whether the outcome is the stated one."""
    command = [sys.executable, "-m", __spec__.name, limit.case.__name__, str(size)]
    started = time.monotonic()
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=SECONDS_CAP)
        last_words = done.stderr.strip().rpartition("\n")[2] or f"exit {done.returncode}"
        kind, outcome, peak = json.loads(done.stdout) if done.stdout else ("failed", last_words, "")
    except subprocess.TimeoutExpired:
        kind, outcome, peak = "failed", "out of time", ""
    is_right = kind == ("refused" if size > limit.at and limit.refuses else "accepted")
    shown = outcome if is_right else f"**WRONG**: {outcome}"
    seconds = time.monotonic() - started
    return f"| {limit.name} | {size:,} | {shown} | {seconds:.1f} | {peak} |", is_right


def main(word=""):
    print("| Limit | Tried | Outcome | Seconds | Peak MiB |\n|---|---|---|---|---|")
    with ThreadPoolExecutor(2) as working, ThreadPoolExecutor(2) as waiting:
        tries = [
            pool.submit(row, limit, size)
            for pool, limits in ((working, LIMITS), (waiting, WAITING))
            for limit in limits
            if word.lower() in limit.name.lower()
            for size in (limit.at, limit.over or limit.at + 1)
        ]
        for each in tries:
            print(each.result()[0], flush=True)
    return 0 if all(each.result()[1] for each in tries) else 1


if __name__ == "__main__":
    if len(sys.argv) == 3:
        try_here(sys.argv[1], int(sys.argv[2]))
    else:
        sys.exit(main(*sys.argv[1:]))
