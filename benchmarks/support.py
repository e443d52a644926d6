"""Balanced accuracy of the keyless gate on claims that people labelled (WiCE, Factcheck-GPT)."""

import asyncio
import json
import os
import time
from functools import cache
from pathlib import Path

from research_module.contracts.gate import Assertion, Cited
from research_module.contracts.sources import SourceText
from research_module.evidence.gate import CitationGate
from research_module.evidence.local_judge import THRESHOLD, LocalJudge
from research_module.neural.entailment import load_entailment
from research_module.sources.read.builder import plain_document
from tests.support.callers import DirectCaller

THRESHOLDS = (0.005, 0.02, 0.05, 0.1, 0.2, 0.5)
FOLDS = 10


class Remembering:
    """The model, asked once for each pair however many thresholds are tried."""

    def __init__(self, model):
        self._judge = cache(lambda pair: model.judge([pair])[0])

    def judge(self, pairs):
        return [self._judge(pair) for pair in pairs]


def passes(rows, judge):
    assertions = []
    for row in rows:
        document = plain_document(row["source_text"].replace("\n", "\n\n"))
        text = SourceText.of(document, url="source.txt", origin="file")
        assertions.append(Assertion(row["claim"], [Cited(text)]))
    rulings = asyncio.run(CitationGate(judge).check(DirectCaller(), assertions, []))
    return [ruling.verdict == "supported" for ruling in rulings]


def rates(labels, passed, among):
    """The share of supported claims that passed, and of the others that were stopped."""
    groups = ([at for at in among if labels[at] == label] for label in (True, False))
    return [sum(passed[at] == labels[at] for at in group) / len(group) for group in groups]


def cross_validated(labels, by_threshold):
    """Each fold is judged at the threshold that does best on the other folds."""
    chosen = []
    for fold in range(FOLDS):
        rest = [at for at in range(len(labels)) if at % FOLDS != fold]
        scores = {t: sum(rates(labels, passed, rest)) for t, passed in by_threshold.items()}
        chosen.append(max(scores, key=scores.get))
    return [by_threshold[chosen[at % FOLDS]][at] for at in range(len(labels))], chosen


def show(name, labels, passed):
    kept, stopped = rates(labels, passed, range(len(labels)))
    print(f"| {name} | {(kept + stopped) / 2:.3f} | {kept:.3f} | {stopped:.3f} |", flush=True)


def main():
    folder, model = os.environ.get("RESEARCH_TEST_DATA"), load_entailment(download=True)
    if not folder or model is None:
        raise SystemExit("This needs RESEARCH_TEST_DATA and the entailment model.")
    lines = Path(folder, "support", "claims.jsonl").read_text(encoding="utf-8").splitlines()
    rows = [json.loads(line) for line in lines]
    labels = [row["label"] == "supported" for row in rows]
    remembering = Remembering(model)

    def at(threshold):
        return passes(rows, LocalJudge(lambda _progress: remembering, threshold))

    print("| Gate | Balanced accuracy | Supported, passed | Unsupported, stopped |")
    print("|---|---|---|---|")
    show("Code only", labels, passes(rows, None))
    started = time.process_time()
    show(f"With the model, as shipped ({THRESHOLD})", labels, at(THRESHOLD))
    seconds = (time.process_time() - started) / len(rows)
    passed, chosen = cross_validated(labels, {threshold: at(threshold) for threshold in THRESHOLDS})
    show(f"With the model, {FOLDS}-fold cross-validation", labels, passed)
    print(f"\n{seconds:.2f} CPU-seconds a claim. Thresholds chosen: {chosen}")


if __name__ == "__main__":
    main()
