"""What the keyless benchmarks share: a measured run of the real command, and plain BM25."""

import argparse
import json
import os
import re
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from research_module.contracts.errors import UnreadableError
from research_module.sources.read.formats import read_document

PROGRAM = Path(sys.executable).with_name("research")
_PASSAGE_WORDS = 100
_SAMPLE_SECONDS = 0.05


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float  # the most that all its processes held at once; 0 without /proc


@dataclass(frozen=True)
class Outcome:
    claims: list[str]
    gaps: list[str]
    sources: int
    failure: str | None
    cost: Cost


def parser(description: str | None) -> argparse.ArgumentParser:
    options = argparse.ArgumentParser(description=description)
    data = os.environ.get("RESEARCH_TEST_DATA")
    options.add_argument(
        "--data", type=Path, default=data, required=not data, help="default: RESEARCH_TEST_DATA"
    )
    options.add_argument("--lexical", action="store_true", help="leave the reranker out")
    return options


def read_lines(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def measure(command: Sequence[str | Path], folder: Path, *, lexical: bool) -> tuple[Any, Cost]:
    """The JSON that a command prints, and its cost. Runs and the cache are kept in `folder`."""
    env = os.environ | {
        "RESEARCH_WORKSPACE": str(folder / "runs"),
        "RESEARCH_CACHE_DIR": str(folder / "cache"),
        "RESEARCH_LOCAL_MODELS": str(not lexical).lower(),
    }
    started, cpu_before, peak = time.perf_counter(), _children_cpu(), 0.0
    with tempfile.TemporaryFile() as printed:
        process = subprocess.Popen(command, env=env, stdout=printed, stderr=subprocess.DEVNULL)
        while process.poll() is None:
            peak = max(peak, _megabytes(process.pid))
            time.sleep(_SAMPLE_SECONDS)
        cost = Cost(time.perf_counter() - started, _children_cpu() - cpu_before, peak)
        printed.seek(0)
        return json.load(printed), cost


def research(
    question: str, sources: Sequence[Path], words: int, folder: Path, *flags: str, lexical: bool
) -> Outcome:
    """A run with no key."""
    command = [PROGRAM, "run", question, "--model", "embedded", "--yes", "--json", *flags]
    command += ["--words", str(words), *(f"--source={path.resolve()}" for path in sources)]
    output, cost = measure(command, folder, lexical=lexical)
    if output["failure_category"] == "F3":
        return Outcome([], [], 0, "F3", cost)
    if output["status"] != "success":
        raise SystemExit(f"The run for {question!r} did not succeed: {output['message']}")
    stored = Path(output["plan_path"]).with_name("report.json").read_text(encoding="utf-8")
    report = json.loads(stored)["data"]
    claims = [claim["text"] for claim in report["claims"]]
    return Outcome(claims, report["gaps"], len(report["sources"]), None, cost)


def first_words(texts: Iterable[str], words: int) -> list[str]:
    """The texts, with white space collapsed, up to this many words in all."""
    kept: list[str] = []
    for text in texts:
        if words > 0:
            kept.append(" ".join(text.split()[:words]))
            words -= len(text.split())
    return kept


def plain_bm25(questions: Sequence[str], folders: Sequence[Path], words: int) -> list[list[str]]:
    """For each question, the best 100-word passages by FTS5's own BM25."""
    files = sorted(path for folder in folders for path in folder.rglob("*") if path.is_file())
    with closing(sqlite3.connect(":memory:")) as index:
        index.execute("CREATE VIRTUAL TABLE passages USING fts5(body, tokenize=porter)")
        for path in files:
            index.executemany("INSERT INTO passages VALUES (?)", zip(_passages(path)))
        search = "SELECT body FROM passages WHERE passages MATCH ? ORDER BY rank LIMIT ?"
        found: list[list[str]] = []
        for question in questions:
            query = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", question))
            rows = index.execute(search, (query, words // 10))
            found.append(first_words((body for (body,) in rows), words))
        return found


def _passages(path: Path) -> list[str]:
    with suppress(UnreadableError):
        words = read_document(path.read_bytes(), path.name).text.split()
        starts = range(0, len(words), _PASSAGE_WORDS)
        return [" ".join(words[at : at + _PASSAGE_WORDS]) for at in starts]
    return []


def _children_cpu() -> float:
    times = os.times()
    return times.children_user + times.children_system


def _megabytes(pid: int) -> float:
    """Resident memory of a process and all below it."""
    with suppress(OSError):
        pages = int(Path(f"/proc/{pid}/statm").read_text(encoding="ascii").split()[1])
        lists = Path(f"/proc/{pid}/task").glob("*/children")
        children = [int(each) for path in lists for each in path.read_text("ascii").split()]
        return pages * os.sysconf("SC_PAGE_SIZE") / 1e6 + sum(map(_megabytes, children))
    return 0.0
