"""How the vault's commands scale: `uv run python -m benchmarks.vault`.

The notes are generated: 800 words each from a Zipf-distributed vocabulary, with front matter and
three links. Every figure is for the whole command, from the start of its process.
"""

import itertools
import json
import os
import random
import resource
import statistics
import string
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SIZES = (1_000, 10_000)
WORDS_PER_NOTE = 800
VOCABULARY = 30_000
SEARCHES = 7


def write_notes(folder: Path, count: int) -> list[str]:
    """Gives the vocabulary, commonest word first."""
    chance = random.Random(7)
    vocabulary = [
        "".join(chance.choices(string.ascii_lowercase, k=chance.randint(3, 9)))
        for _ in range(VOCABULARY)
    ]
    weights = list(itertools.accumulate(1 / rank for rank in range(1, VOCABULARY + 1)))
    folder.mkdir(parents=True)
    for number in range(count):
        words = chance.choices(vocabulary, cum_weights=weights, k=WORDS_PER_NOTE)
        body = ".\n\n".join(" ".join(part) for part in itertools.batched(words, 80))
        links = " ".join(f"[[note-{chance.randrange(count)}]]" for _ in range(3))
        header = f"---\ntitle: Note {number} on {words[0]}\ntags: [{words[1]}]\nstatus: draft\n---"
        (folder / f"note-{number}.md").write_text(
            f"{header}\n{body}\n\n{links}\n", encoding="utf-8"
        )
    return vocabulary


def timed(workspace: Path, *arguments: str) -> tuple[float, float, dict]:
    """Wall seconds, CPU seconds and the command's JSON."""
    command = [str(Path(sys.executable).with_name("research")), "vault", *arguments, "--json"]
    env = {**os.environ, "RESEARCH_WORKSPACE": str(workspace)}
    before, started = _children_cpu(), time.perf_counter()
    done = subprocess.run(command, env=env, cwd=workspace, capture_output=True, check=True)
    return time.perf_counter() - started, _children_cpu() - before, json.loads(done.stdout)


def measure(count: int) -> dict[str, tuple[float, float]]:
    with tempfile.TemporaryDirectory() as name:
        workspace = Path(name)
        notes = workspace / "vault" / "notes"
        vocabulary = write_notes(notes, count)
        wall, cpu, synced = timed(workspace, "sync")
        assert synced["added"] == count
        figures = {"first sync": (wall, cpu)}
        for label, words in (("rarer", vocabulary[300:302]), ("commonest", vocabulary[:2])):
            runs = [timed(workspace, "search", *words) for _ in range(SEARCHES)]
            assert all(found["results"] for _, _, found in runs)
            walls, cpus, _ = zip(*runs, strict=True)
            figures[f"search, {label} words"] = (statistics.median(walls), statistics.median(cpus))
        for label, added in (("text", "0451"), ("links", "0452 [[note-1]] [[note-2]]")):
            with (notes / "note-0.md").open("a", encoding="utf-8") as note:
                note.write(f"{added}\n")
            wall, cpu, found = timed(workspace, "search", added[:4])
            assert found["total"] == 1
            figures[f"search after an edit to a note's {label}"] = (wall, cpu)
        return figures


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    small, large = map(measure, SIZES)
    print(f"| Seconds, wall (CPU) | {SIZES[0]:,} notes | {SIZES[1]:,} notes |\n|---|---|---|")
    for name in small:
        cells = " | ".join(f"{wall:.2f} ({cpu:.2f})" for wall, cpu in (small[name], large[name]))
        print(f"| {name} | {cells} |")
    ratio = large["first sync"][1] / small["first sync"][1]
    print(f"\nThe first sync of ten times the notes takes {ratio:.1f} times the CPU time.")


if __name__ == "__main__":
    main()
