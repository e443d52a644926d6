"""How time and memory grow with ten times the pages, sources, claims or runs.

Every figure is of the real command, over seeded text. The reranker is left out, because its fixed
cost would hide growth.
"""

import argparse
import random
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from itertools import accumulate, product
from pathlib import Path

from benchmarks import keyless

type Measured = Iterator[tuple[str, int, keyless.Cost]]  # what, how many of them, at what cost

MOST_TIME, MOST_MEMORY = 12, 3
SYLLABLES = [consonant + vowel for consonant, vowel in product("bdfgklmnprstvz", "aeiou")]
WORDS = ["".join(parts) for parts in product(SYLLABLES[::2], SYLLABLES[1::2], SYLLABLES[::2])]
ZIPF = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))
PARTS = ["pumps", "valves", "filters", "boilers", "meters", "turbines", "sensors", "cables"]
QUESTION = f"How is the plant maintained? I care about {', '.join(PARTS[:-1])} and {PARTS[-1]}."
LISTED_FILES = ("state.json", "cost_report.json")  # all that a listing opens
LIST_IN_THE_APP = """
from tests.support.served import app_client
client = app_client()
client.get("/runs").raise_for_status()
print(client.get("/api/runs").json()["total"])
"""


def sentence(rng: random.Random, part: str) -> str:
    place, *others = rng.choices(WORDS, cum_weights=ZIPF, k=10)
    hours = rng.randrange(2, 900)
    means = " ".join(others)
    return f"The {part} of {place.title()} are maintained every {hours} hours with {means}."


def write_pages(folder: Path, count: int, *, sections: int) -> list[tuple[str, str]]:
    """Each sentence, with the name of its page. A page is about one part of the plant."""
    rng = random.Random(count)
    folder.mkdir()
    written: list[tuple[str, str]] = []
    for number in range(count):
        part, name = PARTS[number % len(PARTS)], f"{number}.html"
        page = f"<h1>Plant {part} {rng.choice(WORDS)}</h1>"
        for _ in range(sections):
            said = [sentence(rng, part) for _ in range(3)]
            link = f'<a href="{rng.randrange(count)}.html">{rng.choice(WORDS)}</a>'
            page += f"<h2>{rng.choice(WORDS)}</h2><p>{'</p><p>'.join(said)} See {link}.</p>"
            written += [(each, name) for each in said]
        (folder / name).write_text(page, encoding="utf-8")
    return written


def run(folder: Path, words: int, *flags: str) -> keyless.Outcome:
    pages = [folder / "pages"]
    return keyless.research(QUESTION, pages, words, folder, "--angles=9", *flags, lexical=True)


def pages(folder: Path, scale: int) -> Measured:
    write_pages(folder / "pages", count := 1000 * scale, sections=10)
    yield "Pages in a folder, cold", count, run(folder, 1500).cost
    yield "Pages in a folder, warm", count, run(folder, 1400).cost


def sources(folder: Path, scale: int) -> Measured:
    write_pages(folder / "pages", count := 28 * scale, sections=1)
    outcome = run(folder, 60 * count, f"--max-sources={2 * count}", "--rounds=1")
    yield "Sources cited by a run", outcome.sources, outcome.cost


def claims(folder: Path, scale: int) -> Measured:
    written = write_pages(folder / "pages", 16, sections=200)
    outcome = run(folder, 1200 * scale)
    yield "Claims in a report", len(outcome.claims), outcome.cost
    cited = random.Random(scale).sample(written, 150 * scale)
    report = folder / "report.md"
    text = "".join(f"{said[:-1]} ([source](pages/{name})).\n\n" for said, name in cited)
    report.write_text(f"# The plant\n\n{text}", encoding="utf-8")
    command = [keyless.PROGRAM, "audit", report, "--model=embedded", "--offline", "--yes", "--json"]
    output, cost = keyless.measure(command, folder, lexical=True)
    yield "Claims in an audit", len(output["statements"]), cost


def runs(folder: Path, scale: int) -> Measured:
    write_pages(folder / "pages", 8, sections=1)
    run(folder, 400, "--id=first")
    for number in range(1, 1000 * scale):
        (copy := folder / "runs" / f"copy-{number}").mkdir()
        for name in LISTED_FILES:
            shutil.copy(folder / "runs/first" / name, copy)
    listed, cost = keyless.measure([keyless.PROGRAM, "runs", "--json"], folder, lexical=True)
    yield "Runs: `research runs`", len(listed["runs"]), cost
    total, cost = keyless.measure([sys.executable, "-c", LIST_IN_THE_APP], folder, lexical=True)
    yield "Runs: the web app's page and route", total, cost
    yield "Runs: one more run", total, run(folder, 400).cost


def print_rows(case: Callable[[Path, int], Measured]) -> bool:
    """Whether every row is within the target."""
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as ten:
        pairs = list(zip([*case(Path(one), 1)], [*case(Path(ten), 10)], strict=True))
    within = True
    for (name, few, small), (_, many, large) in pairs:
        time, memory = large.seconds / small.seconds, large.megabytes / (small.megabytes or 1)
        within &= time <= MOST_TIME and memory <= MOST_MEMORY
        print(
            f"| {name} | {few:,} → {many:,} | {small.seconds:.1f} → {large.seconds:.1f}"
            f" | {time:.1f} | {small.megabytes:.0f} → {large.megabytes:.0f} | {memory:.1f} |",
            flush=True,
        )
    return within


def main() -> None:
    cases = {case.__name__: case for case in (pages, sources, claims, runs)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=cases)
    only = parser.parse_args().only
    print("| What grows | Size | Seconds | Times | Peak MB | Times |\n|---|---|---|---|---|---|")
    within = [print_rows(case) for name, case in cases.items() if only in (None, name)]
    if not all(within):
        raise SystemExit(f"Over {MOST_TIME} times the time, or {MOST_MEMORY} times the memory.")


if __name__ == "__main__":
    main()
