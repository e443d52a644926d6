"""Whether keyless research follows a chain of facts across documents, and abstains off topic."""

import re
import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import mean, median
from typing import Any

from benchmarks import keyless
from research_module.text.terms import fold

WORDS = 400


def facts_found(facts: Sequence[Sequence[str]], texts: Sequence[str]) -> list[bool]:
    """Each fact is a list of accepted spellings, matched as whole words."""
    report = _tokens(" ".join(keyless.first_words(texts, WORDS)))
    return [any(_tokens(spelling) in report for spelling in fact) for fact in facts]


def _tokens(text: str) -> str:
    return f" {' '.join(re.findall(r'\w+', fold(text)))} "


def write_corpus(paragraphs: Sequence[dict[str, Any]], folder: Path) -> Path:
    folder.mkdir()
    for each in paragraphs:
        text = f"# {each['title']}\n\n{each['text']}\n"
        (folder / f"{each['id']}.md").write_text(text, encoding="utf-8")
    return folder


def print_row(
    name: str, questions: Sequence[dict[str, Any]], reports: Sequence[list[str]], *, abstained: int
) -> None:
    found = [facts_found(q["facts"], report) for q, report in zip(questions, reports, strict=True)]
    recall = mean(mean(facts) for facts in found if facts)
    ends = [facts[-1] for q, facts in zip(questions, found, strict=True) if q["kind"] == "chain"]
    off_topic = sum(map(_is_off_topic, questions))
    chains, abstentions = f"{sum(ends)} of {len(ends)}", f"{abstained} of {off_topic}"
    print(f"{name:<16}{recall:>12.3f}{chains:>12}{abstentions:>22}")


def _is_off_topic(question: dict[str, Any]) -> bool:
    return question["kind"] == "unanswerable-topic-missing"


def main() -> None:
    options = keyless.parser(__doc__).parse_args()
    questions = keyless.read_lines(options.data / "multihop/questions.jsonl")
    paragraphs = keyless.read_lines(options.data / "multihop/corpus.jsonl")
    asked: list[str] = [question["question"] for question in questions]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        corpus = [write_corpus(paragraphs, folder / "corpus")]
        runs = [keyless.research(q, corpus, WORDS, folder, lexical=options.lexical) for q in asked]
        baselines = keyless.plain_bm25(asked, corpus, WORDS)
    off_topic = [at for at, question in enumerate(questions) if _is_off_topic(question)]
    print(
        f"{f'At {WORDS} words':<16}{'fact recall':>12}{'last step':>12}{'F3 or gap, off topic':>22}"
    )
    abstained = sum(bool(runs[at].failure or runs[at].gaps) for at in off_topic)
    print_row("research", questions, [run.claims for run in runs], abstained=abstained)
    print_row("BM25", questions, baselines, abstained=sum(not baselines[at] for at in off_topic))
    cold, *warm = costs = [run.cost for run in runs]
    print(
        f"\nCold {cold.seconds:.1f} s; warm {median(run.seconds for run in warm):.1f} s"
        f" ({median(run.cpu_seconds for run in warm):.1f} CPU s), median;"
        f" peak {max(run.megabytes for run in costs):.0f} MB"
    )


if __name__ == "__main__":
    main()
