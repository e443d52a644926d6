"""Fact recall of keyless reports over four real manuals, and the time and memory of a run."""

import re
import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import mean
from typing import Any

from benchmarks import keyless

WORDS = 1500
WARM_RUNS = 4


def recall(facts: Sequence[str], texts: Sequence[str]) -> float:
    kept = keyless.first_words(texts, WORDS)
    return mean(any(re.search(fact, text, re.IGNORECASE) for text in kept) for fact in facts)


def print_speed(
    questions: Sequence[dict[str, Any]], manuals: Sequence[Path], folder: Path, *, lexical: bool
) -> None:
    """The first run builds the index. Each of the others finds it, and asks something new."""
    pages = sum(1 for manual in manuals for _ in manual.rglob("*.html"))
    print(f"{f'One run over {pages} pages':<28}{'seconds':>9}{'CPU s':>9}{'peak MB':>9}")
    for number, question in enumerate([questions[-1], *questions[:WARM_RUNS]]):
        cost = keyless.research(question["question"], manuals, WORDS, folder, lexical=lexical).cost
        name = f"{'warm' if number else 'cold'}: {question['id']}"
        print(f"{name:<28}{cost.seconds:>9.1f}{cost.cpu_seconds:>9.1f}{cost.megabytes:>9.0f}")


def print_recall(
    questions: Sequence[dict[str, Any]], manuals: Path, folder: Path, *, lexical: bool
) -> None:
    print(f"\n{f'Fact recall at {WORDS} words':<28}{'research':>9}{'BM25':>9}")
    scores: list[tuple[float, float]] = []
    for packages in dict.fromkeys(tuple(question["packages"]) for question in questions):
        sources = [manuals / package for package in packages]
        group = [question for question in questions if tuple(question["packages"]) == packages]
        baselines = keyless.plain_bm25([each["question"] for each in group], sources, WORDS)
        for question, baseline in zip(group, baselines, strict=True):
            run = keyless.research(question["question"], sources, WORDS, folder, lexical=lexical)
            ours, plain = (recall(question["facts"], texts) for texts in (run.claims, baseline))
            scores.append((ours, plain))
            print(f"{question['id']:<28}{ours:>9.2f}{plain:>9.2f}  {run.failure or ''}", flush=True)
    ours, plain = map(mean, zip(*scores, strict=True))
    print(f"{'mean':<28}{ours:>9.2f}{plain:>9.2f}")


def main() -> None:
    parser = keyless.parser(__doc__)
    parser.add_argument("manuals", type=Path, help="the folder that holds the unpacked manuals")
    parser.add_argument("--speed-only", action="store_true")
    options = parser.parse_args()
    questions = keyless.read_lines(options.data / "analyst/questions.jsonl")
    packages = sorted({package for question in questions for package in question["packages"]})
    manuals = [options.manuals / package for package in packages]
    if missing := [str(manual) for manual in manuals if not manual.is_dir()]:
        parser.error(f"these manuals are missing: {', '.join(missing)}")
    with tempfile.TemporaryDirectory() as folder:
        print_speed(questions, manuals, Path(folder), lexical=options.lexical)
        if not options.speed_only:
            print_recall(questions, options.manuals, Path(folder), lexical=options.lexical)


if __name__ == "__main__":
    main()
